"""What a parser gets wrong, and which of its decisions caused it. The results are pandas tables."""

from synsem.analysis.errors.analysis import Analysis, analyse, analyse_output
from synsem.analysis.errors.breakdowns import breakdown, confusions
from synsem.analysis.errors.breakpoints import find_steps
from synsem.analysis.errors.calibration import calibration, expected_calibration_error
from synsem.analysis.errors.comparison import differences, paired_bootstrap
from synsem.analysis.errors.propagation import error_origins

__all__ = [
    "Analysis",
    "analyse",
    "analyse_output",
    "breakdown",
    "calibration",
    "confusions",
    "differences",
    "error_origins",
    "expected_calibration_error",
    "find_steps",
    "paired_bootstrap",
]
