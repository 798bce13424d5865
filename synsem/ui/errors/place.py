"""Controls whose values live in the URL, so that every view has an address."""

from collections.abc import Mapping

import streamlit as st

from synsem.ui import picker, url


def go(**changes: object) -> None:
    """Any change but a move from hit to hit starts a new list of hits."""
    url.update(**{"corpus": st.session_state.get("last_corpus"), "hit": None, "pick": None, **changes})


def picked() -> list[str]:
    """What names the clicked bar or cell."""
    return st.query_params.get_all("pick")


def go_to_hit(number: int) -> None:
    go(pick=picked(), hit=number)


def switch[Value](parameter: str, choices: Mapping[str, Value], label: str) -> Value:
    """Buttons for the choices, by name. The first is the default."""
    name = _current(parameter, choices)
    picker.switch(
        label, {it: it for it in choices}, name, lambda it: go(**{parameter: _slug(it)}), key=parameter
    )
    return choices[name]


def menu[Value](parameter: str, choices: Mapping[str, Value], label: str, **options: object) -> Value:
    name = _current(parameter, choices)
    picker.select(
        label, list(choices), name, lambda it: go(**{parameter: _slug(it)}), key=parameter, **options
    )
    return choices[name]


def text(parameter: str, label: str, example: str) -> str | None:
    value = st.query_params.get(parameter, "")
    widget = picker.bound(f"errors-{parameter}", value, lambda it: go(**{parameter: it or None}))
    st.text_input(label, placeholder=f"e.g. {example}", **widget)
    return value.strip() or None


def _current(parameter: str, choices: Mapping[str, object]) -> str:
    wanted = st.query_params.get(parameter)
    return next((name for name in choices if _slug(name) == wanted), next(iter(choices)))


def _slug(name: str) -> str:
    return name.lower().replace(" ", "-")
