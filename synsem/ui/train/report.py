"""One run: where it stands, its scores and curves, and what can be done with it."""

from datetime import datetime
from typing import Any, NamedTuple

import streamlit as st

from synsem.errors import InputError
from synsem.training.background import Plan, Progress, Run, Status
from synsem.ui import models, page, url
from synsem.ui.text import counted, escape
from synsem.ui.train.curves import kept_epoch, show_curves
from synsem.ui.train.using import use_everywhere

LIVE = ("running", "stopping")
STATUS_LOOKS = {
    "running": ("blue", ":material/progress_activity:"),
    "stopping": ("orange", ":material/pause_circle:"),
    "stopped": ("orange", ":material/pause_circle:"),
    "interrupted": ("orange", ":material/warning:"),
    "failed": ("red", ":material/error:"),
    "finished": ("gray", ":material/check_circle:"),
}
CLEARLY_WORSE = 1.0  # points of a held-out score
MANY_CHANGES = 0.1  # of the arcs on other sentences
FEW_HELD_OUT = 30  # sentences


class Result(NamedTuple):
    """The held-out scores to show."""

    title: str
    dev: dict[str, float]
    before: dict[str, float] | None = None  # fine-tuning


def show_run(run: Run, status: Status) -> None:
    with page.row("run-title"):
        st.subheader(escape(run.name), anchor=False, width="content")
        with st.container(horizontal=True, horizontal_alignment="right", gap="xsmall"):
            _buttons(run, status)
    plan = run.plan()
    st.caption(_description(plan))
    st.fragment(_body, run_every=1 if status in LIVE else None)(run, plan, status)


def _buttons(run: Run, status: Status) -> None:
    if status in LIVE:
        st.button("Stop", icon=":material/pause:", on_click=run.stop, disabled=status == "stopping")
        return
    if status != "finished":
        label = "Try again" if status == "failed" else "Resume"
        st.button(label, type="primary", icon=":material/play_arrow:", on_click=run.resume)
    elif name := models.name_of(run.model):
        is_used = name == models.names()[0]
        st.button(
            "In use on every page" if is_used else "Use this model",
            type="primary",
            icon=":material/check:",
            disabled=is_used,
            on_click=use_everywhere,
            args=(name,),
        )
        if st.button("Open in the debugger"):
            place = {"corpus": "english", "follow": "model", "model": name}
            st.switch_page("app.py", query_params=place)
    with st.popover("Delete", icon=":material/delete:", key=f"icon-only-delete-{run.name}"):
        st.write("This deletes the run and its model. Your corpora and annotations stay.")
        if st.button("Delete for good", type="primary"):
            run.delete()
            url.update(run=None, new="tune")
            st.rerun()


def _description(plan: Plan) -> str:
    sentences = f"{counted(plan.sentences, 'sentence')} of **{escape(plan.source)}**"
    if plan.start:
        what = f"Fine-tunes **{escape(plan.start)}** on {sentences}"
    else:
        settings = (f"{plan.options[key]} {key}" for key in ("preset", "variant", "transitions"))
        what = f"Trains on {sentences} ({', '.join(settings)})"
    return f"{what}. Started {datetime.fromtimestamp(plan.created):%d %b %Y, %H:%M}."


def _body(run: Run, plan: Plan, status: Status) -> None:
    try:
        progress = run.progress()
    except InputError:
        if status in LIVE:
            st.rerun()
        raise
    _standing(run, plan, progress, status)
    if result := _result(plan, progress):
        _scores(plan, result)
    if progress.epochs or progress.losses:
        if progress.together:
            st.caption("The curves are those of the last member alone.")
        show_curves(progress, plan.options.get("epochs") or progress.batches.get("epochs", 1))
    if progress.changes:
        st.write(_changes(progress.changes))
    if progress.notes:
        st.caption(" ".join(map(escape, progress.notes)))


def _standing(run: Run, plan: Plan, progress: Progress, status: Status) -> None:
    done = progress.epochs[-1]["epoch"] if progress.epochs else 0
    when, place = f"after epoch {done}" if done else "before the end of its first epoch", "the start"
    if progress.member:
        when, place = f"in {_member(progress)}, {when}", "the start of that member"
    unfinished = f"The model is not finished. Resume goes on from {'there' if done else place}."
    if status in LIVE:
        st.progress(*_bar(progress))
    elif status == "failed":
        st.error(f"The run failed: {escape(progress.error)}", icon=":material/error:")
    elif status == "stopped":
        st.warning(f"You stopped this run {when}. {unfinished}", icon=":material/pause_circle:")
    elif status == "interrupted":
        cause = "its process was killed, ran out of memory, or the machine was shut down"
        st.warning(f"This run was cut off {when}: {cause}. {unfinished}", icon=":material/warning:")
    elif not run.model.exists():
        st.warning("The run finished, but its model has since been moved or deleted.")
    elif plan.start and (doubt := _doubt(plan, progress)):
        st.warning(doubt, icon=":material/warning:")


def _member(progress: Progress) -> str:
    return "member {number} of {members}".format(**progress.member)


def _bar(progress: Progress) -> tuple[float, str]:
    batches, share, text = progress.batches, 0.0, "preparing the sentences and the model"
    if batches.get("done"):
        share = (batches["epoch"] - 1 + batches["done"] / batches["total"]) / batches["epochs"]
        text = f"epoch {batches['epoch']} of {batches['epochs']}{_time_left(progress)}"
    if share == 1:
        text = "checking and saving the model"
    if member := progress.member:
        share, text = (member["number"] - 1 + share) / member["members"], f"{_member(progress)}: {text}"
    return share, f"{text.capitalize()}. You can leave this page: the run goes on."


def _time_left(progress: Progress) -> str:
    if progress.seconds_left is None:
        return ""
    minutes = round(progress.seconds_left / 60)
    left = counted(minutes, "minute") if minutes < 120 else counted(round(minutes / 60), "hour")
    whose = " for this member" * bool(progress.member)
    return f", about {left} left{whose}" if minutes else f", under a minute left{whose}"


def _result(plan: Plan, progress: Progress) -> Result | None:
    if progress.together:
        when = ", before and after" if progress.together["before"] else ", as they started" * bool(plan.start)
        return Result(f"The {progress.member['members']} members together{when}", **progress.together)
    if (kept := kept_epoch(progress)) is None:
        return None
    whose = f" ({_member(progress)})" if progress.member else ""
    if not plan.start:
        return Result(f"Best epoch: {kept['epoch']}{whose}", kept["dev"])
    if kept is progress.epochs[0]:
        return Result(f"Before fine-tuning{whose}", kept["dev"])
    return Result(f"Before and after epoch {kept['epoch']}{whose}", kept["dev"], progress.epochs[0]["dev"])


def _doubt(plan: Plan, progress: Progress) -> str | None:
    """Why a fine-tuned model should not be taken on trust."""
    result, changes, start = _result(plan, progress), progress.changes, escape(plan.start)
    if result is None or result.before is None:
        return f"Fine-tuning made the held-out scores clearly worse, so this model is a copy of {start}."
    fall, name = max((result.before[name] - score, name) for name, score in result.dev.items())
    if fall > CLEARLY_WORSE:
        chance = (plan.dev_sentences < FEW_HELD_OUT) * " On so few, that may be chance."
        return f"On the held-out sentences, {name} is {fall:.1f} points below that of {start}.{chance}"
    share = (changes["moved"] + changes["relabelled"]) / max(changes["arcs"], 1)
    if share > MANY_CHANGES and plan.dev_sentences < FEW_HELD_OUT:
        return (
            f"This model differs from {start} in {share:.0%} of its arcs, and too few sentences are held out "
            "to tell whether that is for the better. Look at its parses before you use it."
        )
    return None


def _scores(plan: Plan, result: Result) -> None:
    st.write(f"**{result.title}**, on {counted(plan.dev_sentences, 'held-out sentence')}")
    for column, (name, score) in zip(st.columns(4), result.dev.items()):
        old = result.before[name] if result.before else None
        change = None if old is None else round(score, 1) - round(old, 1)
        column.metric(
            name[0].upper() + name[1:],
            f"{score:.1f}" if old is None else f"{old:.1f} → {score:.1f}",
            None if change is None else f"{change:+.1f}" if change else "no change",
            delta_color="normal" if change else "off",
            delta_arrow="auto" if change else "off",
            border=True,
        )


def _changes(changes: dict[str, Any]) -> str:
    new = ", ".join(f"**{escape(label)}**" for label in changes["new_labels"][:10])
    more = len(changes["new_labels"]) - 10
    arcs = max(changes["arcs"], 1)
    commonest = ", ".join(
        f"{escape(old)} → {escape(label)} ({count:,})" for old, label, count in changes["commonest"]
    )
    return (
        (f"New labels: {new}{f' and {more:,} more' * (more > 0)}. " if new else "")
        + f"On {counted(changes['sentences'], 'sentence')} that it did not learn from, the model now moves "
        + f"{changes['moved'] / arcs:.1%} of the arcs and relabels {changes['relabelled'] / arcs:.1%}"
        + (f", most often {commonest}." if commonest else ".")
    )
