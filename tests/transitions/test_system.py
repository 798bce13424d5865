import random

import pytest

from synsem.errors import InputError
from synsem.sentence import ROOT, Arc
from synsem.transitions import Action, IllegalAction, State, System, Trace, Transition, rules
from synsem.transitions.reasons import EXPLANATIONS
from tests.transitions.support import SYSTEMS, parse_of, random_parse, random_walk

SENTENCE = parse_of(4, predicates=[1, 3, 4])
THIRD_WORD = "S-SHIFT M-PRED(x) M-SHIFT S-RIGHT(x) M-SHIFT"
ITS_ROLES = f"{THIRD_WORD} S-SHIFT M-PRED(x)"
LAST_WORD = f"{ITS_ROLES} M-SHIFT"
ITS_LAST_ROLES = f"{LAST_WORD} S-LEFT(x) S-RIGHT(x) M-PRED(x)"


def state_after(actions):
    state = State.initial(SENTENCE, System(transitions="complete"))
    for action in actions.split():
        state = state.apply(Action.parse(action))
    return state


def words(state):
    return tuple(
        "".join(str(item.word) for item in stack) for stack in (state.s[::-1], state.m[::-1], state.b)
    )


@pytest.mark.parametrize(
    ("before", "action", "stacks", "arc", "composed"),
    [
        (THIRD_WORD, "S-SHIFT", ("123", "12", "340"), None, None),
        (THIRD_WORD, "S-REDUCE", ("1", "12", "340"), None, None),
        (THIRD_WORD, "S-RIGHT(l)", ("123", "12", "340"), (2, 3), ("s", 1)),
        (LAST_WORD, "S-LEFT(l)", ("12", "123", "40"), (4, 3), ("b", 0)),
        (ITS_ROLES, "M-SHIFT", ("123", "123", "40"), None, None),
        (ITS_ROLES, "M-REDUCE", ("123", "1", "340"), None, None),
        (ITS_ROLES, "M-SWAP", ("123", "21", "340"), None, None),
        (ITS_ROLES, "M-LEFT(l)", ("123", "12", "340"), (3, 2), ("b", 0)),
        (f"{ITS_ROLES} M-SWAP", "M-RIGHT(l)", ("123", "21", "340"), (1, 3), ("m", 0)),
        (ITS_ROLES, "M-SELF(l)", ("123", "12", "340"), (3, 3), ("b", 0)),
        (f"{THIRD_WORD} S-SHIFT", "M-PRED(l)", ("123", "12", "340"), None, ("b", 0)),
        (ITS_LAST_ROLES, "M-FETCH(3)", ("124", "231", "40"), None, None),
    ],
)
def test_each_transition_does_what_table_1_says(before, action, stacks, arc, composed):
    state, action = state_after(before), Action.parse(action)
    unchanged = words(state)
    following = state.apply(action)
    assert words(following) == stacks
    assert words(state) == unchanged
    assert state.arc(action) == (arc and Arc(*arc, "l"))
    if composed:
        item = getattr(following, composed[0])[composed[1]]
        assert item.made_by == action
        assert (item.dependent and (item.head.word, item.dependent.word)) == arc


def test_the_layers_take_turns():
    assert state_after(THIRD_WORD).phase == "syntactic"
    assert state_after(f"{THIRD_WORD} S-REDUCE").phase == "syntactic"
    assert state_after(f"{THIRD_WORD} S-RIGHT(x)").phase == "semantic"
    assert state_after(f"{ITS_ROLES} M-REDUCE").phase == "semantic"


def test_an_illegal_action_is_refused_with_its_reason():
    with pytest.raises(
        IllegalAction, match=r"S-LEFT\(x\) is not allowed after step 5. “w2” already has a head"
    ):
        state_after(f"{THIRD_WORD} S-LEFT(x)")


def test_every_reason_is_reached_and_reads_as_a_sentence():
    rng, seen = random.Random(0), {}
    probes = [*map(Action, list(Transition)[:-1]), *(Action(Transition.M_FETCH, str(k)) for k in range(2, 6))]
    for system in SYSTEMS * 3:
        for state in random_walk(rng, random_parse(rng, 6), system):
            allowed = state.allowed()
            for action in probes:
                reason = state.why_not(action)
                assert (reason is None) == (action in allowed)
                if reason:
                    seen[rules.why_not(state.configuration, state.heap, action.transition, action.k)] = reason
                    assert reason.endswith(".") and "{" not in reason
                    assert "  " not in reason and not reason.startswith(" "), "a word is missing"
    assert set(seen) == set(EXPLANATIONS) == set(rules.Reason) - {rules.LEGAL}


@pytest.mark.parametrize("system", SYSTEMS, ids=str)
def test_any_legal_actions_end_in_a_well_formed_parse(system):
    rng = random.Random(1)
    for _ in range(40):
        sentence = random_parse(rng, rng.randint(1, 9))
        last = random_walk(rng, sentence, system)[-1]
        result = Trace(sentence, system, tuple(last.actions)).result
        assert [item.word for item in last.s] == [ROOT] * system.has_syntax
        assert [item.word for item in last.m] == [ROOT] * system.has_roles
        if system.has_syntax:
            assert not result.tree_problems()
            assert "_" not in result.labels, "every word got its head from an action"
            assert result.heads.count(ROOT) == 1 or not system.single_root
        if system.has_roles:
            assert result.senses.keys() == sentence.senses.keys()
            assert len({role[:2] for role in result.roles}) == len(result.roles)


@pytest.mark.parametrize("text", ["S-SHIFT", "S-LEFT(nmod↑obj)", "M-PRED(a(b).01)", "M-FETCH(12)"])
def test_an_action_is_read_back_from_its_text(text):
    assert str(Action.parse(text)) == text


@pytest.mark.parametrize(
    "text", ["", "JUMP", "S-LEFT", "S-SHIFT(x)", "M-LEFT(A0", "M-FETCH(x)", "S-LEFT(a\tb)"]
)
def test_text_that_is_no_action_is_refused(text):
    with pytest.raises(InputError):
        Action.parse(text)
