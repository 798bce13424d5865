"""A draft as plain data for web/editor.js: its diagram, and what each picker offers."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any, NamedTuple

from synsem.annotation import Assistant, Draft, pins
from synsem.annotation.editor import editable_columns
from synsem.annotation.rolesets import Rolesets
from synsem.drawing import DrawnArc, choices_at, diagram, frames
from synsem.drawing.choices import rounded
from synsem.drawing.frames import Frames
from synsem.sentence import ROOT
from synsem.transitions import Goal, Trace
from synsem.transitions.goals import slot_of
from synsem.transitions.lifting import plain

DOUBTFUL = 0.7  # an arc whose action was less likely than this is marked
MOST_RANKED = 8
STEPS_NEAR = 200  # on each side, whose choices are sent
ORIGINS = {"imported": "imported", "model": "from the model", "person": "pinned by you"}


class Opinion(NamedTuple):
    """What the model thought where it built an arc or chose a sense."""

    probability: float = 1.0
    labels: Sequence[tuple[str, float | None]] = ()  # likeliest first


def picture(
    draft: Draft, trace: Trace | None, assistant: Assistant | None, rolesets: Rolesets, senses: Sequence[str]
) -> dict[str, Any]:
    sentence, origins = draft.sentence, draft.origins()
    opinions = _opinions(trace) if trace else {}
    problems = draft.problems()

    def opinion(fact: Goal) -> Opinion:
        return opinions.get(_key(*fact[:3]), Opinion())

    classes: dict[int, list[str]] = defaultdict(list)
    for word in {word for problem in problems for word in problem.words}:
        classes[word].append("wrong")
    for word in draft.locked_words:
        classes[word].append("locked")
    arcs = []
    for fact, origin in origins.items():
        style = [f"from-{origin}", *["pinned"] * (origin == "person")]
        style += ["doubtful"] * (origin == "model" and opinion(fact).probability < DOUBTFUL)
        if fact.kind == "sense":
            classes[fact.head] += [f"sense-{name}" for name in style]
        else:
            title = f"{fact.describe(sentence)}, {ORIGINS[origin]}"
            layer: Any = "syntax" if fact.kind == "dependency" else "role"
            arcs.append(DrawnArc(layer, *fact.arc, tuple(style), {"origin": origin}, title))

    by_lemma = defaultdict(list)
    for sense in senses:
        by_lemma[sense.rpartition(".")[0].lower()].append(sense)
    columns = editable_columns(sentence)
    words: list[dict[str, Any]] = []
    for place, form in enumerate(sentence.forms):
        lemma = sentence.lemma_or_form(place + 1)
        words.append({name: getattr(sentence, name)[place] for name in columns})
        if "roles" in draft.scheme.layers:
            known = assistant.parser.senses(lemma) if assistant else []
            framed = [roleset.sense for roleset in rolesets.of(lemma, form)]
            if framed and assistant and not assistant.parser.knows_predicate(lemma):
                known = []  # only its fallback
            words[-1]["senses"] = list(dict.fromkeys([*known, *by_lemma[lemma.lower()], *framed]))
    offered = {*sentence.senses.values(), *(sense for word in words for sense in word.get("senses", ()))}
    return {
        "svg": diagram(sentence, arcs, word_classes=classes, tags=True, root="syntax" in draft.scheme.layers),
        "text": sentence.text,
        "id": sentence.sent_id,
        "status": draft.status,
        "note": draft.note,
        "words": words,
        "facts": [
            {**fact._asdict(), "origin": origin, "likely": opinion(fact).labels}
            for fact, origin in origins.items()
        ],
        "rolesets": {
            sense: rolesets.by_sense[sense]._asdict() for sense in offered & rolesets.by_sense.keys()
        },
        "pins": [{"pin": pin, "text": pins.describe(pin, sentence)} for pin in reversed(draft.pins)],
        "lockedLayers": sorted(draft.locked_layers),
        "lockedWords": sorted(draft.locked_words),
        "problems": [problem.cause for problem in problems],
    }


def stepper_frames(trace: Trace, step: int) -> Frames:
    near = [each for each in trace.steps if abs(each.state.step - step) <= STEPS_NEAR]
    choices = {s.step: choices_at(s, scores=scores, offered=[action]) for s, action, scores in near}
    return frames(trace) | {"choices": choices}


def _opinions(trace: Trace) -> dict[tuple[str, int, int], Opinion]:
    opinions = {}
    for step, (state, action) in enumerate(zip(trace.states, trace.actions)):
        if trace.scores and (slot := slot_of(state, action)):
            scores = trace.scores[step]
            labels: Counter[Any] = Counter()
            for other, probability in scores.items():
                if other.transition == action.transition:
                    labels[plain(other.label)] += probability  # type: ignore[assignment]
            total = labels.total() or 1
            ranked = [(label, rounded(share / total)) for label, share in labels.most_common(MOST_RANKED)]
            opinions[_key(*slot)] = Opinion(scores.get(action, 0.0), ranked)
    return opinions


def _key(kind: str, head: int, dependent: int) -> tuple[str, int, int]:
    """Of a dependency's head, only whether it is the root: the transitions may have built the arc lifted."""
    return kind, head == ROOT if kind == "dependency" else head, dependent
