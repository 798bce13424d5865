"""First errors, set apart from those that follow from them."""

import pandas as pd
import streamlit as st
from streamlit.delta_generator import DeltaGenerator

from synsem.analysis.errors import Analysis
from synsem.analysis.errors.propagation import FIRST, FOLLOWS, PREDICATE, SYSTEM, origin_parts
from synsem.ui.errors import place
from synsem.ui.errors.bars import HEIGHT, Series, show_bars
from synsem.ui.errors.hits import Hits
from synsem.ui.errors.runs import Run, remembered
from synsem.ui.errors.views.common import has_steps, layers
from synsem.ui.jobs import Job
from synsem.ui.tables import csv_button

ORIGINS = {  # in the legend, its colour, and after the number of hits
    FIRST: ("first errors", "wrong", "made even when every earlier action is right"),
    FOLLOWS: ("following errors", "notice", "avoided when the earlier actions are right"),
    PREDICATE: ("from the tagger", "role", "of predicates that the tagger missed or invented"),
    SYSTEM: ("no step", "muted", "that no step is to blame for"),
}


def show_origins(run: Run, options: DeltaGenerator) -> Hits | None:
    if not has_steps(run):
        return None
    if not run.is_complete:
        st.info("This starts once every sentence has been parsed.")
        return None
    with options, st.container(key="origins-status", width=330):
        errors = remembered(_job, run.analysis).latest("Counts so far. Decoding again")
    if errors is None:
        return None
    names = layers(run)
    counts = errors.groupby(["layer", "origin"], observed=False).size().unstack()
    counts = counts.reindex(index=list(names.values()), columns=list(ORIGINS)).fillna(0).astype(int)
    with options:
        csv_button(counts.reset_index(), "origins", key="icon-only-table")
    series = [
        Series(
            origin,
            name,
            colour,
            counts[origin].tolist(),
            [f"{n:,} ({n / total:.0%})" if n else "" for n, total in zip(counts[origin], counts.sum(axis=1))],
        )
        for origin, (name, colour, _) in ORIGINS.items()
        if counts[origin].any() or origin in (FIRST, FOLLOWS)
    ]
    show_bars(list(names), series, HEIGHT - 48)
    st.caption(
        "Each mistake was replaced by the right action and the rest decoded again. Errors that the model "
        "then no longer makes follow from earlier ones; the diagram puts their labels in brackets."
    )
    match place.picked():
        case [layer, origin] if layer in names and origin in ORIGINS:
            chosen = errors[(errors.layer == names[layer]) & (errors.origin == origin)]
            return Hits(ORIGINS[origin][2], chosen, origins=errors)
    return Hits(ORIGINS[FIRST][2], errors[errors.origin == FIRST], origins=errors)


def _job(analysis: Analysis) -> Job[pd.DataFrame]:
    def work(job: Job[pd.DataFrame]) -> pd.DataFrame:
        done = []
        for part in origin_parts(analysis, job.report):
            done.append(part)
            job.report(job.progress, lambda: pd.concat(done))
        return pd.concat(done)

    return Job(work)
