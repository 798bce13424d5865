"""The annotation workspace, for the pages that save into it or learn from it."""

from synsem.annotation.workspace import FILE_NAME, Workspace
from synsem.ui.visitor import visitor


def workspace() -> Workspace:
    """The visitor's own. A guest's is in their scratch folder, whatever the command line named."""
    who = visitor()
    return Workspace(who.launch.workspace or who.folder / FILE_NAME)
