"""Users' text in Streamlit, whose labels and messages are all Markdown."""

import re
from pathlib import PurePath

import streamlit as st

from synsem.errors import InputError

# Streamlit finds emoji, addresses and arrows after it has undone backslashes. A word joiner hides them.
_FOUND_ANYWAY = re.compile(
    r":(?=[a-z+-][\w+/-]*:|100:|1234:|\d+[a-z][\w-]*:|//)|@(?=\w)|www(?=\.)|(?<= )[<>~-](?=[->=]+ )",
    re.IGNORECASE,
)


def escape(text: object) -> str:
    """Markdown that shows as exactly this text, on one line."""
    hidden = _FOUND_ANYWAY.sub("\\g<0>\N{WORD JOINER}", " ".join(str(text).split()))
    return re.sub(r"[!-/:-@\[-`{-~]", r"\\\g<0>", hidden)


def message(error: InputError) -> str:
    """`file:line: cause`, without the folder in which the server keeps the file."""
    return str(InputError(error.cause, error.file and PurePath(error.file).name, error.line))


def show_error(error: InputError) -> None:
    st.error(escape(message(error)), icon=":material/error:")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
