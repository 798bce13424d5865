"""The Import form."""

from collections.abc import Iterable
from itertools import count

import streamlit as st

from synsem import formats
from synsem.annotation import import_sentences
from synsem.annotation.importing import Item, corpus_name
from synsem.errors import InputError
from synsem.ui import corpora, page
from synsem.ui.annotate import notices, place
from synsem.ui.text import message, show_error
from synsem.ui.workspace import workspace

SOURCES = ("A file", "Pasted text", "A sample")
KINDS = {"A draft": "To be checked. The model may change it.", "Gold": "Accepted. Only you can change it."}
LAYERS = {"What the file has": None, "Syntax": "syntax", "Roles": "roles", "Both": "both"}
ENCODINGS = ("utf-8", "utf-16", "latin-1", "cp1252")
MOST_LISTED = 20


def show_import() -> None:
    """The form. A finished import leaves a notice, and opens the corpus."""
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
            given = st.selectbox("A sample, or a file that is open on the other pages", corpora.names())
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
        taken = workspace().corpora()
        name = name.strip() or _default_name(default_name, taken, is_someones=bool(annotator.strip()))
        with st.spinner("Importing…", show_time=True):
            report = import_sentences(
                workspace(),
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
    notices.leave("Imported", *report.lines(), *errors)
    # Whoever merges a colleague's file does not get to see it before adjudication.
    stays = report.corpus in taken or (kind != "Gold" and not annotator.strip())
    place.open_corpus(report.corpus, st.query_params.get("annotator") if stays else annotator.strip() or None)
    st.rerun()


def _default_name(file: str, taken: list[str], is_someones: bool) -> str:
    """A colleague's file, which Export names CORPUS-ANNOTATOR, merges. Any other is a corpus of its own."""
    exported_from = [name for name in taken if f"{file}-".startswith(f"{name}-")]
    if is_someones and exported_from:
        return max(exported_from, key=len)
    names = (file if number == 1 else f"{file}-{number}" for number in count(1))
    return next(name for name in names if name not in taken)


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
