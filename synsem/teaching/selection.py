"""Which sentences make exercises, and what each one needs."""

from collections.abc import Collection, Iterable, Iterator
from functools import lru_cache

from synsem.errors import InputError
from synsem.sentence import ROOT, Sentence
from synsem.teaching.sets import MAX_WORDS, Exercise
from synsem.transitions import Oracle, System, Transition, derive
from synsem.transitions.lifting import is_lifted

NEEDS = ("a swap", "a self arc", "a lifted arc", "a fetch")
_BY_TRANSITION = {Transition.M_SWAP: "a swap", Transition.M_SELF: "a self arc", Transition.M_FETCH: "a fetch"}


def needs(gold: Sentence, system: System) -> list[str]:
    """Those of NEEDS that the oracle's derivation has."""
    actions = derive(gold, system).actions
    found = {"a lifted arc" if is_lifted(a.label) else _BY_TRANSITION.get(a.transition) for a in actions}
    return [need for need in NEEDS if need in found]


@lru_cache(maxsize=4096)
def why_unsuitable(exercise: Exercise, system: System) -> str | None:
    """An exercise needs an answer that the transitions can build, and exact costs to judge each move by."""
    gold = exercise.sentence()
    if system.has_syntax:
        if not gold.has_syntax:
            return "it has no tree"
        for problem in gold.tree_problems():
            return problem.cause
        if gold.heads.count(ROOT) > 1:
            return "several words attach to root"
    if system.has_roles and not gold.roles:
        return "it has no roles"
    oracle = Oracle(gold, system)
    derivation = oracle.derive()
    if derivation.lost_dependencies:
        return "lifting cannot restore its tree"
    if len({role[:2] for role in gold.roles}) < len(gold.roles) and system.has_roles:
        return "one pair of words has two roles"
    if derivation.lost_roles:
        return "its roles cannot be derived without M-FETCH"
    for state in oracle.trace().states[:-1]:
        oracle.costs.allowed(state)
    return None if derivation.exact and oracle.costs.exact else "its costs could only be estimated"


def find(
    sentences: Iterable[tuple[int, Sentence]],
    system: System,
    wanted: Collection[str] = (),
    lengths: tuple[int, int] = (1, MAX_WORDS),
) -> Iterator[tuple[int, Exercise]]:
    """Those of the numbered sentences that qualify, and have all the `wanted` needs."""
    for number, sentence in sentences:
        try:
            is_wanted = lengths[0] <= len(sentence) <= lengths[1] and _has_needs(sentence, system, wanted)
            exercise = Exercise.of(sentence) if is_wanted else None
        except InputError:
            continue
        if exercise and not why_unsuitable(exercise, system):
            yield number, exercise


def _has_needs(sentence: Sentence, system: System, wanted: Collection[str]) -> bool:
    if system.has_roles and not sentence.predicates:
        return False
    return not wanted or set(wanted) <= set(needs(sentence, system))
