import io

from synsem import formats
from synsem.annotation import Editor, export
from synsem.annotation.session import Seen, Session
from synsem.folders import APP_FOLDER

EXAMPLES = formats.read(APP_FOLDER / "sample_data/examples.conllu")


def by_hand(desk):
    return Session(desk, Editor(None, redecodes=False))


def edit(session, number, kind, part=0, **fields):
    """Make an edit on the sentence as it is now."""
    return session.apply(Seen.of(session.open(number), part), {"kind": kind, **fields})


def pin(session, number, kind, head, dependent, label="", present=True):
    return edit(session, number, "pin", pin=[kind, head, dependent, label, present])


def exported(desk, everything=False):
    export(desk, everything=everything).write(file := io.BytesIO())
    return file.getvalue().decode()


def changed_lines(before, after):
    return [new for old, new in zip(before.split("\n"), after.split("\n"), strict=True) if old != new]
