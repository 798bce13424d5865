"""Choosing the gold corpus and the system, and keeping their analyses."""

from collections.abc import Callable, Iterator
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple
from urllib.parse import urlencode
from weakref import WeakKeyDictionary, ref

import streamlit as st

from synsem.analysis.errors.analysis import Analysis, analyse, join, model_parts, output_parts
from synsem.ui import corpora, models, picker, url
from synsem.ui.catalogue import MOST_AT_ONCE
from synsem.ui.corpora import Corpus
from synsem.ui.errors import place
from synsem.ui.jobs import Job
from synsem.ui.text import counted
from synsem.ui.visitor import visitor

if TYPE_CHECKING:
    from synsem.parser import Parser


SAMPLE, SAMPLE_OUTPUT = "english-revised", "english"
FIRST_SENTENCES = 100
READS = {"reading all the file has": None, "reading words and tags": "tags", "reading words only": "words"}

_remembered: WeakKeyDictionary[Analysis, dict[tuple, Any]] = WeakKeyDictionary()


class Choice(NamedTuple):
    """A system: an output file, or else a model and what it may read."""

    output: Corpus | None
    model: str | None = None
    given: Any = None


class Run(NamedTuple):
    corpus: Corpus
    choice: Choice
    analysis: Analysis
    is_complete: bool

    def link(self, sentence: int, step: int | None, fix: str | None = None) -> str:
        """The debugger at a step of the model's parse, explaining it or, with `fix`, past its correction."""
        _, model, given = self.choice
        values: dict[str, Any] = {"fix": f"{step}:{fix}"} if fix else {"explain": step}
        at = (step or 0) + bool(fix)
        link = url.debugger_link(self.corpus.name, sentence, at, follow="model", model=model, given=given)
        return f"{link}&{urlencode(values)}" if step is not None else link


def pick_gold() -> Corpus:
    """The debugger's opening sentence says nothing about a model's errors, so it is not carried over."""
    names = corpora.names()
    if st.session_state.get("last_corpus") == corpora.FIGURE_1:
        del st.session_state["last_corpus"]
    default = SAMPLE if SAMPLE in names and not visitor().launch.files else None
    return picker.pick_corpus(label="Gold corpus", default=default, navigate=place.go, width=200)


def pick_system(prefix: str = "") -> Choice:
    """The second system of a comparison has a prefix. It starts as another model, or from words only."""
    name = "Second" if prefix else "First"
    if place.switch(f"{prefix}against", {"Model": False, "File": True}, f"{name} system"):
        default = SAMPLE_OUTPUT if SAMPLE_OUTPUT in corpora.names() else None
        label = f"{name} output file"
        return Choice(picker.pick_corpus(f"{prefix}output", label=label, default=default, navigate=place.go))
    names = models.names()
    model = st.query_params.get(f"{prefix}model") or names[min(bool(prefix), len(names) - 1)]
    picker.select(
        f"{name} model",
        names,
        model,
        lambda it: place.go(**{f"{prefix}model": it}),
        key=f"{prefix}model",
        width=150,
    )
    reads = dict(reversed(READS.items())) if prefix and len(names) == 1 else READS
    return Choice(None, model, place.menu(f"{prefix}given", reads, f"{name} model's input", width=210))


def run(corpus: Corpus, choice: Choice) -> Run | None:
    """The analysis so far, with a progress bar until it is complete."""
    job = _job(corpus, choice.output or models.get(choice.model), choice.given)
    was_finished = job.finished.is_set()
    doing = f"Analysing {counted(len(corpus.items), 'sentence')}"
    if job.result and not was_finished:
        doing = f"Showing the first {len(job.result.gold):,}. {doing}"
    analysis = job.latest(doing)
    if analysis is None:
        return None
    return Run(corpus, choice, analysis, job.finished.is_set() and analysis is job.result)


def remembered[Result](function: Callable[..., Result], analysis: Analysis, *arguments: Any) -> Result:
    """`function(analysis, *arguments)`, kept for as long as the analysis is."""
    results = _remembered.setdefault(analysis, {})
    key = (function, *(ref(it) if isinstance(it, Analysis) else it for it in arguments))
    if key not in results:
        results[key] = function(analysis, *arguments)
    return results[key]


@lru_cache(maxsize=6)
def _job(corpus: Corpus, system: Corpus | Parser, given: Any) -> Job[Analysis]:
    def parts(job: Job[Analysis]) -> Iterator[Analysis]:
        if not isinstance(system, Corpus):
            return model_parts(corpus.numbered, system, given, job.report)
        unreadable = {
            n for each in (corpus, system) for n in range(1, len(each.items) + 1) if n not in each.numbered
        }
        gold, output = (
            {number: sentence for number, sentence in each.numbered.items() if number not in unreadable}
            for each in (corpus, system)
        )
        return output_parts(gold, output, job.report)

    def work(job: Job[Analysis]) -> Analysis:
        done: list[Analysis] = []
        if len(corpus.items) > MOST_AT_ONCE and not isinstance(
            system, Corpus
        ):  # reading it all takes seconds
            job.result = analyse(dict(islice(corpus.readable(), FIRST_SENTENCES)), system, given)

        def so_far() -> Analysis:
            done[:] = [join(done)]
            return done[0]

        for part in parts(job):
            done.append(part)
            job.report(job.progress, so_far)
        return join(done)

    return Job(work)
