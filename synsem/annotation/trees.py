"""Trees under pins. The transitions cannot build crossing arcs, so those are lifted and then put back."""

from collections import defaultdict
from collections.abc import Collection, Iterator, Sequence

from synsem.sentence import BLANK, ROOT, Sentence
from synsem.transitions import ANY, Goal
from synsem.transitions.lifting import is_lifted, lift, non_projective


def crossing_words(sentence: Sentence) -> set[int]:
    """The words whose arcs are not projective; none unless the sentence has a tree."""
    return set() if sentence.tree_problems() else set(non_projective([h or ROOT for h in sentence.heads]))


def lifted_goals(goals: list[Goal], parse: Sentence, crossing: Collection[int]) -> list[Goal]:
    """The goals, with those of the `crossing` words lifted to where they fit into this parse."""
    tree = tree_with(parse.heads, goals, single_root=False) if crossing else None
    if tree is None:
        return goals
    heads, labels = lift(tree, parse.labels)

    def lifted(goal: Goal) -> Goal:
        word = goal.dependent
        if goal.kind != "dependency" or word not in crossing or not is_lifted(labels[word - 1]):
            return goal
        label = labels[word - 1] if goal.label and parse.labels[word - 1] != BLANK else ANY
        return goal._replace(head=heads[word - 1], label=label) if goal.present else goal

    moved = list(map(lifted, goals))
    wanted = {new[:3] for old, new in zip(goals, moved) if new != old}
    # The head that a word is lifted to is often the very one that a person took away from it.
    return [goal for goal in moved if goal.present or goal[:3] not in wanted]


def tree_with(preferred: Sequence[int | None], goals: Sequence[Goal], single_root: bool) -> list[int] | None:
    """A tree that holds the goals and, where it can, the preferred heads. None if there is no such tree."""
    arcs = [goal for goal in goals if goal.kind == "dependency"]
    required = {goal.dependent: goal.head for goal in arcs if goal.present}
    forbidden = {(goal.head, goal.dependent) for goal in arcs if not goal.present and goal.label == ANY}
    wishes = {word: required.get(word, head) for word, head in enumerate(preferred, 1)}
    if not single_root:
        return _grow(wishes, required, forbidden)
    roots = [word for word in wishes if required.get(word, ROOT) == ROOT and (ROOT, word) not in forbidden]
    for root in sorted(roots, key=lambda word: (word not in required, wishes[word] != ROOT)):
        others = {(ROOT, word) for word in wishes if word != root}
        if tree := _grow(wishes | {root: ROOT}, required, forbidden | others):
            return tree
    return None


def _grow(
    wishes: dict[int, int | None], required: dict[int, int], forbidden: set[tuple[int, int]]
) -> list[int] | None:
    """Grow the tree from the root. Whichever allowed arc is taken, all that was reachable stays so."""
    wishing = defaultdict(list)
    for word, wish in wishes.items():
        if wish is not None and (wish, word) not in forbidden:
            wishing[wish].append(word)
    heads: dict[int, int] = {}

    def other_arcs() -> Iterator[tuple[int, int]]:
        free = [word for word in wishes if word not in heads and word not in required]
        # Words that others wait for go first: they are the tops of phrases, or lie on a cycle.
        for word in sorted(free, key=lambda word: (wishes[word] is not None, not wishing[word])):
            near = sorted(heads, key=lambda head: abs(head - word))
            yield from ((head, word) for head in [*near, ROOT] if (head, word) not in forbidden)

    pending = [(ROOT, word) for word in wishing[ROOT]]
    while len(heads) < len(wishes):
        arc = pending.pop() if pending else next(other_arcs(), None)
        if arc is None:
            return None
        head, word = arc
        if word not in heads:
            heads[word] = head
            pending += [(word, dependent) for dependent in wishing[word]]
    return [heads[word] for word in wishes]
