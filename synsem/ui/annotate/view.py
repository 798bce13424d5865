"""The Annotate page's layout: choosing a corpus and an annotator, and then the editor or a comparison."""

import time

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.annotation.database import StorageError
from synsem.annotation.desk import Desk
from synsem.annotation.workspace import DEFAULT_ANNOTATOR
from synsem.errors import InputError
from synsem.ui import models, page, picker, url
from synsem.ui.annotate import notices, place, resources
from synsem.ui.annotate.compare import show_comparison
from synsem.ui.annotate.editor import show_editor
from synsem.ui.annotate.exporting import show_export
from synsem.ui.annotate.importing import show_import
from synsem.ui.jobs import rerun_when
from synsem.ui.text import counted, escape, show_error
from synsem.ui.visitor import visitor
from synsem.ui.workspace import workspace

VIEWS = {"correct": "Correct", "compare": "Compare"}
RETRY_S = 3


def show_annotate(tools: DeltaGenerator) -> None:
    try:
        _show_workspace(tools)
    except StorageError as error:
        show_error(error)
        st.caption("Trying again…")  # the tab may hold edits, which are saved only once the editor is back
        due = time.monotonic() + RETRY_S
        rerun_when(lambda: time.monotonic() > due)


def _show_workspace(tools: DeltaGenerator) -> None:
    corpora = workspace().corpora()
    if not corpora:
        _welcome()
        return
    desk = place.current_desk(corpora)
    annotators = workspace().annotators(desk.name)
    is_comparing = st.query_params.get("view") == "compare"
    with page.row():
        _pick_desk(desk, corpora, annotators)
        picker.switch(
            "View",
            VIEWS,
            "compare" if is_comparing else "correct",
            lambda view: url.update(view=view if view == "compare" else None),
            key="annotate-view",
        )
        st.space("stretch")
        if st.button("Import", icon=":material/upload_file:"):
            _import_dialog()
        panel = st.popover("Export", icon=":material/download:", key="annotate-export", on_change="rerun")
        if panel.open:
            with panel, st.container(width=340):
                show_export(desk)
        panel = st.popover("Settings", icon=":material/tune:", key="icon-only-settings", on_change="rerun")
        if panel.open:
            with panel, st.container(width=380):
                _settings(desk)
    if not visitor().is_owner:
        tools.caption("A scratch workspace: export before the server stops.", width="content")
    with st.container(key="annotate-body", gap="xsmall"):
        if is_comparing:
            show_comparison(desk, annotators)
        else:
            show_editor(desk)
    notices.show()


def _welcome() -> None:
    with st.container(horizontal_alignment="center"), st.container(width=680, gap="xsmall"):
        st.space("xsmall")
        st.subheader("Import something to annotate", anchor=False)
        st.caption(
            "The model suggests a parse, you correct it, and it repairs what followed from each error. "
            "Every edit is saved at once, and your file is never written to."
        )
        show_import()
    models.warm_up()


@st.dialog("Import", width="medium")
def _import_dialog() -> None:
    show_import()


def _pick_desk(desk: Desk, corpora: list[str], annotators: list[str]) -> None:
    picker.select(
        "Corpus",
        corpora,
        desk.name,
        lambda name: place.open_corpus(name, desk.annotator),
        key="workspace-corpus",
        width=260,
        icon=":material/folder_open:",
    )
    picker.select(
        "Annotator",
        list(dict.fromkeys([DEFAULT_ANNOTATOR, *annotators, desk.annotator])),
        desk.annotator,
        lambda name: url.update(corpus=desk.name, annotator=name, draft=None),
        key="annotator",
        width=170,
        icon=":material/person:",
        accept_new_options=True,
    )


def _settings(desk: Desk) -> None:
    helpers = resources.helpers(desk)
    names, starts_blank = models.names(), helpers.session.starts_blank
    model = st.selectbox("Model", names, names.index(helpers.model))
    blank = st.toggle("Start new sentences from a blank parse", starts_blank)
    if model != helpers.model:
        desk.set(model=model)
        url.update(model=None)
    if blank != starts_blank:
        desk.set(starts_blank=blank, redecodes=False if blank else None)
    _frames()
    with st.expander("Delete this corpus"):
        sure = st.checkbox(f"Delete {escape(desk.name)}, with every annotator's work on it")
        if st.button("Delete for good", icon=":material/delete:", disabled=not sure):
            workspace().remove(desk.name)
            place.open_corpus(None)
            st.rerun()


def _frames() -> None:
    state = st.session_state
    key = f"frames-{state.get('frame-uploads', 0)}"  # a new key empties the uploader
    uploads = st.file_uploader("PropBank frame files: a zip, or XML files", ["zip", "xml"], True, key=key)
    try:
        if uploads:
            state["frame-uploads"] = state.get("frame-uploads", 0) + 1
            resources.keep_frames([(file.name, file.getvalue()) for file in uploads])
        if loading := resources.rolesets():
            st.caption(f"The pickers explain {counted(len(loading.result()), 'roleset')}.")
    except InputError as error:
        show_error(error)
