"""Where the debugger is. All of it is in the URL, so a link or a reload comes back to the same view."""

from collections.abc import Sequence

import streamlit as st

from synsem.errors import InputError
from synsem.transitions import Action
from synsem.ui import url
from synsem.ui.corpora import TYPED
from synsem.ui.debugger.derivation import Correction

SETTINGS = dict.fromkeys(("corpus", "text", "split", "model", "given")) | {
    "sentence": "1",
    "follow": "oracle",
    "transitions": "paper",
}


def option(name: str, choices: Sequence[str]) -> str | None:
    value = st.query_params.get(name)
    return value if value in choices else None


def corrections() -> tuple[Correction, ...]:
    parts = [fix.partition(":") for fix in st.query_params.get_all("fix")]
    if not all(step.isascii() and step.isdigit() and len(step) < 10 for step, _, _ in parts):
        raise InputError("a correction in the address should look like fix=3:S-SHIFT")
    return tuple((int(step), Action.parse(action)) for step, _, action in parts)


def start() -> tuple[int, object]:
    """The step to show, and a token that changes whenever the stepper has to go there."""
    settings = _settings(), st.query_params.get_all("fix")
    if st.session_state.get("debugger-settings") != settings:  # a first visit, or the browser's Back button
        go(url.number("step", 0))
    return st.session_state["debugger-start"]


def go(step: int) -> None:
    moves = st.session_state.get("debugger-start", (0, 0))[1]
    st.session_state["debugger-start"] = step, moves + 1
    st.session_state["debugger-settings"] = _settings(), st.query_params.get_all("fix")


def move(**settings: object) -> None:
    """Go to the start of another derivation, with the corrections that were last made to it."""
    url.update(**settings, step=None, explain=None, fix=_history(**settings)[-1])
    go(0)


def correct(step: int, action: str) -> None:
    """Corrections after this step belonged to a parse that no longer exists; `undo` brings them back."""
    kept = [f"{at}:{earlier}" for at, earlier in corrections() if at < step]
    _set_corrections([*kept, f"{step}:{Action.parse(action)}"], step + 1)


def undo(step: int) -> None:
    history, current = _history(), st.query_params.get_all("fix")
    if history[-1] == current and len(history) > 1:
        history.pop()
    else:
        history[-1] = current[:-1]
    undone = [at for (at, _), fix in zip(corrections(), current) if fix not in history[-1]]
    step = undone[0] if undone else step
    url.update(fix=history[-1], step=step)
    go(step)


def clear_corrections(step: int) -> None:
    _set_corrections([], step)


def _set_corrections(fixes: list[str], step: int) -> None:
    history = _history()
    history[-1:] = [st.query_params.get_all("fix"), fixes]
    url.update(fix=fixes, step=step)
    go(step)


def _history(**changes: object) -> list[list[str]]:
    """The lists of corrections that this derivation has had, oldest first."""
    return st.session_state.setdefault("debugger-histories", {}).setdefault(_settings(**changes), [[]])


def _settings(**changes: object) -> tuple[str, ...]:
    """What tells one derivation from another, with the defaults spelled out."""
    values = {
        name: changes.get(name, st.query_params.get(name)) or default for name, default in SETTINGS.items()
    }
    values["corpus"] = values["corpus"] or st.session_state.get("last_corpus")
    if values["corpus"] != TYPED:
        values["text"] = values["split"] = None
    return tuple(map(str, values.values()))
