"""Users' text in Streamlit, whose labels and messages are all Markdown."""

import re
from pathlib import PurePath

import streamlit as st

from synsem.errors import InputError


def escape(text: object) -> str:
    """Markdown that shows as exactly this text, on one line."""
    # Streamlit looks for links, emoji and arrows after undoing backslashes; a word joiner breaks them up.
    return re.sub(r"[!-/:-@\[-`{-~]", _escaped, " ".join(str(text).split()))


def _escaped(match: re.Match[str]) -> str:
    mark, after = match[0], match.string[match.end() : match.end() + 1]
    starts_something = (mark in ":@" and after.strip()) or (mark in "<>-~" and after and after in "->=")
    is_address = mark == "." and match.string[max(match.start() - 3, 0) : match.start()].lower() == "www"
    return f"\\{mark}\N{WORD JOINER}" if starts_something or is_address else f"\\{mark}"


def message(error: InputError) -> str:
    """`file:line: cause`, without the folder in which the server keeps the file."""
    return str(InputError(error.cause, error.file and PurePath(error.file).name, error.line))


def show_error(error: InputError) -> None:
    st.error(escape(message(error)), icon=":material/error:")


def counted(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
