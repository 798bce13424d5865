"""Making an exercise set: its settings, the sentences found for it, and the files to share."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import lru_cache
from itertools import islice
from typing import TYPE_CHECKING

import streamlit as st

from synsem.errors import InputError
from synsem.sentence import Sentence
from synsem.teaching import Exercise, ExerciseSet, Settings, make_set, selection
from synsem.teaching.sets import MAX_WORDS, Draft
from synsem.transitions import System
from synsem.ui import models, page, picker, url
from synsem.ui.corpora import Corpus
from synsem.ui.jobs import Job
from synsem.ui.learn import sharing
from synsem.ui.learn.correction import change_draft, show_exercises
from synsem.ui.learn.desk import Desk
from synsem.ui.text import counted, escape, message

if TYPE_CHECKING:
    from synsem.parser import Parser

LAYERS = {"joint": "Tree and roles", "syntax": "Tree only", "semantics": "Roles only"}
MOST_LISTED = 50
MOST_PARSED = 500


def show_builder(desk: Desk) -> None:
    draft = desk.draft()
    _settings(desk, draft.settings)
    left, right = st.columns([4, 5], border=True)
    with left, st.container(gap="xsmall"):
        _typed(desk)
        try:
            _search(desk, draft)
        except InputError as error:
            st.warning(escape(message(error)))
    with right, st.container(gap="xsmall"):
        _share(desk, draft)
        show_exercises(desk, draft)


def _settings(desk: Desk, settings: Settings) -> None:
    state = st.session_state
    shown = settings.model_dump() | {"transitions": settings.transitions == "complete"}

    def changed(name: str) -> None:
        value = state[f"set-{name}"]
        value = ("complete" if value else "paper") if name == "transitions" else value
        value = _title(value) if name == "title" else value
        change_draft(desk, settings=desk.draft().settings.model_copy(update={name: value}))

    def field(name: str) -> dict:
        if (
            name != "title"
            or _title(state.get("set-title", "")) != settings.title
            or "set-title" not in state
        ):
            picker.preset(f"set-{name}", shown[name])  # but not over a title's last space, as it is typed
        return {"key": f"set-{name}", "on_change": changed, "args": [name]}

    with st.container(horizontal=True, vertical_alignment="bottom"):
        st.text_input("Title", max_chars=100, live="300ms", **field("title"))
        st.selectbox("Students build", LAYERS, format_func=LAYERS.__getitem__, width=170, **field("layers"))
        st.selectbox(
            "Level", sharing.LEVELS, format_func=sharing.LEVELS.__getitem__, width=260, **field("level")
        )
        st.checkbox("Labels", **field("labelled"))
        st.checkbox("M-FETCH", help="Allow it, so that every role graph qualifies.", **field("transitions"))
        st.checkbox(
            "For marking",
            help="No hints, and the level is fixed. With arcs hidden, the students' copy has no answers, "
            "so it gives no feedback: your copy marks it.",
            **field("for_marking"),
        )


def _title(typed: str) -> str:
    return " ".join(typed.split()) or "Exercises"


def _typed(desk: Desk) -> None:
    def add() -> None:
        text, st.session_state["new-sentence"] = st.session_state["new-sentence"], ""
        try:
            sentences = models.get().parse(text) if text.strip() else []
            _add(desk, [Exercise.of(sentence) for sentence in sentences])
        except InputError as error:
            st.session_state[sharing.FAULT] = InputError(error.cause)

    st.text_input(
        "**Type a sentence** for the model to parse",
        key="new-sentence",
        on_change=add,
        placeholder="Press Enter to add it",
        max_chars=5000,
    )


def _search(desk: Desk, draft: Draft) -> None:
    import pandas as pd

    st.markdown("**Or choose from a corpus**")
    with page.row():
        corpus = picker.pick_corpus(default="examples")
        wanted = st.multiselect(
            "Needs", selection.NEEDS, placeholder="That need…", label_visibility="collapsed", key="needs"
        )
    lengths = st.slider("Words", 1, MAX_WORDS, (2, 15), key="lengths")
    is_parsed = any(sentence.has_syntax or sentence.roles for sentence in corpus.sample)
    search = corpus, None if is_parsed else models.get(), draft.settings.system, tuple(wanted), lengths
    with st.container(key="searching"):
        found = _job(*search).latest("Searching")
    if found is None:
        return
    if not found:
        if is_parsed and draft.settings.system.has_roles and not any(each.roles for each in corpus.sample):
            st.caption("This corpus has no roles. Set “Students build” to “Tree only”.")
        else:
            st.caption("No sentence here qualifies. Ask for less, or try another corpus or “Students build”.")
        return
    table = pd.DataFrame(
        (number, each.text, ", ".join(selection.needs(each.sentence(), draft.settings.system)))
        for number, each in found
    ).set_axis(["number", "sentence", "needs"], axis=1)
    key = f"found-{hash(search)}-{len(draft.exercises)}"
    picked = st.dataframe(table, hide_index=True, height=250, key=key, on_select="rerun").selection.rows
    with page.row():
        chosen, everything = [found[row][1] for row in picked], [each for _, each in found]
        st.button("Add the ticked ones", disabled=not chosen, on_click=_add, args=(desk, chosen))
        st.button(f"Add all {len(found)}", on_click=_add, args=(desk, everything))
        notes = [f"The first {MOST_LISTED} that qualify."] * (len(found) == MOST_LISTED)
        st.caption(" ".join(notes + ["The model parsed these: check them."] * (not is_parsed)))


@lru_cache(maxsize=32)
def _job(
    corpus: Corpus, parser: Parser | None, system: System, wanted: tuple[str, ...], lengths: tuple[int, int]
) -> Job[list[tuple[int, Exercise]]]:
    def watched(job: Job) -> Iterator[tuple[int, Sentence]]:
        for number, sentence in corpus.readable():
            job.report(number / len(corpus.items))
            yield number, sentence

    def work(job: Job) -> list[tuple[int, Exercise]]:
        sentences: Iterable[tuple[int, Sentence]] = watched(job)
        if parser:
            fitting = dict(
                islice((it for it in sentences if lengths[0] <= len(it[1]) <= lengths[1]), MOST_PARSED)
            )
            sentences = zip(fitting, parser.parse(fitting.values()))
        return list(islice(selection.find(sentences, system, wanted, lengths), MOST_LISTED))

    return Job(work)


def _add(desk: Desk, exercises: list[Exercise]) -> None:
    """A sentence that is in the set already stays as it is, corrections and all."""
    kept = desk.draft().exercises
    new = {each.words: each for each in exercises if all(each.words != old.words for old in kept)}
    change_draft(desk, exercises=(*kept, *new.values()))
    st.session_state["draft-exercise"] = len(kept) + 1 if new else 1


def _share(desk: Desk, draft: Draft) -> None:
    def made() -> ExerciseSet:
        """As of the click, which may follow an edit at once. The teacher's copy stays here, to mark with."""
        latest = desk.draft()
        desk.add_set(exercises := make_set(latest.exercises, latest.settings))
        return exercises

    def try_it() -> None:
        with suppress(InputError):  # the page says why
            url.update(view="exercises", set=desk.add_set(made()), exercise=None, level=None)

    problem = None
    try:
        make_set(draft.exercises, draft.settings)
    except InputError as error:
        problem = error.cause
    with page.row():
        st.markdown(f"**The set:** {counted(len(draft.exercises), 'sentence')}", width="stretch")
        if not problem:
            title = draft.settings.title
            st.button("Try it", on_click=try_it)
            if draft.settings.withholds_answers:
                sharing.download("Teacher's copy", f"{title} teacher", made)
            sharing.download("Students' copy", title, lambda: made().students_copy(), type="primary")
    if not draft.exercises:
        st.caption("Add sentences on the left. You can correct their parses here, and then share the set.")
    elif problem:
        st.warning(f"{escape(problem[0].upper() + problem[1:])}. Correct or remove it.")
