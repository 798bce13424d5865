"""One sentence: what the oracle loses and why, and its derivations under the two transition sets."""

from functools import lru_cache
from typing import NamedTuple

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.analysis.oracle import Diagnosis, Outcome, diagnose, summary
from synsem.drawing import DrawnArc, frames
from synsem.drawing.frames import Frames
from synsem.formats import Broken
from synsem.sentence import Sentence
from synsem.transitions import Action, Oracle, System, Transition, TransitionSet
from synsem.transitions.lifting import is_lifted
from synsem.ui import components, url
from synsem.ui.corpora import Corpus
from synsem.ui.oracle.picture import show_picture
from synsem.ui.text import counted, escape

SETS: dict[TransitionSet, str] = {"paper": "The paper's transitions", "complete": "The complete set"}


class Derived(NamedTuple):
    actions: tuple[Action, ...]
    lost: int
    frames: Frames


def show_sentence(
    corpus: Corpus,
    outcome: Outcome,
    transitions: TransitionSet,
    listed: list[Outcome],
    controls: DeltaGenerator,
) -> None:
    gold = corpus.items[outcome.number - 1]
    with controls:
        _navigate(outcome, listed)
    if isinstance(gold, Broken):
        st.error(escape(f"The oracle cannot follow this sentence, because {outcome.problem}."))
        st.code(gold.text, language=None)
        return
    diagnosis = _diagnose(gold, outcome, transitions)
    if not outcome.problem:
        step, label = _step_of_interest(gold, diagnosis, transitions)
        link = url.debugger_link(corpus.name, outcome.number, step, follow="oracle", transitions=transitions)
        controls.link_button(label, link, icon=":material/bug_report:", type="primary")
    if outcome.causes and not outcome.problem:
        st.markdown(f"**Lost:** {escape(summary(gold, outcome))}")
    for paragraph in diagnosis.explanation:
        st.markdown(escape(paragraph))
    if not outcome.causes:
        needs = {"swap": outcome.swaps, "M-FETCH action": outcome.fetches, "lifted arc": outcome.lifts}
        used = " and ".join(counted(count, noun) for noun, count in needs.items() if count)
        st.markdown("The oracle derives this sentence in full" + (f", with {used}." if used else "."))
    show_picture(gold, outcome, diagnosis)
    if not outcome.problem:
        _side_by_side(gold, f"{corpus.name} {outcome.number}")


def _navigate(outcome: Outcome, listed: list[Outcome]) -> None:
    st.button("All sentences", icon=":material/arrow_back:", on_click=url.update, kwargs={"sentence": None})
    earlier = [other.number for other in listed if other.number < outcome.number]
    later = [other.number for other in listed if other.number > outcome.number]
    for name, icon, numbers in (("Previous", "left", earlier[-1:]), ("Next", "right", later[:1])):
        st.button(
            f"{name} in the list",
            icon=f":material/chevron_{icon}:",
            key=f"icon-only-{name}",
            disabled=not numbers,
            on_click=url.update,
            kwargs={"sentence": numbers},
        )
    causes = " and ".join(outcome.causes) or "derived in full"
    st.markdown(f"**Sentence {outcome.number:,}**: {causes}", width="stretch")


def _step_of_interest(gold: Sentence, diagnosis: Diagnosis, transitions: TransitionSet) -> tuple[int, str]:
    if burial := diagnosis.burial:
        return burial.step, f"Open step {burial.step} in the debugger"
    for step, action in enumerate(_derived(gold, transitions).actions, 1):
        if action.transition in (Transition.M_SWAP, Transition.M_FETCH) or is_lifted(action.label):
            return step, f"Open step {step} in the debugger"
    return 0, "Open in the debugger"


def _side_by_side(gold: Sentence, name: str) -> None:
    """Both derivations, each at the first action in which they differ."""
    derived = {transitions: _derived(gold, transitions) for transitions in SETS}
    pairs = enumerate(zip(*(each.actions for each in derived.values())), 1)
    parting = next((step for step, (paper, complete) in pairs if paper != complete), None)
    if parting is None:
        return
    st.subheader(f"The two derivations part at step {parting}", anchor=False)
    for column, (transitions, each) in zip(st.columns(2), derived.items()):
        with column:
            st.markdown(
                f"**{SETS[transitions]}**: {counted(len(each.actions), 'action')}, "
                f"{counted(each.lost, 'role')} lost"
            )
            components.show_stepper(
                each.frames,
                key=f"oracle-{transitions}",
                step=parting,
                restart=name,
                tabs=[components.TABLE_TAB],
                height="500px",
                compact=True,
            )


_diagnose = lru_cache(maxsize=32)(diagnose)


@lru_cache(maxsize=32)
def _derived(gold: Sentence, transitions: TransitionSet) -> Derived:
    oracle = Oracle(gold, System.for_gold(gold, transitions))
    trace, lost = oracle.trace(), oracle.derive().lost_roles
    missing = [DrawnArc("role", *role, ("wrong",)) for role in lost]
    return Derived(trace.actions, len(lost), frames(trace, extra_arcs=missing))
