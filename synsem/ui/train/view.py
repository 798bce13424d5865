"""The Train page's layout: the runs on the left, and a form or one run on the right."""

import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.errors import InputError
from synsem.training.background import Run, Runs
from synsem.ui import models, page, picker, url
from synsem.ui.text import escape, show_error
from synsem.ui.train.forms import show_form
from synsem.ui.train.report import LIVE, STATUS_LOOKS, show_run
from synsem.ui.train.using import use_everywhere
from synsem.ui.visitor import visitor


def show_train(tools: DeltaGenerator) -> None:
    if not visitor().is_owner:
        st.info(
            "Only the owner of this server can train models. To train your own, download your work on the "
            "Annotate page and run synsem on your machine.",
            icon=":material/lock:",
        )
        return
    st.html(f"<style>{(page.WEB / 'train.css').read_text(encoding='utf-8')}</style>")
    with tools:
        st.caption("Model in use", width="content")
        names = models.names()
        picker.select("Model in use", names, names[0], use_everywhere, key="default-model", width=220)
    runs = Runs(visitor().folder)
    known = runs.all()
    statuses = {name: run.status() for name, run in known.items()}
    live = [name for name, status in statuses.items() if status in LIVE]
    if "run" not in st.query_params and "new" not in st.query_params and live:
        url.update(run=live[0])
    current = known.get(st.query_params.get("run", ""))

    left, right = st.columns([1, 4], gap="medium")
    with left.container(key="runs", gap="xxsmall"):
        _entry("New run", ":material/add:", current is None, run=None, new="tune")
        st.caption("Runs" if known else "Your runs will be listed here.")
        for name, status in statuses.items():
            colour, icon = STATUS_LOOKS[status]
            label = f"{escape(name)} :{colour}[{status}]"
            _entry(label, icon, known[name] == current, run=name, new=None)
    with right:
        try:
            if current:
                show_run(current, statuses[current.name])
            else:
                show_form(runs)
        except InputError as error:
            show_error(error)
    if live:
        _rerun_on_change({known[name]: statuses[name] for name in live})


def _entry(label: str, icon: str, is_open: bool, **place: str | None) -> None:
    key = f"{'open' if is_open else 'closed'}-run-{place['run'] or ''}"
    st.button(label, icon=icon, key=key, type="tertiary", width="stretch", on_click=url.update, kwargs=place)


@st.fragment(run_every=1)
def _rerun_on_change(statuses: dict[Run, str]) -> None:
    if any(not run.folder.exists() or run.status() != status for run, status in statuses.items()):
        st.rerun()
