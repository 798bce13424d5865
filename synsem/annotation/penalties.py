"""What the search knows beyond the model's scores. A penalty of p makes a parse e^p times less likely."""

from collections.abc import Collection, Sequence

from synsem.annotation import trees
from synsem.annotation.draft import Draft, facts
from synsem.sentence import BLANK, ROOT, Sentence
from synsem.transitions import Action, Goal, State
from synsem.transitions.actions import ROLE_TRANSITIONS
from synsem.transitions.goals import Slot, Weights, slot_of
from synsem.transitions.role_costs import RoleCosts
from synsem.transitions.tree_costs import TreeEstimate

CHECKED = 6.0  # for changing what the person has read and let pass
IMPORTED = 4.0  # for siding with the model against the file, which no correction has asked for
SHOWN = 0.4  # for changing anything else on the screen, so that near ties do not flicker
BURIED = 2.0  # for a role on a word inside another word's phrase
LATEST = 3  # pins that show whether the person is going in order


class Penalties:
    """Most people read the tree from left to right, and then each predicate's sense and roles. If their
    latest pins came in that order, whatever comes before the newest has most likely been checked."""

    def __init__(
        self,
        shown: Sentence,
        crossing: Collection[int],
        pins: Sequence[Goal],
        disputed: Collection[Slot] = (),
    ) -> None:
        self.heads, self.disputed = shown.heads, disputed
        places = [_reading_order(pin[:3]) for pin in pins[-LATEST:]]
        self.reached = places[-1] if places and places == sorted(places) else ()
        self.facts = trees.lifted_goals(
            [fact for fact in facts(shown) if fact.label != BLANK], shown, crossing
        )
        self.tree = TreeEstimate(Weights([fact for fact in self.facts if fact.kind == "dependency"]))
        roles = Weights([fact for fact in self.facts if fact.kind != "dependency"])
        self.roles = RoleCosts(roles, shown.senses, closed=False)

    def __call__(self, state: State, action: Action) -> float:
        layer = self.roles if state.configuration.semantic_phase else self.tree
        lost = layer.spent(state, action)
        penalty = sum(self._of_change(fact[:3]) for fact in layer.weights.named(lost)) if lost else 0.0
        if action.transition in ROLE_TRANSITIONS and (slot := slot_of(state, action)):
            penalty += self._of_change(slot) * self.roles.is_extra(slot) + BURIED * self._is_buried(*slot[1:])
        return penalty

    def checked_roles(self) -> list[Goal]:
        """These are put back if the search drops them: the transitions cannot derive every set of roles."""
        return [fact for fact in self.facts if fact.kind == "role" and self._is_checked(fact[:3])]

    def _is_checked(self, slot: Slot) -> bool:
        return _reading_order(slot) < self.reached

    def _of_change(self, slot: Slot) -> float:
        return CHECKED if self._is_checked(slot) else IMPORTED if slot in self.disputed else SHOWN

    def _is_buried(self, predicate: int, word: int) -> bool:
        """An argument nearly always depends on its predicate or on a word above it."""
        above: set[int | None] = {None, ROOT}
        while predicate not in above:  # the tree on the screen may have a cycle
            above.add(predicate)
            predicate = self.heads[predicate - 1] or ROOT
        return word not in above and self.heads[word - 1] not in above


def disputed_slots(draft: Draft, own: Sentence) -> set[Slot]:
    """Where the draft still has what was imported, and the model's `own` parse has something else."""
    imported, shown, models = (set(facts(each)) for each in (draft.given, draft.sentence, own))
    kept = {fact for fact in imported & shown if fact.label != BLANK}
    # A predicate that came with a sense also came with all its roles.
    annotated = {fact.head for fact in kept if fact.kind == "sense"}
    left_out = {fact for fact in models - imported - shown if fact.kind == "role" and fact.head in annotated}
    return {fact[:3] for fact in (kept - models) | left_out}


def _reading_order(slot: Slot) -> tuple[int, ...]:
    kind, head, word = slot
    return (0, word) if kind == "dependency" else (1, head, kind == "role")
