"""The public `Parser`. Importing this package imports torch."""

from synsem.parser.branching import Branch
from synsem.parser.parser import BUNDLED_MODEL, Parser
from synsem.parser.tagging import Given
from synsem.parser.tracing import Chooser

__all__ = ["BUNDLED_MODEL", "Branch", "Chooser", "Given", "Parser"]
