"""The Export panel. Its files are made on the click, so they cannot miss an edit made while it was open."""

import io
import os
from functools import lru_cache

import streamlit as st

from synsem.annotation import export
from synsem.annotation.desk import Desk, Version
from synsem.annotation.draft import ACCEPTED, BROKEN
from synsem.annotation.exporting import action_lines
from synsem.annotation.queue import Queue
from synsem.ui import page
from synsem.ui.downloading import download_button
from synsem.ui.jobs import Job
from synsem.ui.text import counted, escape

LAYOUTS = {"As imported": None, "CoNLL-U": "conllu", "CoNLL-2009": "conll09", "CoNLL-2008": "conll08"}
SUFFIXES = {"up1": "conllu", "conllx": "conll"}  # the others are named after their layout


def show_export(desk: Desk) -> None:
    progress = Queue(desk).progress()
    accepted, others = progress[ACCEPTED], sum(progress.values()) - progress[ACCEPTED]
    broken = f", {progress[BROKEN]:,} of them broken" if progress[BROKEN] else ""
    everything = st.radio(
        "Sentences",
        (False, True),
        format_func=lambda everything: "All sentences" if everything else "Accepted only",
        captions=[
            f"{counted(accepted, 'sentence')} of gold data",
            f"With the other {others:,}{broken}, exactly as imported" if others else "All are accepted",
        ],
    )
    chosen = LAYOUTS[st.selectbox("Layout", LAYOUTS)]
    no_roles = st.checkbox("Leave out roles")
    layout = chosen or _own_layout(desk, everything, desk.version())

    def content() -> bytes:
        export(desk, everything=everything).write(file := io.BytesIO(), chosen, no_roles)
        return file.getvalue()

    count = accepted + others * everything
    st.caption(f"{counted(count, 'sentence')} will be written.")
    stem = f"{desk.name}-{desk.annotator}"
    with page.row():
        name = f"{stem}.{SUFFIXES.get(layout, layout)}"
        download_button("Download", content, name, type="primary", disabled=not count)
        download_button(
            "Action sequences",
            lambda: "".join(action_lines(desk)),
            f"{stem}-actions.jsonl",
            disabled=not accepted,
        )
    job = _losses(desk, everything, layout, no_roles, desk.version())
    if losses := job.latest("Checking what this layout cannot hold"):
        st.warning(escape(losses))


@lru_cache(maxsize=8)
def _own_layout(desk: Desk, everything: bool, version: Version) -> str:
    return export(desk, everything=everything).format


@lru_cache(maxsize=8)
def _losses(desk: Desk, everything: bool, layout: str, no_roles: bool, version: Version) -> Job[str]:
    def work(job: Job[str]) -> str:
        with open(os.devnull, "wb") as nowhere:
            return export(desk, everything=everything).write(nowhere, layout, no_roles, job.report).losses

    return Job(work)
