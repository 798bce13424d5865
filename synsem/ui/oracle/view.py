"""The Oracle page's layout: the pickers, then the whole corpus or one sentence."""

from functools import lru_cache, partial

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.analysis.oracle import Outcome, Survey, outcome_of, survey
from synsem.transitions import TransitionSet
from synsem.ui import page, picker, url
from synsem.ui.corpora import Corpus
from synsem.ui.jobs import Job
from synsem.ui.oracle.overview import show_overview
from synsem.ui.oracle.selection import NO_FILTERS, Selection
from synsem.ui.oracle.sentence import SETS, show_sentence
from synsem.ui.text import counted
from synsem.ui.visitor import visitor

SAMPLE = "examples"  # the sample that has a failure


def show_oracle(tools: DeltaGenerator) -> None:
    with tools:
        status = st.container(key="status", width=300)
        transitions = _pick_transitions()
    controls = page.row("sources")
    with controls:
        default = None if visitor().launch.files else SAMPLE
        corpus = picker.pick_corpus(default=default, navigate=partial(url.update, **NO_FILTERS), width=220)
    url.update(corpus=corpus.name)
    job = _job(corpus, transitions)
    with status:
        result = job.latest(f"These are the first of {counted(len(corpus.items), 'sentence')}")
    if result is None:
        return
    selection, number = Selection.from_url(result), url.number("sentence", 0)
    if 1 <= number <= len(corpus.items):
        outcome = outcome_of(number, corpus.items[number - 1], transitions)
        show_sentence(corpus, outcome, transitions, selection.of(result), controls)
    else:
        show_overview(corpus, result, selection, controls)


def _pick_transitions() -> TransitionSet:
    chosen: TransitionSet = "complete" if st.query_params.get("transitions") == "complete" else "paper"
    picker.switch("Transitions", SETS, chosen, lambda it: url.update(transitions=it), key="transitions")
    return chosen


@lru_cache(maxsize=8)
def _job(corpus: Corpus, transitions: TransitionSet) -> Job[Survey]:
    def work(job: Job[Survey]) -> Survey:
        done: list[Outcome] = []

        def note(_: object, outcome: Outcome) -> None:
            done.append(outcome)
            job.report(len(done) / len(corpus.items), lambda: Survey(transitions, tuple(done)))

        return survey(corpus.items, transitions, note)

    return Job(work)
