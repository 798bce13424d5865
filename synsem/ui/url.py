"""The page's place, kept in its URL."""

from urllib.parse import urlencode

import streamlit as st

MOVE = "latest-move"  # the address that `update` last replaced, and its replacement


def parameters() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def update(**values: object) -> None:
    """Set query parameters, as one entry in the browser's history. None removes one; a list repeats it."""
    current = parameters()
    wanted = current | {name: _strings(value) for name, value in values.items()}
    wanted = {name: value for name, value in wanted.items() if value}
    if wanted != current:
        st.session_state[MOVE] = _place(current), _place(wanted)
        st.query_params.from_dict(wanted)


def is_outdated() -> bool:
    """Whether this request left the browser before it heard of the last `update`, as a poll can.

    Its address and its widgets' values are then from before a click, and acting on them would undo that.
    """
    old, new = st.session_state.get(MOVE, (None, None))
    return _place(parameters()) == old != new


def arrive() -> None:
    """At the start of a page, which the Back button may have brought to the replaced address in earnest."""
    if is_outdated():
        del st.session_state[MOVE]


def number(name: str, default: int) -> int:
    value = st.query_params.get(name, "")
    return int(value) if value.isascii() and value.isdigit() and len(value) < 10 else default


def debugger_link(
    corpus: str,
    sentence: int,
    step: int = 0,
    *,
    follow: str | None = None,
    model: str | None = None,
    transitions: str | None = None,
    given: str | None = None,
) -> str:
    """A relative URL that opens the debugger after `step` actions, following the "model" or the "oracle"."""
    values = {"corpus": corpus, "sentence": sentence, "follow": follow, "model": model}
    values |= {"transitions": transitions, "given": given, "step": step}
    return "./?" + urlencode({name: value for name, value in values.items() if value is not None})


def _place(address: dict[str, list[str]]) -> dict[str, list[str]]:
    return {name: value for name, value in address.items() if name != "step"}  # which the browser sets itself


def _strings(value: object) -> list[str]:
    return [] if value is None else [str(item) for item in value] if isinstance(value, list) else [str(value)]
