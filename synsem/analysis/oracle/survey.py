"""The oracle run over a corpus: what each sentence needs and loses, and the totals."""

from collections import Counter
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from typing import NamedTuple

from synsem.errors import InputError
from synsem.formats import Broken
from synsem.sentence import Arc, Sentence
from synsem.transitions import Oracle, System, Transition, TransitionSet, why_no_oracle

BAND = 10  # words in each band of sentence length
LAST_BAND = 5  # holds all the longer sentences too


class Cause(StrEnum):
    CROSSING = "crossing roles"
    SEVERAL_LABELS = "several labels on a pair"
    LIFT = "lift does not come back"
    MALFORMED = "malformed gold"


class Outcome(NamedTuple):
    """One sentence. If it is malformed, the oracle refuses it and all its arcs are lost."""

    number: int
    words: int = 0
    dependencies: int = 0
    roles: int = 0
    causes: tuple[Cause, ...] = ()  # none: the whole parse is derived
    lost_dependencies: tuple[Arc, ...] = ()
    lost_roles: tuple[Arc, ...] = ()
    swaps: int = 0
    fetches: int = 0
    lifts: int = 0
    failed_lifts: int = 0
    exact: bool = True
    problem: str = ""  # what is malformed

    @property
    def band(self) -> str:
        return _band_name(min(max(self.words - 1, 0) // BAND, LAST_BAND))


class Share(NamedTuple):
    part: int
    whole: int

    @property
    def percent(self) -> str:
        """Never rounded to 0% or 100% unless it is exactly that."""
        if not self.whole:
            return "–"
        if self.part in (0, self.whole):
            return f"{self.part / self.whole:.0%}"
        return f"{min(max(self.part / self.whole, 0.0001), 0.9999):.2%}"


@dataclass(frozen=True)
class Survey:
    transitions: TransitionSet
    outcomes: tuple[Outcome, ...]

    @cached_property
    def failures(self) -> list[Outcome]:
        return [outcome for outcome in self.outcomes if outcome.causes]

    @cached_property
    def shares(self) -> dict[str, Share]:
        """The headline figures, by name."""
        every, count = self.outcomes, len(self.outcomes)
        dependencies, roles = sum(each.dependencies for each in every), sum(each.roles for each in every)
        lifts = sum(each.lifts for each in every)
        shares = {
            "Sentences derived": Share(count - len(self.failures), count),
            "Dependencies derived": Share(
                dependencies - sum(len(each.lost_dependencies) for each in every), dependencies
            ),
            "Roles derived": Share(roles - sum(len(each.lost_roles) for each in every), roles),
            "Sentences with M-SWAP": Share(sum(each.swaps > 0 for each in every), count),
            "Sentences with M-FETCH": Share(sum(each.fetches > 0 for each in every), count),
            "Sentences with a lift": Share(sum(each.lifts > 0 for each in every), count),
            "Lifts that come back": Share(lifts - sum(each.failed_lifts for each in every), lifts),
        }
        if self.transitions == "paper":
            del shares["Sentences with M-FETCH"]
        return shares

    @cached_property
    def by_cause(self) -> dict[Cause, int]:
        """Failed sentences; one with two causes counts under both."""
        return {cause: sum(cause in failure.causes for failure in self.failures) for cause in Cause}

    @cached_property
    def by_length(self) -> dict[str, Share]:
        """Failed sentences among all those of a length. An unreadable sentence has no length."""
        every = Counter(outcome.band for outcome in self.outcomes if outcome.words)
        failed = Counter(outcome.band for outcome in self.failures if outcome.words)
        return {band: Share(failed[band], every[band]) for band in map(_band_name, range(LAST_BAND + 1))}


def survey(
    corpus: Iterable[Sentence | Broken],
    transitions: TransitionSet = "paper",
    on_each: Callable[[Sentence | Broken, Outcome], object] | None = None,
) -> Survey:
    """No sentence is kept, so the corpus may be a stream. `on_each` sees each one go by."""
    outcomes, is_annotated, file = [], False, None
    for number, gold in enumerate(corpus, 1):
        outcomes.append(outcome_of(number, gold, transitions))
        if on_each:
            on_each(gold, outcomes[-1])
        if isinstance(gold, Sentence) and not is_annotated:
            is_annotated = gold.has_syntax or not outcomes[-1].problem
            file = gold.source.file if gold.source else None
    if not is_annotated:
        raise InputError("the oracle needs gold parses, and no sentence here has one", file)
    return Survey(transitions, tuple(outcomes))


def outcome_of(number: int, gold: Sentence | Broken, transitions: TransitionSet) -> Outcome:
    if isinstance(gold, Broken):
        problem = f"it cannot be read: line {gold.error.line}: {gold.error.cause}"
        return Outcome(number, causes=(Cause.MALFORMED,), problem=problem)
    roles = gold.roles
    sizes = number, len(gold), len(gold) - gold.heads.count(None), len(roles)
    if reason := why_no_oracle(gold):
        return Outcome(*sizes, (Cause.MALFORMED,), tuple(gold.dependencies), tuple(roles), problem=reason)
    oracle = Oracle(gold, System.for_gold(gold, transitions))
    derivation = oracle.derive()
    used = Counter(action.transition for action in derivation.actions)
    lifted = {word for word, (own, head) in enumerate(zip(gold.heads, oracle.heads), 1) if own != head}
    crossing, repeated = split_lost_roles(gold, derivation.lost_roles)
    found = {
        Cause.CROSSING: crossing,
        Cause.SEVERAL_LABELS: repeated,
        Cause.LIFT: derivation.lost_dependencies,
    }
    return Outcome(
        *sizes,
        tuple(cause for cause, arcs in found.items() if arcs),
        derivation.lost_dependencies,
        derivation.lost_roles,
        swaps=used[Transition.M_SWAP],
        fetches=used[Transition.M_FETCH],
        lifts=len(lifted),
        failed_lifts=sum(arc.dependent in lifted for arc in derivation.lost_dependencies),
        exact=derivation.exact,
    )


def split_lost_roles(gold: Sentence, lost: tuple[Arc, ...]) -> tuple[list[Arc], list[Arc]]:
    """The roles that were out of reach, and those that are a further label on their pair of words."""
    first_label = {role[:2]: role.label for role in reversed(gold.roles)} if lost else {}
    crossing = [role for role in lost if role.label == first_label[role[:2]]]
    return crossing, [role for role in lost if role.label != first_label[role[:2]]]


def _band_name(band: int) -> str:
    return f"{band * BAND + 1}+" if band == LAST_BAND else f"{band * BAND + 1}–{(band + 1) * BAND}"
