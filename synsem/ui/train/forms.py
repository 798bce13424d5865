"""The two ways to start a run."""

from collections.abc import Callable
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.errors import InputError
from synsem.model.architecture import MOST_MEMBERS
from synsem.training.background import Plan, Run, Runs
from synsem.training.derivations import choose_system
from synsem.training.holdout import hold_out
from synsem.training.presets import PRESETS, fine_tuning
from synsem.ui import corpora, models, page, picker, url
from synsem.ui.text import counted, show_error
from synsem.ui.train.sources import Source, Work, accepted_work, checked_sentences, gold_and_others
from synsem.ui.visitor import visitor
from synsem.ui.workspace import workspace

KINDS = {"tune": "Fine-tune on accepted sentences", "scratch": "Train a new model"}
PRESET_HINTS = {
    "default": "Fast, and parses plain text.",
    "paper": "The paper's sizes. Needs tagged input.",
    "accurate": "Slow. Downloads transformers.",
}
VARIANTS = {
    "auto": "every layer in the corpus",
    "joint": "joint",
    "syntax": "syntax only",
    "semantics": "roles only",
    "hybrid": "hybrid: syntax, then roles",
}
TRANSITIONS = {"paper": "the paper's set", "complete": "complete, with M-FETCH"}
MEMBERS_HELP = "Networks whose scores are averaged. Two are more accurate than one, and take twice as long."
HELD_OUT = "held out from the training corpus"
FEW_TO_TUNE, FEW_TO_TRAIN = 50, 1000  # sentences
MOST_EPOCHS = 1000


def show_form(runs: Runs) -> None:
    kind = "scratch" if st.query_params.get("new") == "scratch" else "tune"
    picker.switch("Kind of run", KINDS, kind, lambda kind: url.update(new=kind), key="run-kind")
    with st.container(border=True, key="run-form"):
        if kind == "tune":
            _fine_tuning(runs)
        else:
            _from_scratch(runs)


def _fine_tuning(runs: Runs) -> None:
    works = accepted_work(workspace())
    if not works:
        _explain_fine_tuning()
        return
    st.write("Teach a model your corrections, new labels and senses included. The result is a new model.")
    left, right = st.columns(2)
    with left:
        chosen = _pick_work(works)
    start = right.selectbox("Start from", models.names())
    usual = fine_tuning(PRESETS["default"]).epochs
    name, epochs = _name_and_epochs(runs, f"{chosen[0]}-tuned" if chosen else "tuned", usual, *st.columns(2))
    total = sum(works[each].accepted for each in chosen)
    layers = {layer for each in chosen for layer in works[each].desk.scheme.layers}
    if total < 2:
        st.caption("Fine-tuning takes two accepted sentences at least, and does better with a few dozen.")
    else:
        st.caption(
            f"{counted(total, 'sentence')}, with checked {' and '.join(sorted(layers, reverse=True))}. "
            "Some are held out, to compare the model before and after."
            + (total < FEW_TO_TUNE)
            * " With so few, expect a small change and a rough comparison."
        )

    def begin() -> Run:
        gold, others = gold_and_others([works[each].desk for each in chosen])
        folder = models.folder(start)
        options = {"epochs": epochs} | ({"start_from": str(folder.resolve())} if folder else {})
        return runs.start(name, Plan(", ".join(chosen), options, start), *hold_out(gold), others)

    _start_button("Fine-tune", begin, disabled=total < 2)


def _pick_work(works: dict[str, Work]) -> list[str]:
    return st.multiselect(
        "Accepted sentences of",
        works,
        default=list(works)[:1],
        format_func=lambda name: f"{name} ({works[name].accepted:,})",
    )


def _explain_fine_tuning() -> None:
    st.subheader("No accepted sentences yet", anchor=False)
    st.write(
        "Fine-tuning teaches a model your corrections, new labels and senses included. It takes about a "
        "minute, and leaves the model that it starts from as it is.\n\n"
        "1. Import text or a treebank on the Annotate page.\n"
        "2. Correct some parses and accept them. A treebank that is imported as gold counts as accepted.\n"
        "3. Come back here to fine-tune, and annotate the rest with the better model."
    )
    with page.row():
        if st.button("Go to Annotate", type="primary", icon=":material/edit:"):
            st.switch_page("pages/1_Annotate.py")
        st.button("Train a new model from a corpus", on_click=url.update, kwargs={"new": "scratch"})


def _from_scratch(runs: Runs) -> None:
    works = accepted_work(workspace())
    with page.row():
        st.markdown("Train on a treebank, with or without roles, in any language.", width="stretch")
        uses_accepted = bool(works) and st.toggle("Use my accepted sentences")
    left, right = st.columns(2, vertical_alignment="bottom")
    with left.container(gap="xxsmall"):
        source = _accepted_source(works) if uses_accepted else _corpus_source()
    choices = [HELD_OUT, *(name for name in corpora.names() if uses_accepted or name != source.name)]
    dev = right.selectbox("Dev sentences, which pick the best epoch", choices)
    first, second, third = st.columns(3)
    preset = first.selectbox("Preset", PRESET_HINTS)
    first.caption(PRESET_HINTS[preset])
    variant: Any = second.selectbox("Predicts", VARIANTS, format_func=VARIANTS.__getitem__)
    transitions: Any = third.selectbox("Transitions", TRANSITIONS, format_func=TRANSITIONS.__getitem__)
    first, second, third = st.columns(3)
    name, epochs = _name_and_epochs(runs, f"{source.name}-{preset}", PRESETS[preset].epochs, first, second)
    usual = len(PRESETS[preset].encoders) or 1
    members = third.number_input("Members", 1, MOST_MEMBERS, usual, help=MEMBERS_HELP)
    st.caption(
        f"{counted(source.size, 'sentence')}."
        + (source.size < FEW_TO_TRAIN) * " A few dozen show a model learning; a useful one needs thousands."
    )

    def begin() -> Run:
        sentences = source.read()
        system = choose_system(sentences, None if variant == "auto" else variant, transitions, None)
        options = {"preset": preset, "variant": system.variant, "transitions": transitions}
        options |= {"epochs": epochs, "members": members}
        parts = hold_out(sentences) if dev == HELD_OUT else (sentences, corpora.get(dev).sentences)
        if not any(s.has_syntax if system.has_syntax else s.predicates for s in parts[1]):
            raise InputError("the dev sentences have no annotation to score the model against")
        return runs.start(name, Plan(source.name, options), *parts)

    _start_button("Train", begin, disabled=uses_accepted and not source.size)


def _corpus_source() -> Source:
    st.html('<span class="field-label">Training corpus</span>')
    with page.row():
        default = None if visitor().launch.files else "english"
        corpus = picker.pick_corpus(label="Training corpus", default=default, width=300)
    return Source(corpus.name, len(corpus.items), lambda: checked_sentences(corpus))


def _accepted_source(works: dict[str, Work]) -> Source:
    names = _pick_work(works)
    size = sum(works[name].accepted for name in names)
    return Source(", ".join(names), size, lambda: gold_and_others([works[name].desk for name in names])[0])


def _name_and_epochs(
    runs: Runs, name: str, epochs: int, left: DeltaGenerator, right: DeltaGenerator
) -> tuple[str, int]:
    free = runs.free_name(name)
    typed = left.text_input("Name of the new model", placeholder=free, max_chars=60, key="run-name")
    return typed.strip() or free, right.number_input("Epochs", 1, MOST_EPOCHS, epochs)


def _start_button(label: str, begin: Callable[[], Run], disabled: bool = False) -> None:
    if st.button(label, type="primary", icon=":material/play_arrow:", disabled=disabled):
        try:
            with st.spinner("Starting"):
                run = begin()
        except InputError as error:
            show_error(error)
            return
        url.update(run=run.name, new=None, corpus=None)
        st.rerun()
