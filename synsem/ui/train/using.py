"""Putting a model to use."""

from contextlib import suppress

from synsem.annotation.workspace import DEFAULT_ANNOTATOR
from synsem.errors import InputError
from synsem.ui import models
from synsem.ui.workspace import workspace


def use_everywhere(name: str) -> None:
    """The Annotate page remembers a model for each corpus, so those choices give way too."""
    models.make_default(name)
    with suppress(InputError):  # the Annotate page reports a damaged workspace
        work = workspace()
        for corpus in work.corpora():
            for annotator in {DEFAULT_ANNOTATOR, *work.annotators(corpus)}:
                if (desk := work.desk(corpus, annotator)).settings().get("model"):
                    desk.set(model="")
