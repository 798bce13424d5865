import random
from dataclasses import replace
from itertools import combinations

import pytest

from synsem import formats
from synsem.analysis.oracle import Cause, conflict, diagnose, outcome_of, survey
from synsem.analysis.oracle.survey import Share
from synsem.errors import InputError
from synsem.sentence import Sentence
from synsem.transitions import System, derive, oracle_trace, role_search
from synsem.transitions.lifting import REACH
from tests.transitions.support import parse_of, random_parse

KNOT = parse_of(5, roles=[(p, word) for p in (1, 2, 3) for word in (4, 5)])
TWO_LABELS = parse_of(2, roles=[(1, 2, "A0"), (1, 2, "A1")])
CYCLE = parse_of(12, [2, 1, 0, *range(3, 12)], [(1, 2)])
# The last word crosses the root, and its head is too many `dep`s away to be counted.
FAR_HEAD = parse_of(REACH + 4, [2, 0, *[2] * (REACH + 1), 1])


def is_derivable(length, roles):
    return not derive(parse_of(length, roles=roles), System("semantics")).lost_roles


def explained(gold):
    return diagnose(gold, outcome_of(1, gold, "paper"))


def test_a_survey_counts_coverage_causes_and_lengths():
    swap, lifted = parse_of(4, roles=[(1, 3), (2, 4)]), parse_of(3, [2, 0, 1])
    result = survey([swap, lifted, KNOT, TWO_LABELS, CYCLE, FAR_HEAD])
    assert [(failure.number, *failure.causes) for failure in result.failures] == [
        (3, Cause.CROSSING),
        (4, Cause.SEVERAL_LABELS),
        (5, Cause.MALFORMED),
        (6, Cause.LIFT),
    ]
    assert result.shares["Roles derived"] == (8, 11)
    assert result.shares["Sentences with M-SWAP"] == (2, 6)
    assert result.shares["Lifts that come back"] == (1, 2)
    assert (result.by_length["1–10"], result.by_length["11–20"]) == ((2, 4), (2, 2))
    assert survey([KNOT], "complete").shares["Sentences with M-FETCH"] == (1, 1)


def test_a_share_is_never_rounded_to_all_or_nothing():
    shares = [(0, 0), (0, 5), (1, 10**6), (10**6 - 1, 10**6), (5, 5)]
    assert [Share(*share).percent for share in shares] == ["–", "0%", "0.01%", "99.99%", "100%"]


def test_an_unreadable_sentence_is_malformed_and_keeps_its_number():
    row = "1\tHi\t_\t_\t_\t_\t{}\troot\t_\t_\n\n"
    text = row.format(0) + row.format(7) + row.format(0)
    [failure] = survey(formats.read_bytes_lenient(text.encode(), "a.conllu")).failures
    assert (failure.number, failure.causes) == (2, (Cause.MALFORMED,))
    assert "line 3" in failure.problem


def test_a_corpus_without_parses_is_refused():
    with pytest.raises(InputError, match="needs gold parses"):
        survey([Sentence.from_words(["Hi"])])


def test_the_conflict_fails_and_no_smaller_set_does():
    rng, sizes = random.Random(0), set()
    for _ in range(25):
        roles = parse_of(7, roles=rng.sample(list(combinations(range(1, 8), 2)), 8)).roles
        found = conflict.smallest_conflict(roles)
        assert (found is None) == is_derivable(7, roles)
        if found:
            assert found.smallest and not is_derivable(7, found.roles)
            assert all(is_derivable(7, fewer) for fewer in combinations(roles, len(found.roles) - 1))
            sizes.add(len(found.roles))
    assert len(sizes) > 1


def test_the_smallest_conflict_need_not_be_the_first():
    first, found = conflict.smallest_conflict(KNOT.roles), None
    rng = random.Random(0)
    while not found or len(found.roles) >= len(first.roles):
        later = parse_of(13, roles=rng.sample(list(combinations(range(6, 14), 2)), 6)).roles
        found = conflict.smallest_conflict(later)
    assert min(role.head for role in conflict.smallest_conflict([*KNOT.roles, *later]).roles) > 5


def test_the_linked_step_is_the_one_that_buries_the_word():
    rng, failures = random.Random(1), 0
    for _ in range(40):
        gold = random_parse(rng, 8, density=0.3)
        if burial := explained(gold).burial:
            before, after = (
                [item.word for item in state.m] for state in oracle_trace(gold).states[burial.step - 1 :][:2]
            )
            assert burial.word in before[:2] and burial.word not in after[:2]
            assert f"Step {burial.step} " in burial.story and f"“w{burial.word}”" in burial.story
            failures += 1
    assert failures > 15


@pytest.mark.parametrize(
    ("gold", "words"),
    [
        (KNOT, "These 5 roles cannot be derived together"),
        (TWO_LABELS, "A1(w1 → w2) is a further label"),
        (CYCLE, "words 1, 2 form a cycle"),
        (FAR_HEAD, "does not come back"),
        (replace(parse_of(2), labels=("root", "a↑b")), "marks a lifted arc"),
    ],
)
def test_each_cause_is_explained(gold, words):
    assert words in " ".join(explained(gold).explanation)


def test_a_bound_that_is_hit_is_mentioned(monkeypatch):
    monkeypatch.setattr(conflict, "MOST_WORK", 1)
    assert "smaller set hit its bound" in explained(KNOT).explanation[0]
    monkeypatch.setattr(role_search, "BOUND", 5)
    assert "another derivation may lose fewer" in explained(KNOT).explanation[-1]
