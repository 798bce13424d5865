"""What a parse should hold: a whole gold parse, or just a few arcs that must or must not be there."""

from collections import defaultdict
from collections.abc import Sequence
from typing import Literal, NamedTuple

from synsem.sentence import BLANK, ROOT, Arc, Sentence
from synsem.transitions.actions import Action, System
from synsem.transitions.lifting import Tree, lift
from synsem.transitions.rules import M_PRED
from synsem.transitions.state import State

ANY = ""  # as a goal's label: any label will do

Kind = Literal["dependency", "role", "sense"]
Slot = tuple[Kind, int, int]  # a place for one label: the kind, the head and the dependent


class Goal(NamedTuple):
    """An arc to build or, if not `present`, to avoid. A sense counts as an arc from its word to itself."""

    kind: Kind
    head: int
    dependent: int
    label: str = ANY
    present: bool = True

    @property
    def arc(self) -> Arc:
        return Arc(self.head, self.dependent, self.label)

    def describe(self, sentence: Sentence) -> str:
        head, dependent = ("root", *sentence.forms)[self.head], sentence.forms[self.dependent - 1]
        label = self.label or self.kind
        text = f"{label} of {head}" if self.kind == "sense" else f"{label}({head} → {dependent})"
        return text if self.present else f"no {text}"


def gold_goals(gold: Sentence, system: System, labelled: bool = True) -> list[Goal]:
    """The gold parse as the transitions would build it, in the layers that the system has."""
    goals = []
    if system.has_syntax:
        arcs = enumerate(zip(*lifted_tree(gold)), 1)
        goals += [Goal("dependency", head, word, label) for word, (head, label) in arcs]
    if system.has_roles:
        goals += [Goal("role", *role) for role in gold.roles]
    if not labelled:
        return list(dict.fromkeys(goal._replace(label=ANY) for goal in goals))
    senses = gold.senses if system.has_roles else {}
    return goals + [Goal("sense", word, word, sense) for word, sense in senses.items() if sense != BLANK]


def lifted_tree(gold: Sentence) -> Tree:
    for problem in gold.tree_problems():
        raise gold.error(problem.cause, problem.words[0])
    return lift([head or ROOT for head in gold.heads], gold.labels)


def slot_of(state: State, action: Action) -> Slot | None:
    """Where the action puts its label, if it has one."""
    if action.transition == M_PRED:
        return "sense", state.front, state.front
    if arc := state.arc(action):
        return "role" if action.transition.is_semantic else "dependency", arc.head, arc.dependent
    return None


class Weights:
    """Goals as numbers: each weighs one `unit`, plus a bit of its own below the unit.

    So the heaviest set of goals is a largest one, ties go to the earlier goals, and a total says both how
    many goals it holds and which, with no need to trace a search back.
    """

    def __init__(self, goals: Sequence[Goal]) -> None:
        self.goals, self.unit = goals, 1 << len(goals)
        self.absences = 0  # the weight of the goals that hold while nothing is built
        by_slot: dict[Slot, list[tuple[str, int]]] = defaultdict(list)
        for place, goal in enumerate(goals, 1):
            weight = self.unit + (self.unit >> place)
            by_slot[goal[:3]].append((goal.label, weight if goal.present else -weight))
            self.absences += 0 if goal.present else weight
        self._by_slot = dict(by_slot)
        self.wanted = {goal[:3] for goal in goals if goal.present}
        self.best_label = {slot: self._best_label(slot) for slot in by_slot}
        self.worth = {slot: self._gain(slot, label) for slot, label in self.best_label.items()}

    def gain(self, slot: Slot, label: str) -> int:
        """What filling the slot adds or takes away. No label stands for the best one."""
        return self._gain(slot, label) if label else self.worth.get(slot, 0)

    def count(self, total: int) -> int:
        return total >> len(self.goals)

    def named(self, bits: int) -> tuple[Goal, ...]:
        """The goals whose bits are set, in their order."""
        goals, bits = [], bits % self.unit
        while bits:
            goals.append(self.goals[-bits.bit_length()])
            bits -= 1 << bits.bit_length() - 1
        return tuple(goals)

    def _gain(self, slot: Slot, label: str) -> int:
        return sum(weight for wanted, weight in self._by_slot.get(slot, ()) if wanted in (ANY, label))

    def _best_label(self, slot: Slot) -> str:
        return max([ANY, *(label for label, _ in self._by_slot[slot])], key=lambda it: self._gain(slot, it))
