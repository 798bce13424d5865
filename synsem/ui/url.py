"""The page's place, kept in its URL."""

from urllib.parse import urlencode

import streamlit as st


def parameters() -> dict[str, list[str]]:
    return {name: st.query_params.get_all(name) for name in st.query_params}


def update(**values: object) -> None:
    """Set query parameters, as one entry in the browser's history. None removes one; a list repeats it."""
    current = parameters()
    wanted = current | {name: _strings(value) for name, value in values.items()}
    wanted = {name: value for name, value in wanted.items() if value}
    if wanted != current:
        st.query_params.from_dict(wanted)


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


def _strings(value: object) -> list[str]:
    return [] if value is None else [str(item) for item in value] if isinstance(value, list) else [str(value)]
