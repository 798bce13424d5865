import random

import pytest

from synsem.errors import InputError
from synsem.transitions import (
    ANY,
    Action,
    Cost,
    Costs,
    Goal,
    State,
    System,
    Transition,
    costs,
    gold_goals,
    role_search,
)
from synsem.transitions.lifting import projective_heads
from tests.transitions.support import (
    LABELS,
    SYSTEMS,
    BruteForce,
    built,
    parse_of,
    random_goals,
    random_heads,
    random_parse,
    random_walk,
    unmet,
    with_labels,
)


def state_after(sentence, system, actions):
    state = State.initial(sentence, system)
    for action in actions.split():
        state = state.apply(Action.parse(action))
    return state


def check_against_brute_force(rng, sentence, system, goals, closed=False):
    fast, slow = Costs(goals, closed), BruteForce(goals, closed)
    states = random_walk(rng, sentence, system)
    for state in states[1:-1]:
        for transition in state.allowed():
            for action in with_labels(transition, (*LABELS, "dep", "z")):
                cost = fast.of(state, action)
                assert cost.count == slow.cost(state, action), (state, action)
                assert cost.exact
                assert fast.is_free(state, action) == (cost.count == 0)
                assert closed or len(cost.lost) - len(cost.instead) == cost.count
    assert fast.missing(states[-1]) == unmet(goals, built(states[-1]))


@pytest.mark.parametrize("system", SYSTEMS, ids=str)
def test_costs_equal_brute_force_off_the_gold_path(system):
    rng = random.Random(str(system))
    length = {"syntax": 6, "semantics": 4}.get(system.variant, 3)
    for closed in (False, True):
        gold = random_parse(rng, length, system.single_root)
        check_against_brute_force(rng, gold, system, gold_goals(gold, system), closed)
        check_against_brute_force(rng, gold, system, random_goals(rng, length), closed)


@pytest.mark.parametrize("seed", range(6))
def test_costs_equal_brute_force_where_roles_cross(seed):
    rng, system = random.Random(seed), System("semantics")
    roles = [(p, word) for p in (1, 2, 3) for word in (4, 5, 6) if rng.random() < 0.7]
    gold = parse_of(6, roles=roles)
    check_against_brute_force(rng, gold, system, gold_goals(gold, system))


@pytest.mark.parametrize("system", SYSTEMS, ids=str)
def test_an_action_far_from_every_goal_is_free(system):
    rng = random.Random(str(system))
    for _ in range(30):
        sentence, fast = random_parse(rng, 7, system.single_root), Costs(random_goals(rng, 7)[:2])
        for state in random_walk(rng, sentence, system)[:-1]:
            for action in state.allowed():
                assert fast.is_free(state, action) == (fast.of(state, action).count == 0)


def test_a_cost_names_what_is_given_up():
    gold, system = parse_of(2, [2, 0], [(2, 1)]), System()
    fast = Costs(gold_goals(gold, system))
    state = state_after(gold, system, "S-SHIFT M-SHIFT")
    subject, root = Goal("dependency", 2, 1, "dep"), Goal("dependency", 0, 2, "root")
    assert fast.allowed(state) == {
        Action.parse("S-LEFT(dep)"): Cost(0),
        Action(Transition.S_RIGHT): Cost(2, (subject, root)),
    }
    assert fast.of(state, Action.parse("S-LEFT(obj)")) == Cost(1, (subject,))
    assert subject.describe(gold) == "dep(w2 → w1)"


def test_the_single_root_rule_costs_arcs_that_are_still_within_reach():
    # Once word 2 covers the headless word 1, only word 3 can be the head of both.
    gold = parse_of(3, [2, 0, 2])
    for single_root, count in ((False, 1), (True, 3)):
        system = System("syntax", single_root=single_root)
        state = state_after(gold, system, "S-SHIFT")
        assert Costs(gold_goals(gold, system)).of(state, Action.parse("S-SHIFT")).count == count


def test_a_role_that_is_not_gold_is_named_and_costs_only_if_closed():
    gold, system = parse_of(2, predicates=[2]), System("semantics")
    state, action = state_after(gold, system, "M-SHIFT M-PRED(w2.01)"), Action.parse("M-LEFT(A0)")
    for closed in (False, True):
        assert Costs(gold_goals(gold, system), closed).of(state, action) == Cost(closed, extra=(2, 1, "A0"))


def decode(rng, sentence, system, pins):
    """Follow random scores, which know only one label, under the pins."""
    state, chooser = State.initial(sentence, system), Costs(pins)
    while not state.is_final:
        scores = {with_labels(action, ["a"])[0]: rng.random() for action in state.allowed() if not action.k}
        state = state.apply(chooser.choose(state, scores))
    return built(state)


@pytest.mark.parametrize("system", SYSTEMS, ids=str)
def test_decoding_holds_every_pin_taken_from_a_derivable_parse(system):
    rng = random.Random(str(system))
    for _ in range(5):
        sentence = random_parse(rng, 12)
        parse = built(random_walk(rng, sentence, system)[-1])
        pins = [Goal(*arc[:3], rng.choice((ANY, arc[3]))) for arc in parse if rng.random() < 0.4]
        absences = [goal._replace(present=False) for goal in random_goals(rng, 12)]
        pins += [goal for goal in absences if not unmet([goal], parse)]
        assert not unmet(pins, decode(rng, sentence, system, pins))


def test_pins_that_cross_are_reported_and_the_rest_hold():
    sentence, system = parse_of(4), System("syntax")
    pins = [Goal("dependency", 1, 3), Goal("dependency", 2, 4), Goal("dependency", 0, 1)]
    assert len(Costs(pins).missing(State.initial(sentence, system))) == 1
    assert len(unmet(pins, decode(random.Random(0), sentence, system, pins))) == 1


def test_a_pinned_arc_does_not_take_a_label_that_would_move_it():
    state = state_after(parse_of(2), System("syntax"), "S-SHIFT")
    scores = {Action.parse("S-RIGHT(a↑b)"): 0.9, Action.parse("S-RIGHT(a)"): 0.1}
    assert Costs([Goal("dependency", 1, 2)]).choose(state, scores).label == "a"


def test_the_estimate_for_long_sentences_is_right_when_arcs_are_independent(monkeypatch):
    rng, system = random.Random(0), System("syntax", single_root=False)
    for _ in range(30):
        gold = parse_of(9, projective_heads(random_heads(rng, 9, single_root=False)))
        states = random_walk(rng, gold, system)[:-1]
        answers = []
        for limit in (9, 8):
            monkeypatch.setattr(costs, "LONGEST_EXACT", limit)
            fast = Costs(gold_goals(gold, system))
            answers.append([[cost[:2] for cost in fast.allowed(state).values()] for state in states])
            assert fast.exact == (limit == 9)
        assert answers[0] == answers[1]


def test_costs_say_when_the_search_gave_up(monkeypatch):
    monkeypatch.setattr(role_search, "BOUND", 5)
    gold, system = parse_of(6, roles=[(1, 4), (2, 5), (3, 6)]), System("semantics")
    fast = Costs(gold_goals(gold, system))
    assert not fast.of(State.initial(gold, system), Action.parse("M-PRED(w1.01)")).exact
    assert not fast.exact


def test_a_goal_outside_the_sentence_is_refused():
    with pytest.raises(InputError, match="no arc 7"):
        Costs([Goal("dependency", 7, 1)]).allowed(State.initial(parse_of(2), System()))
