"""Where an annotator is. The work is in the workspace and the place in the URL, so a reload loses neither."""

from dataclasses import dataclass
from typing import Self

import streamlit as st

from synsem.annotation.desk import Desk
from synsem.annotation.queue import FILTERS, Queue
from synsem.annotation.workspace import DEFAULT_ANNOTATOR
from synsem.ui import url
from synsem.ui.workspace import workspace

LEAST_SURE = "least-sure"


def current_desk(corpora: list[str]) -> Desk:
    """The URL's corpus and annotator, or else those of the last edit."""
    corpus, annotator = st.query_params.get("corpus"), st.query_params.get("annotator")
    if corpus not in corpora:
        corpus, last_annotator = workspace().latest() or (corpora[-1], None)
        annotator = annotator or last_annotator
        url.update(sentence=None, part=None, draft=None)
    return workspace().desk(corpus, annotator or DEFAULT_ANNOTATOR)


def open_corpus(corpus: str | None, annotator: str | None = None, sentence: int | None = None) -> None:
    cleared = dict.fromkeys(["part", "draft", "show", "search", "order"])
    url.update(corpus=corpus, annotator=annotator, sentence=sentence, **cleared)


@dataclass(frozen=True)
class Place:
    queue: Queue
    number: int
    part: int = 0
    draft: int | None = None  # this tab's own revision, while it is in conflict with another's
    shows_actions: bool = False

    @classmethod
    def from_url(cls, desk: Desk) -> Self:
        get = st.query_params.get
        show = get("show", "all")
        queue = Queue(desk, show if show in FILTERS else "all", get("search", ""), get("order") == LEAST_SURE)
        number = min(url.number("sentence", 0), desk.size()) or _resume(queue)
        draft = url.number("draft", 0) or None
        part = max(url.number("part", 1) - 1, 0)
        return cls(queue, number if draft else desk.holder(number), part, draft, get("view") == "actions")

    def parameters(self) -> dict[str, object]:
        queue = self.queue
        return {
            "corpus": queue.desk.name,
            "annotator": queue.desk.annotator if queue.desk.annotator != DEFAULT_ANNOTATOR else None,
            "sentence": self.number,
            "part": self.part + 1 if self.part else None,
            "draft": self.draft,
            "show": queue.show if queue.show != "all" else None,
            "search": queue.search or None,
            "order": LEAST_SURE if queue.least_sure_first else None,
            "view": "actions" if self.shows_actions else None,
        }

    def to_url(self) -> None:
        url.update(**self.parameters())


def _resume(queue: Queue) -> int:
    """The sentence that was last worked on or, if that is done, the next that is not."""
    last = queue.desk.last_edited() or 0
    to_do = Queue(queue.desk, "to do", queue.search, queue.least_sure_first).after(last, itself=True)
    return to_do[0].number if to_do else last or 1
