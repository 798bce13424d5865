"""The debugger's Save menu, which puts the parse into the annotation workspace."""

import streamlit as st

from synsem.annotation.saving import corrected_draft, find_or_import, save_draft
from synsem.errors import InputError
from synsem.ui import page
from synsem.ui.debugger.derivation import Derivation
from synsem.ui.text import escape, show_error
from synsem.ui.workspace import workspace


def show_save(derivation: Derivation) -> None:
    menu = st.popover("Save", icon=":material/save:", key="icon-only-save")
    request = derivation.request
    with menu, st.container(gap="xsmall", width=340):
        st.write(f"Save this parse in the workspace, under **{escape(request.corpus.name)}**.")
        with page.row():
            accept, keep = st.button("Accept as gold", type="primary"), st.button("Save as a draft")
        if not (accept or keep):
            return
        try:
            desk, entry = find_or_import(
                workspace(), request.corpus.name, request.corpus.items, request.number
            )
            draft = corrected_draft(
                entry.parts[0], derivation.parse, derivation.uncorrected, request.corrections
            )
            save_draft(desk, entry, draft, accept=accept)
        except InputError as error:
            show_error(error)
            return
        st.success("Accepted." if accept else "Saved.", icon=":material/check_circle:")
        place = {"corpus": desk.name, "sentence": str(entry.number)}
        st.page_link(
            "pages/1_Annotate.py", label="Open it in Annotate", icon=":material/edit:", query_params=place
        )
