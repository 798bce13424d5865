"""One sentence as an annotator has it: the parse so far, and what holds it against the model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from typing import Any, Literal, NamedTuple, Self

from synsem import formats
from synsem.annotation.enhanced import connected
from synsem.errors import InputError
from synsem.sentence import BLANK, ROOT, Predicate, Problem, Sentence
from synsem.transitions import Action, Goal

SYNTAX, ROLES = "syntax", "roles"
LAYERS = {"syntax": frozenset([SYNTAX]), "roles": frozenset([ROLES]), "both": frozenset([SYNTAX, ROLES])}
NEW, IN_PROGRESS, ACCEPTED, FLAGGED, BROKEN = "new", "in progress", "accepted", "flagged", "broken"
STATUSES = (NEW, IN_PROGRESS, ACCEPTED, FLAGGED, BROKEN)

Origin = Literal["imported", "model", "person"]


class Scheme(NamedTuple):
    """What is annotated in a corpus."""

    layers: frozenset[str] = LAYERS["both"]
    single_root: bool = True


@dataclass(frozen=True)
class Draft:
    # The imported arcs on the person's words. The model reads this and never its own predicted tags, so
    # showing a suggestion does not change the scores behind it.
    given: Sentence
    sentence: Sentence
    scheme: Scheme
    pins: tuple[Goal, ...] = ()  # oldest first; a sense with no label says that its word is a predicate
    locked_layers: frozenset[str] = frozenset()
    locked_words: frozenset[int] = frozenset()
    actions: tuple[Action, ...] = ()  # up to the last action that a person chose
    status: str = NEW
    note: str = ""

    @classmethod
    def of(cls, sentence: Sentence, scheme: Scheme, *, gold: bool = False) -> Self:
        return cls(sentence, sentence, scheme, locked_layers=layers_of(sentence) if gold else frozenset())

    def with_tree(self, heads: Sequence[int | None], labels: Sequence[str]) -> Self:
        # DEPS is worked out from the import, so an arc that is changed back gets its subtype back.
        tree = self.given.with_arcs(tuple(heads), tuple(labels))
        tree = tree if tree == self.given else connected(tree)
        arcs = {name: getattr(tree, name) for name in ("heads", "labels", "deps", "empty_nodes")}
        return replace(self, sentence=replace(self.sentence, **arcs))

    def with_predicates(self, predicates: Iterable[Predicate]) -> Self:
        imported = {predicate.word: predicate for predicate in self.given.predicates or ()}
        marked = (_with_marks(predicate, imported.get(predicate.word)) for predicate in predicates)
        ordered = tuple(sorted(marked, key=lambda predicate: predicate.word))
        return replace(self, sentence=replace(self.sentence, predicates=ordered))

    def with_parse_of(self, parse: Sentence) -> Self:
        """The draft with the arcs of `parse`, in the layers that are annotated."""
        draft = self
        if SYNTAX in self.scheme.layers and parse.has_syntax:
            draft = draft.with_tree(parse.heads, parse.labels)
        if ROLES in self.scheme.layers and parse.predicates is not None:
            draft = draft.with_predicates(parse.predicates)
        return draft

    def is_locked(self, layer: str, word: int) -> bool:
        """A word's lock covers its head and, if it is a predicate, its sense and roles."""
        return layer in self.locked_layers or word in self.locked_words or layer not in self.scheme.layers

    def origins(self) -> dict[Goal, Origin]:
        """Where each arc and sense came from."""
        pinned, imported = {pin[:3] for pin in self.pins if pin.present}, set(facts(self.given))
        return {
            fact: "person" if fact[:3] in pinned else "imported" if fact in imported else "model"
            for fact in facts(self.sentence)
        }

    def problems(self) -> list[Problem]:
        """What stands in the way of accepting the sentence."""
        sentence, problems = self.sentence, []

        def add(cause: str, words: Iterable[int]) -> None:
            if words := tuple(words):
                names = ", ".join(f"“{sentence.forms[word - 1]}”" for word in words[:4])
                rest = f" and {len(words) - 4:,} more" if words[4:] else ""
                problems.append(Problem(f"{cause}: {names}{rest}", words))

        if SYNTAX in self.scheme.layers:
            arcs = list(enumerate(zip(sentence.heads, sentence.labels), 1))
            add("No head", [word for word, (head, _) in arcs if head is None])
            for problem in sentence.tree_problems():
                if sentence.heads[problem.words[0] - 1] is not None:
                    add("A cycle", problem.words)
            add("No label", [word for word, (head, label) in arcs if label == BLANK and head is not None])
            if self.scheme.single_root and sentence.heads.count(ROOT) > 1:
                add("Several roots", [word for word, (head, _) in arcs if head == ROOT])
        if ROLES in self.scheme.layers:
            bare = [predicate for predicate in sentence.predicates or () if predicate.sense == BLANK]
            add("Roles without a predicate (choose its sense)", (p.word for p in bare if p.roles))
            add("No sense", (p.word for p in bare if not p.roles))
        return problems

    def accepted(self) -> Self:
        for problem in self.problems():
            raise InputError(f"it cannot be accepted yet. {problem.cause}")
        return replace(self, status=ACCEPTED)

    def as_stored(self) -> dict[str, Any]:
        """Plain data. This is part of the workspace's format: add keys, but never change one."""
        return {
            "given": _as_text(self.given),
            "sentence": _as_text(self.sentence),
            "pins": [list(pin) for pin in self.pins],
            "locked_layers": sorted(self.locked_layers),
            "locked_words": sorted(self.locked_words),
            "actions": list(map(str, self.actions)),
            "status": self.status,
            "note": self.note,
        }

    @classmethod
    def from_stored(cls, stored: dict[str, Any], scheme: Scheme) -> Self:
        return cls(
            formats.from_text(**stored["given"]),
            formats.from_text(**stored["sentence"]),
            scheme,
            tuple(Goal(*pin) for pin in stored["pins"]),
            frozenset(stored["locked_layers"]),
            frozenset(stored["locked_words"]),
            tuple(map(Action.parse, stored["actions"])),
            stored["status"],
            stored["note"],
        )


def facts(sentence: Sentence) -> list[Goal]:
    """The sentence's dependencies, senses and roles, in the form that pins have."""
    return [
        *(Goal("dependency", *arc) for arc in sentence.dependencies),
        *(Goal("sense", word, word, sense) for word, sense in sentence.senses.items()),
        *(Goal("role", *arc) for arc in sentence.roles),
    ]


def layer_of(goal: Goal) -> str:
    return SYNTAX if goal.kind == "dependency" else ROLES


def layers_of(sentence: Sentence) -> frozenset[str]:
    """The layers that the sentence has. Predicates that are only marked, as in a blind file, are none."""
    predicates = sentence.predicates
    has_roles = predicates == () or any(p.roles or p.sense != BLANK for p in predicates or ())
    if sentence.has_syntax:
        return LAYERS["both" if has_roles else SYNTAX]
    return LAYERS[ROLES] if has_roles else frozenset()


def without_layers(sentence: Sentence, layers: frozenset[str]) -> Sentence:
    if SYNTAX in layers and sentence.has_syntax:
        sentence = sentence.with_parse((None,) * len(sentence), (BLANK,) * len(sentence), sentence.predicates)
    return replace(sentence, predicates=None) if ROLES in layers else sentence


def _with_marks(predicate: Predicate, imported: Predicate | None) -> Predicate:
    """V and C-V cells stay with their predicate, except where a new role takes the cell."""
    roles, marks = tuple(sorted(predicate.roles, key=lambda role: role[0])), None
    if imported and imported.marks is not None:
        taken = dict(roles).keys() - dict(imported.roles).keys()
        marks = tuple(mark for mark in imported.marks if mark[0] not in taken)
    return predicate._replace(roles=roles, marks=marks)


def _as_text(sentence: Sentence) -> dict[str, str]:
    return {"format": formats.own_format(sentence), "text": formats.to_text(sentence)}
