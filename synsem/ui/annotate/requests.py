"""Carrying out what the editor asks for: an edit, or a move to another place."""

import logging
from dataclasses import replace
from typing import Any

import streamlit as st

from synsem.annotation.database import StorageError
from synsem.annotation.queue import FILTERS, Queue
from synsem.annotation.session import Seen
from synsem.errors import InputError
from synsem.ui.annotate import resources
from synsem.ui.annotate.place import Place
from synsem.ui.annotate.resources import Helpers
from synsem.ui.text import message
from synsem.ui.workspace import workspace

Data = dict[str, Any]


def carry_out(request: Data, here: Place, helpers: Helpers) -> tuple[Place, Data]:
    """Where the annotator is afterwards, and the answer."""
    try:
        if "seen" in request:
            return _edit(request, here)
        there = _move(request, here, helpers)
        shows_the_other = request["kind"] == "go" and request["number"] == here.number
        if here.draft and there.draft is None and not shows_the_other:
            raise InputError("first choose which version of this sentence stands")
        return there, {}
    except StorageError as error:
        return here, {"retry": True, "failure": message(error)}
    except InputError as error:
        return here, {"refusal": error.cause}
    except Exception:  # unanswered, it would be sent for ever, and hold up the edits behind it
        logging.getLogger(__name__).exception("could not carry out %s", request.get("kind"))
        return here, {"refusal": "synsem went wrong, and the server's log says where"}


def _edit(request: Data, here: Place) -> tuple[Place, Data]:
    """An edit names its own corpus, annotator and sentence, whatever the page has moved on to."""
    desk = workspace().desk(str(request["corpus"]), str(request["annotator"]))
    helpers = resources.helpers(desk)
    seen = Seen(*map(int, request["seen"]))
    if helpers.is_loading and helpers.session.needs_model(seen, request["kind"]):
        return here, {"retry": True}
    entry, part, released = helpers.session.apply(seen, request, str(request["id"]))
    answer = {"revision": entry.revision, "released": released, "conflict": not entry.is_current}
    if desk != here.queue.desk:
        if entry.is_current:
            return here, answer
        here = Place(Queue(desk), entry.number)  # a conflict has to be seen
    here = replace(here, number=entry.number, part=part, draft=None if entry.is_current else entry.revision)
    return _step(here, forwards=True) if request["kind"] == "accept" and entry.is_current else here, answer


def _move(request: Data, here: Place, helpers: Helpers) -> Place:
    queue, assistant = here.queue, helpers.session.editor.assistant
    match request:
        case {"kind": "next" | "previous"}:
            return _step(here, forwards=request["kind"] == "next")
        case {"kind": "go", "number": int(number)} if 1 <= number <= queue.desk.size():
            return replace(here, number=queue.desk.holder(number), part=0, draft=None)
        case {"kind": "queue", "show": str(show), "search": str(search), "leastSure": bool(least_sure)}:
            queue = Queue(queue.desk, show if show in FILTERS else "all", search.strip(), least_sure)
            if least_sure and not here.queue.least_sure_first and not queue.unscored(helpers.model):
                return _first(replace(here, queue=queue))
            return replace(here, queue=queue)
        case {"kind": "first"}:
            return _first(here)
        case {"kind": "view", "actions": bool(actions), "step": int(step)}:
            st.session_state["annotate-step"] = step
            return replace(here, shows_actions=actions)
        case {"kind": "settings", "redecodes": bool(redecodes)}:
            queue.desk.set(redecodes=redecodes)
        case {"kind": "poll"} if assistant and queue.least_sure_first and queue.unscored(helpers.model):
            queue.score_some(assistant, helpers.model)
    return here


def _first(here: Place) -> Place:
    rows = here.queue.after(0)
    return replace(here, number=rows[0].number, part=0, draft=None) if rows else here


def _step(here: Place, forwards: bool) -> Place:
    """To the next part of a split sentence, or else along the queue. At its end, stay."""
    queue, part = here.queue, here.part + (1 if forwards else -1)
    if 0 <= part < len(queue.desk.open(here.number, here.draft).parts):
        return replace(here, part=part)
    rows = queue.after(here.number) if forwards else queue.before(here.number)
    if not rows:
        return here
    last_part = max(len(queue.desk.open(rows[0].number).parts) - 1, 0)
    return replace(here, number=rows[0].number, part=0 if forwards else last_part, draft=None)
