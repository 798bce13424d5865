"""The Oracle page's layout: the pickers, then the whole corpus or one sentence."""

from collections.abc import Iterator
from functools import partial
from weakref import WeakKeyDictionary

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.analysis.oracle import Survey, survey
from synsem.formats import Broken
from synsem.sentence import Sentence
from synsem.transitions import TransitionSet
from synsem.ui import page, picker, url
from synsem.ui.corpora import Corpus
from synsem.ui.oracle.overview import show_overview
from synsem.ui.oracle.selection import NO_FILTERS, Selection
from synsem.ui.oracle.sentence import SETS, show_sentence
from synsem.ui.visitor import visitor

SAMPLE = "examples"  # the sample that has a failure
PROGRESS_EVERY = 500  # sentences

_surveys: WeakKeyDictionary[Corpus, dict[TransitionSet, Survey]] = WeakKeyDictionary()


def show_oracle(tools: DeltaGenerator) -> None:
    with tools:
        transitions = _pick_transitions()
    controls = page.row("sources")
    with controls:
        default = None if visitor().launch.files else SAMPLE
        corpus = picker.pick_corpus(default=default, navigate=partial(url.update, **NO_FILTERS), width=220)
    url.update(corpus=corpus.name)
    result = _survey(corpus, transitions)
    selection, number = Selection.from_url(result), url.number("sentence", 0)
    if 1 <= number <= len(corpus.items):
        show_sentence(corpus, result.outcomes[number - 1], transitions, selection.of(result), controls)
    else:
        show_overview(corpus, result, selection, controls)


def _pick_transitions() -> TransitionSet:
    chosen: TransitionSet = "complete" if st.query_params.get("transitions") == "complete" else "paper"
    picker.switch("Transitions", SETS, chosen, lambda it: url.update(transitions=it), key="transitions")
    return chosen


def _survey(corpus: Corpus, transitions: TransitionSet) -> Survey:
    known, bar = _surveys.setdefault(corpus, {}), st.empty()

    def with_progress() -> Iterator[Sentence | Broken]:
        for done, item in enumerate(corpus.items):
            if done and not done % PROGRESS_EVERY:
                bar.progress(done / len(corpus.items), f"Deriving sentence {done:,} of {len(corpus.items):,}")
            yield item
        bar.empty()

    if transitions not in known:
        known[transitions] = survey(with_progress(), transitions)
    return known[transitions]
