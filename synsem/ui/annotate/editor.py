"""The editor component. The browser sends one request at a time, and sends it again until it is answered."""

import json
import time
from contextlib import suppress
from dataclasses import replace
from functools import lru_cache
from pathlib import Path

import streamlit as st

from synsem.annotation import Assistant, Draft
from synsem.annotation.desk import Desk, Version
from synsem.annotation.draft import facts
from synsem.annotation.entries import Entry
from synsem.annotation.queue import FILTERS, UNSCORED, Queue
from synsem.annotation.rolesets import Rolesets
from synsem.annotation.session import Seen
from synsem.drawing import assets
from synsem.drawing.text import shortened
from synsem.errors import InputError
from synsem.formats import Broken
from synsem.transitions import Trace
from synsem.ui import components
from synsem.ui.annotate import resources
from synsem.ui.annotate.picture import picture, stepper_frames
from synsem.ui.annotate.place import Place
from synsem.ui.annotate.requests import Data, carry_out
from synsem.ui.annotate.resources import Helpers
from synsem.ui.text import message

KEY = "annotate-editor"
ROWS_BEFORE, ROWS_AFTER = 10, 40  # of the queue
LONGEST_SCORED = 200  # words; a longer sentence's labels are ranked by frequency alone
WEB = Path(__file__).with_name("web")
SOURCES = {
    kind: "\n".join([shared, *(path.read_text("utf-8") for path in sorted(WEB.glob(f"*.{kind}")))])
    for kind, shared in (("js", assets.stepper_script()), ("css", assets.stepper_style()))
}


def show_editor(desk: Desk) -> None:
    _editor(desk, page_run=time.time())


@st.fragment
def _editor(desk: Desk, page_run: float) -> None:
    state = st.session_state
    request = (state.get(KEY) or {}).get("request") or {}
    answer: Data = state.get("annotate-answer", {})
    data: Data = {"pageRun": page_run}
    try:
        # Importing torch slows the whole server, so it waits until the first sentence is on the screen.
        helpers, here = resources.helpers(desk, may_start_loading=bool(request)), Place.from_url(desk)
        if request and (request["id"], request["attempt"]) != (answer.get("id"), answer.get("attempt")):
            if request["id"] != answer.get("id") or answer.get("retry"):
                here, answer = carry_out(request, here, helpers)
                here.to_url()  # first, so that a run that is cut short records no move that it did not make
            answer = state["annotate-answer"] = answer | {"id": request["id"], "attempt": request["attempt"]}
            if here.queue.desk != desk:
                st.rerun()
            helpers = resources.helpers(desk) if request["kind"] == "settings" else helpers
        data["view"] = _view(here, helpers)
    except InputError as error:  # the editor stays as it is, with its unsaved edits
        data["failure"] = message(error)
    components.mount(
        "synsem_editor",
        SOURCES,
        json.dumps(data | {"answer": answer}),
        key=KEY,
        on_request_change=lambda: None,
    )


def _view(here: Place, helpers: Helpers) -> Data:
    session, desk = helpers.session, here.queue.desk
    entry = session.open(here.number)
    if here.draft:
        with suppress(InputError):  # the URL may name a revision of some other sentence
            entry = session.open(here.number, here.draft)
    part = max(min(here.part, len(entry.parts) - 1), 0)
    here = replace(here, part=part, draft=None if entry.is_current else entry.revision)
    here.to_url()
    view: Data = {
        "address": here.parameters(),
        "corpus": desk.name,
        "annotator": desk.annotator,
        "layers": sorted(desk.scheme.layers),
        "number": entry.number,
        "part": part,
        "parts": len(entry.parts),
        "total": desk.size(),
        "conflict": not entry.is_current,
        "canUndo": entry.undo is not None,
        "canRedo": entry.redo is not None,
        "redecodes": session.editor.redecodes,
        "hasModel": session.editor.assistant is not None,
        "loading": helpers.is_loading,
        "remark": helpers.remark,
        "showsActions": here.shows_actions,
        "queue": _queue(here, helpers),
    }
    if isinstance(broken := entry.imported[0], Broken):
        return view | {"broken": {"error": str(broken.error), "text": shortened(broken.text, 20_000)}}
    return view | _sentence(entry, here, helpers)


def _sentence(entry: Entry, here: Place, helpers: Helpers) -> Data:
    session, draft = helpers.session, entry.parts[here.part]
    assistant = session.editor.assistant
    trusted = assistant if session.suggests else None
    is_scored = trusted and not session.starts_blank and len(draft.sentence) <= LONGEST_SCORED
    trace = _trace(assistant, draft) if assistant and (is_scored or here.shows_actions) else None

    view: Data = {"seen": Seen.of(entry, here.part)}
    rolesets, loading = Rolesets(), resources.rolesets()
    if loading and not loading.done():
        view["loading"] = True
    elif loading:
        with suppress(InputError):  # the settings say what is wrong with them
            rolesets = loading.result()
    inventory = resources.inventory(session.desk)
    view |= picture(draft, trace if is_scored else None, trusted, rolesets, inventory["senses"])
    known = {"labels": trusted.parser.labels, "roles": trusted.parser.roles} if trusted else {}
    view["inventory"] = {
        name: list(dict.fromkeys([*cells, *known.get(name, ())]))
        for name, cells in inventory.items()
        if name != "senses"
    }
    if trace and here.shows_actions:
        view["frames"] = stepper_frames(trace, st.session_state.get("annotate-step", 0))
        view["underived"] = len(set(facts(draft.sentence)) - set(facts(trace.result)))
    return view


def _queue(here: Place, helpers: Helpers) -> Data:
    queue = here.queue
    rows = [
        *reversed(queue.before(here.number, ROWS_BEFORE)),
        *queue.after(here.number, ROWS_AFTER, itself=True),
    ]
    return {
        "show": queue.show,
        "filters": list(FILTERS),
        "search": queue.search,
        "leastSure": queue.least_sure_first,
        "unscored": queue.unscored(helpers.model) if queue.least_sure_first else 0,
        "progress": _progress(queue.desk, queue.desk.version()),
        "rows": [
            row._asdict() | {"text": shortened(row.text, 120), "isScored": row.confidence != UNSCORED}
            for row in rows
        ],
    }


@lru_cache(maxsize=8)
def _progress(desk: Desk, version: Version) -> dict[str, int]:
    return Queue(desk).progress()


@lru_cache(maxsize=8)
def _trace(assistant: Assistant, draft: Draft) -> Trace | None:
    with suppress(InputError):  # a sentence that the model cannot read can still be edited by hand
        return assistant.trace(draft)
    return None
