"""Pictures and tables of parses and derivations, as text and plain data. Nothing here needs Streamlit."""

from synsem.drawing.arcs import DrawnArc, arcs_of
from synsem.drawing.choices import choices_at
from synsem.drawing.dot import composition_dot, parse_dot
from synsem.drawing.frames import frames
from synsem.drawing.svg import diagram, svg_file
from synsem.drawing.table import derivation_rows

__all__ = [
    "DrawnArc",
    "arcs_of",
    "choices_at",
    "composition_dot",
    "derivation_rows",
    "diagram",
    "frames",
    "parse_dot",
    "svg_file",
]
