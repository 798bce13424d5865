"""The Import and Export panels."""

import io
from collections.abc import Iterable
from functools import partial
from itertools import count
from typing import Any, NamedTuple

import streamlit as st

from synsem import formats
from synsem.annotation import export, import_sentences
from synsem.annotation.desk import Desk
from synsem.annotation.draft import ACCEPTED, BROKEN
from synsem.annotation.exporting import action_lines
from synsem.annotation.importing import Item, corpus_name
from synsem.annotation.queue import Queue
from synsem.errors import InputError
from synsem.sentence import Sentence
from synsem.ui import corpora, page
from synsem.ui.annotate import place
from synsem.ui.text import counted, escape, message, show_error

SOURCES = ("A file", "Pasted text", "An open corpus")
KINDS = {"A draft": "To be checked. The model may change it.", "Gold": "Accepted. Only you can change it."}
LAYERS = {"What the file has": None, "Syntax": "syntax", "Roles": "roles", "Both": "both"}
LAYOUTS = {"As imported": None, "CoNLL-U": "conllu", "CoNLL-2009": "conll09", "CoNLL-2008": "conll08"}
ENCODINGS = ("utf-8", "utf-16", "latin-1", "cp1252")
MOST_LISTED = 20


def show_import() -> None:
    """The form. A finished import leaves its report for `show_report`, and opens the corpus."""
    source = st.segmented_control(
        "From", SOURCES, default=SOURCES[0], required=True, label_visibility="collapsed"
    )
    with st.form("import", border=False):
        if source == SOURCES[0]:
            label = "CoNLL-U, CoNLL-2009 and their relatives, or plain text"
            given: object = st.file_uploader(label, accept_multiple_files=True)
        elif source == SOURCES[1]:
            given = st.text_area("Prose, or CoNLL rows", height=110)
        else:
            given = st.selectbox("A sample, or a corpus from the other pages", corpora.names())
        kind = st.radio(
            "Its annotation, if it has any, is", KINDS, captions=list(KINDS.values()), horizontal=True
        )
        with page.row():
            name = st.text_input("Corpus", placeholder="Named after the file", help="An existing name merges")
            annotator = st.text_input(
                "Whose work", placeholder="Everyone's", help="To merge a colleague's file"
            )
            layers = st.selectbox("Layers to annotate", LAYERS)
        with page.row():
            options = st.container(horizontal=True, vertical_alignment="center", gap="xsmall")
            layout = options.selectbox(
                "Layout",
                formats.READABLE,
                None,
                placeholder="Any layout",
                label_visibility="collapsed",
                width=140,
            )
            encoding = options.selectbox("Encoding", ENCODINGS, label_visibility="collapsed", width=120)
            if not st.form_submit_button("Import", type="primary"):
                return
    try:
        default_name, items = _read(source, given, layout, encoding)
        taken = place.workspace().corpora()
        names = (default_name if number == 1 else f"{default_name}-{number}" for number in count(1))
        # Unless asked to merge, a second file of the same name is a corpus of its own.
        name = name.strip() or next(name for name in names if annotator.strip() or name not in taken)
        with st.spinner("Importing…"):
            report = import_sentences(
                place.workspace(),
                name,
                items,
                annotator=annotator.strip() or None,
                gold=kind == "Gold",
                layers=LAYERS[layers],
            )
    except InputError as error:
        show_error(error)
        return
    errors = [message(error) for error in [*report.broken, *report.retokenised][:MOST_LISTED]]
    st.session_state["annotate-report"] = [*report.lines(), *errors]
    # Whoever merges a colleague's file does not get to see it before adjudication.
    is_merge = report.corpus in taken
    place.open_corpus(
        report.corpus, st.query_params.get("annotator") if is_merge else annotator.strip() or None
    )
    st.rerun()


def show_report() -> None:
    match st.session_state.pop("annotate-report", None):
        case [only]:
            st.toast(escape(only), icon=":material/check_circle:")
        case [first, *rest]:
            st.info("\n".join([escape(first), *(f"- {escape(line)}" for line in rest)]))


def show_export(desk: Desk) -> None:
    progress = Queue(desk).progress()
    others = sum(progress.values()) - progress[ACCEPTED]
    broken = f", {progress[BROKEN]:,} of them broken" if progress[BROKEN] else ""
    everything = st.radio(
        "Sentences",
        (False, True),
        format_func=lambda everything: "All sentences" if everything else "Accepted only",
        captions=[
            f"{counted(progress[ACCEPTED], 'sentence')} of gold data",
            f"With the other {others:,}{broken}, exactly as imported",
        ],
    )
    layout = LAYOUTS[st.selectbox("Layout", LAYOUTS)]
    no_roles = st.checkbox("Leave out roles")
    # The buttons export afresh, so that they cannot miss an edit that was made while this panel was open.
    write = partial(_exported, desk, everything, layout, no_roles)
    result = write()
    st.caption(f"{counted(result.sentences, 'sentence')} will be written. {escape(result.losses)}")
    stem = f"{desk.name}-{desk.annotator}"
    options: dict[str, Any] = {"mime": "application/octet-stream", "on_click": "ignore"}
    with page.row():
        name = f"{stem}.{result.layout if result.layout != 'up1' else 'conllu'}"
        st.download_button(
            "Download",
            lambda: write().content,
            name,
            type="primary",
            disabled=not result.sentences,
            **options,
        )
        st.download_button(
            "Action sequences",
            lambda: "".join(action_lines(desk)),
            f"{stem}-actions.jsonl",
            disabled=not progress[ACCEPTED],
            **options,
        )


class _Exported(NamedTuple):
    content: bytes
    layout: str
    sentences: int
    losses: str


def _exported(desk: Desk, everything: bool, layout: str | None, no_roles: bool) -> _Exported:
    result = export(desk, everything=everything)
    items = [formats.without_roles(s) if no_roles and isinstance(s, Sentence) else s for s in result.items]
    layout, file = layout or result.format or "conllu", io.BytesIO()
    dropped = formats.write_stream(items, file, layout)
    if no_roles:
        del dropped[formats.NO_ROLES]
    return _Exported(file.getvalue(), layout, len(items), formats.describe_losses(dropped))


def _read(source: str, given: object, layout: str | None, encoding: str) -> tuple[str, Iterable[Item]]:
    if not given:
        raise InputError("there is nothing to import yet")
    if isinstance(given, str):
        if source == SOURCES[2]:
            return given, corpora.get(given).items
        data = given.encode(errors="replace")
        return "pasted text", formats.read_bytes_lenient(data, "pasted text", layout, allow_text=True)
    assert isinstance(given, list)
    file, *others = sorted(given, key=lambda file: not _is_standoff(file.getvalue()))
    if others and (others[1:] or not _is_standoff(file.getvalue())):
        raise InputError("import one file at a time, or a stand-off file together with its treebank")
    treebank = others[0].getvalue() if others else None
    items = formats.read_bytes_lenient(
        file.getvalue(), file.name, layout, encoding=encoding, allow_text=True, treebank=treebank
    )
    return corpus_name(file.name), items


def _is_standoff(data: bytes) -> bool:
    return b"UP:ARGHEADS" in data[:1000]
