"""The debugger's layout: choosing a sentence, the stepper, and the tabs under it."""

from dataclasses import replace
from functools import partial
from typing import Any

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem import formats
from synsem.errors import InputError
from synsem.sentence import Sentence, leaves_predicates_open
from synsem.transitions import why_no_oracle
from synsem.ui import components, corpora, models, page, picker, presentation, url
from synsem.ui.components import Note
from synsem.ui.debugger import charts, downloads, place
from synsem.ui.debugger.derivation import Derivation, Follow, Request, derivation
from synsem.ui.debugger.notes import explanation, notes_on
from synsem.ui.debugger.saving import show_save
from synsem.ui.debugger.sentences import pick_sentence
from synsem.ui.text import message, show_error

TABS = (components.TABLE_TAB, "Confidence", "Composition")
LONGEST_IN_URL = 1500  # characters of typed text; more becomes a corpus of the visitor's
GIVEN = {"": "All the file has", "tags": "Words and tags", "words": "Words only"}


def show_debugger(tools: DeltaGenerator) -> None:
    with page.row("sources"):
        _text_box()
        corpus = picker.pick_corpus(navigate=place.move)
        number = pick_sentence(corpus)
    if error := st.session_state.pop("debugger-error", None):
        show_error(error)
    sentence = corpus.items[number - 1]
    if isinstance(sentence, formats.Broken):
        show_error(sentence.error)
        st.code(sentence.text, language=None)
        return
    with tools:
        follow = _follow_control(sentence)
        model, transitions, given = _settings(follow)

    notes: list[Note] = []
    parser, is_loading = None, False
    if follow == "model":
        parser = models.get(model)
    elif (corpus.name, model) != (corpora.FIGURE_1, models.BUNDLED):  # known not to share their labels
        try:
            parser = models.if_ready(model)
            is_loading = parser is None
        except InputError as error:
            notes.append(Note(f"No scores: {message(error)}", "notice"))
    if given is None and leaves_predicates_open([sentence, *corpus.sample]):
        given = "tags"
    request = Request(corpus, number, follow, parser, transitions, given)
    try:
        shown = derivation(replace(request, corrections=place.corrections()))
    except InputError as error:
        shown = derivation(request)
        notes.append(
            Note(f"The corrections do not fit this parse: {error.cause}", "wrong", {"clear": "Clear"})
        )
    if "explain" in st.query_params:
        notes += explanation(shown, url.number("explain", 0))
    with tools:
        downloads.show_downloads(shown, components.position("stepper", *place.start()).step)
        show_save(shown)
        presentation.start_button()
    with st.container(key="debugger", gap="xsmall"):
        _stepper(shown, [*notes, *notes_on(shown, is_loading=is_loading)])
    presentation.apply()
    if is_loading:
        models.rerun_when_ready(model)
    models.warm_up()


def _stepper(shown: Derivation, notes: list[Note]) -> None:
    start, restart = place.start()
    step, tab, item = components.position("stepper", start, restart, TABS)
    step = min(step, len(shown.trace.actions))
    frames = shown.frames_around(step)
    if presentation.is_on():
        frames, notes = frames | {"choices": None, "disagreements": None}, []
    components.show_stepper(
        frames,
        key="stepper",
        step=start,
        restart=restart,
        notes=notes,
        tabs=TABS,
        on_choose=partial(_choose, shown),
        on_button=_press,
        height="var(--stage-height, clamp(500px, 100vh - 148px, 800px))",
        freeLabels=True,
        itemTab="Composition",
        stepInUrl=True,
        stepMenu=f".st-key-{downloads.MENU}",
        takeFocus=True,
    )
    if tab == "Confidence":
        charts.show_timeline(shown, step, place.go)
    elif tab == "Composition":
        charts.show_composition(shown.trace.states[step], item)


def _choose(shown: Derivation, step: int, action: str) -> None:
    if list(map(str, shown.trace.actions[step : step + 1])) == [action]:
        place.go(step + 1)
        return
    try:
        shown.trace.correct(step, action)
        place.correct(step, action)
    except InputError as error:
        st.session_state["debugger-error"] = error


def _press(button: str, step: int) -> None:
    if button == "undo":
        place.undo(step)
    elif button == "clear":
        place.clear_corrections(step)
    elif button == "complete":
        place.move(transitions="complete")
    else:
        place.move(follow=button.removeprefix("follow-"))


def _text_box() -> None:
    state = st.session_state

    def parse_text() -> None:
        if url.is_outdated():
            return
        text, at_spaces = state["typed-text"].strip(), state["typed-split"]
        split = "spaces" if at_spaces else None
        try:
            if not text:
                was_shown = state.get("last_corpus") == corpora.TYPED
                place.move(
                    text=None, split=split, **({"corpus": None, "sentence": None} if was_shown else {})
                )
            elif len(text) > LONGEST_IN_URL:
                conll = "".join(map(formats.to_text, corpora.typed(text, at_spaces).sentences))
                name = corpora.add("pasted-text.conllu", conll.encode())
                place.move(corpus=name, sentence=None, text=None, split=split)
            else:
                place.move(corpus=corpora.TYPED, sentence=None, text=text, split=split)
        except InputError as error:
            state["debugger-error"] = error

    if "debugger-error" not in state:  # refused text stays in the box
        picker.preset("typed-text", st.query_params.get("text", ""))
        picker.preset("typed-split", st.query_params.get("split") == "spaces")
    st.text_input(
        "Text to parse",
        key="typed-text",
        on_change=parse_text,
        placeholder="Type or paste text, and press Enter",
        icon=":material/edit:",
        label_visibility="collapsed",
    )
    st.checkbox("Split at spaces only", key="typed-split", on_change=parse_text)


def _follow_control(sentence: Sentence) -> Follow:
    """The oracle is the default wherever there is a gold parse, because it needs no model."""
    reason = why_no_oracle(sentence)
    follow: Follow = "model" if reason or st.query_params.get("follow") == "model" else "oracle"
    choices = {"model": "Follow the model", "oracle": "Follow the oracle"}
    picker.switch(
        "Follow", choices, follow, lambda it: place.move(follow=it), key="follow", disabled=bool(reason)
    )
    return follow


def _settings(follow: Follow) -> tuple[str, Any, Any]:
    model = st.query_params.get("model") or models.names()[0]
    transitions = place.option("transitions", ("complete",)) or "paper"
    given = place.option("given", ("tags", "words"))
    with st.popover("Settings", icon=":material/tune:", key="icon-only-settings"):
        names = {name: name for name in models.names()}
        picker.radio("Model", names, model, lambda it: place.move(model=it), key="model")
        picker.radio(
            "The model reads",
            GIVEN,
            given or "",
            lambda it: place.move(given=it or None),
            key="given",
            disabled=follow == "oracle",
        )
        picker.radio(
            "The oracle's transitions",
            {"paper": "The paper's", "complete": "The complete set"},
            transitions,
            lambda it: place.move(transitions=it),
            key="transitions",
            captions=("The eleven of Table 1", "M-FETCH too: every role graph is derivable"),
            disabled=follow == "model",
        )
    return model, transitions, given
