import random

import pytest

from synsem import Action, Parser
from tests.toys import toy_corpus

SENTENCE = max(toy_corpus(12, seed=2), key=len)


@pytest.mark.parametrize("options", [None, {"preset": "paper", "variant": "hybrid"}], ids=str)
def test_branches_score_as_a_fresh_trace_does_in_whatever_order_they_are_visited(toy_model, options):
    parser, rng = Parser.load(options and toy_model(**options)), random.Random(0)
    first = parser.branch(SENTENCE)
    branches = [first] * 6
    while unfinished := [place for place, branch in enumerate(branches) if not branch.state.is_final]:
        place = rng.choice(unfinished)
        _, action = rng.choice(list(branches[place].choices())[:3])
        branches[place] = branches[place].after(action)
    assert len(set(branches)) > 1
    for branch in branches:
        actions = branch.state.actions
        for ours, theirs in zip(
            first.trace(actions).scores, parser.trace(SENTENCE, actions).scores, strict=True
        ):
            assert ours == pytest.approx(theirs, abs=1e-4)


def test_a_branch_is_worked_out_once():
    first, shift = Parser.load().branch(SENTENCE), Action.parse("S-SHIFT")
    assert list(first.choices()) == [(0, shift)]
    assert first.after(shift) is first.after(shift)
    assert first.explored == 1
