"""A derivation as plain data, for the stepper in web/stepper.js to show.

The stacks are persistent, so the frames list each cell and item once and a step only names its three tops:
their size grows with the number of steps, not with its square.
"""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from synsem.drawing.arcs import DrawnArc
from synsem.drawing.narration import narrate
from synsem.drawing.svg import diagram
from synsem.drawing.table import stack_names
from synsem.drawing.text import is_right_to_left
from synsem.sentence import BLANK, Predicate, Sentence
from synsem.transitions import Fragment, State, Trace, Transition
from synsem.transitions.lifting import is_lifted, plain

Frames = dict[str, Any]


def frames(
    trace: Trace,
    *,
    extra_arcs: Sequence[DrawnArc] = (),
    arc_classes: Mapping[tuple[str, int, int], Iterable[str]] | None = None,
) -> Frames:
    """The diagram, and the stacks and narration of each step. The trace need not be finished.

    `extra_arcs` are drawn at every step; `arc_classes` styles the trace's own by (layer, head, dependent).
    """
    arcs = [
        arc._replace(classes=(*arc.classes, *(arc_classes or {}).get(arc[:3], ())))
        for arc in built_arcs(trace)
    ]
    stacks = stack_names(trace.system)
    heap = _Heap()
    return {
        "svg": diagram(sentence_at(trace, len(trace.actions)), [*arcs, *extra_arcs], root=True),
        "words": ["root", *trace.sentence.forms],
        "rightToLeft": is_right_to_left(trace.sentence.forms),
        "stacks": stacks,
        "senseSteps": {word: step for step, word, _ in _senses(trace)},
        "steps": [
            {
                "action": str(state.action or ""),
                "says": narrate(state),
                "phase": "finished" if state.is_final else state.phase,
                "tops": [heap.add_stack(state, name) for name in stacks],
            }
            for state in trace.states
        ],
        "cells": heap.cells,
        "items": heap.items,
    }


def sentence_at(trace: Trace, step: int) -> Sentence:
    """The words, and the predicates with the senses that they have after `step` actions."""
    senses = {word: sense for chosen_at, word, sense in _senses(trace) if chosen_at <= step}
    marked = trace.sentence.senses if trace.system.has_roles else {}
    return trace.sentence.with_predicates(tuple(Predicate(word, senses.get(word, BLANK)) for word in marked))


def _senses(trace: Trace) -> list[tuple[int, int, str]]:
    """The step, the word and the sense of each M-PRED."""
    pairs = zip(trace.states, trace.actions)
    return [
        (s.step + 1, s.front, action.label) for s, action in pairs if action.transition == Transition.M_PRED
    ]


def built_arcs(trace: Trace) -> list[DrawnArc]:
    """The arcs that the actions make, each with its `step`. A lifted arc lasts `until` it is restored."""
    arcs = []
    last = len(trace.actions)
    for state, action, _ in trace.steps:
        if (arc := state.arc(action)) is None:
            continue
        drawn = DrawnArc(
            "role" if action.transition.is_semantic else "syntax", *arc, data={"step": state.step + 1}
        )
        if drawn.layer == "syntax" and is_lifted(arc.label):
            drawn = drawn._replace(classes=("lifted",))
            if trace.states[-1].is_final:
                head = trace.result.heads[arc.dependent - 1] or 0
                arcs.append(
                    DrawnArc("syntax", head, arc.dependent, plain(arc.label), ("restored",), {"step": last})
                )
                drawn = drawn._replace(data={"step": state.step + 1, "until": last})
        arcs.append(drawn)
    return arcs


class _Heap:
    """The cells and items that some step can reach, by their numbers in the trace's own heap."""

    def __init__(self) -> None:
        self.cells: dict[int, list[int]] = {}  # [item, the cell below, depth]
        self.items: dict[int, list[Any]] = {}  # [word], or [word, head item, action, label, dependent word]

    def add_stack(self, state: State, name: str) -> int:
        top = number = getattr(state.configuration, name.lower())
        for cell in state.cells(top):
            if number in self.cells:
                break
            self.cells[number] = [cell.item, cell.below, cell.depth]
            self._add_item(Fragment(state.heap, cell.item))
            number = cell.below
        return top

    def _add_item(self, item: Fragment | None) -> None:
        while item is not None and item.number not in self.items:
            record: list[Any] = [item.word]
            if (action := item.made_by) and item.head:
                dependent = item.dependent.word if item.dependent else None
                record += [item.head.number, str(action.transition), action.label, dependent]
            self.items[item.number] = record
            item = item.head
