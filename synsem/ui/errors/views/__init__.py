"""The views. Each puts its controls in `options`, draws a chart, and returns the hits picked in it."""

from synsem.ui.errors.views.breakdown import show_breakdown
from synsem.ui.errors.views.breakpoints import show_breakpoints
from synsem.ui.errors.views.calibration import show_calibration
from synsem.ui.errors.views.comparison import show_comparison
from synsem.ui.errors.views.confusions import show_confusions
from synsem.ui.errors.views.origins import show_origins

VIEWS = {
    "Breakdown": show_breakdown,
    "Confusions": show_confusions,
    "First errors": show_origins,
    "Calibration": show_calibration,
    "Breakpoints": show_breakpoints,
    "Compare": show_comparison,
}
