import random
from dataclasses import replace
from itertools import combinations

import pytest

from synsem import formats
from synsem.errors import InputError
from synsem.sentence import Arc
from synsem.transitions import (
    Oracle,
    State,
    System,
    Trace,
    Transition,
    derive,
    gold_goals,
    oracle_trace,
    role_search,
)
from tests.transitions.support import SYSTEMS, BruteForce, parse_of, random_parse, random_walk

ROLES_ONLY = System("semantics")
# Words 4 and 5 each need all three words on M, and only two are ever within reach.
KNOT = parse_of(6, roles=[(p, word) for p in (1, 2, 3) for word in (4, 5)])


def test_figure_3(shared):
    [gold] = formats.read(shared / "paper/figure1.conll09")
    rows = []
    for state in oracle_trace(gold).states:
        stacks = (
            " ".join(state.name(item.word) for item in stack)
            for stack in (state.s[::-1], state.m[::-1], state.b)
        )
        rows.append("\t".join([str(state.step), str(state.action or ""), *stacks]))
    assert rows == (shared / "paper/figure3.tsv").read_text().splitlines()[1:]


@pytest.mark.parametrize("system", SYSTEMS, ids=str)
def test_the_actions_rebuild_all_but_what_is_reported_lost(system):
    rng = random.Random(0)
    for _ in range(15):
        gold = random_parse(rng, rng.randint(1, 8), system.single_root)
        derivation = derive(gold, system)
        result = Trace(gold, system, derivation.actions).result
        assert derivation.exact and not derivation.lost_dependencies
        if system.has_syntax:
            assert result.dependencies == gold.dependencies
        if system.has_roles:
            assert result.senses == gold.senses
            assert sorted([*result.roles, *derivation.lost_roles]) == sorted(gold.roles)
        assert system.transitions == "paper" or not derivation.lost_roles


def test_the_oracle_loses_as_few_roles_as_brute_force():
    rng, losses = random.Random(0), set()
    for density in (0.3, 0.5, 0.7, 0.9, 1) * 2:
        pairs = combinations(range(1, 7), 2)
        gold = parse_of(6, roles=[pair for pair in pairs if pair[0] < 5 and rng.random() < density])
        goals = gold_goals(gold, ROLES_ONLY)
        lost = len(derive(gold, ROLES_ONLY).lost_roles)
        assert lost == len(goals) - BruteForce(goals).best(State.initial(gold, ROLES_ONLY))
        losses.add(lost)
    assert len(losses) > 2


def test_the_oracle_finds_whatever_the_transitions_can_build():
    rng = random.Random(1)
    for _ in range(100):
        sentence = random_parse(rng, 9)
        gold = Trace(sentence, System(), tuple(random_walk(rng, sentence, System())[-1].actions)).result
        assert oracle_trace(gold, System()).result == gold


def test_it_swaps_ahead_of_need_where_the_usual_order_would_fail():
    gold = parse_of(6, roles=[(1, 4), (2, 6), (3, 5)])
    trace = oracle_trace(gold, ROLES_ONLY)
    assert trace.result.roles == gold.roles
    assert next(step.state.front for step in trace.steps if step.action.transition == Transition.M_SWAP) == 3


@pytest.mark.parametrize("system", SYSTEMS, ids=str)
def test_from_any_state_it_loses_nothing_more(system):
    rng = random.Random(2)
    for _ in range(4):
        gold = random_parse(rng, 7, rng.random() < 0.7)
        oracle, start = Oracle(gold, system), rng.choice(random_walk(rng, gold, system))
        trace = oracle.trace(tuple(start.actions))
        assert trace.actions[: start.step] == tuple(start.actions)
        assert len(oracle.costs.missing(trace.states[-1])) == len(oracle.costs.missing(start))


def test_step_by_step_it_gives_the_same_derivation():
    rng = random.Random(3)
    for system in SYSTEMS * 3:
        oracle = Oracle(random_parse(rng, 8, system.single_root, density=0.2), system)
        assert all(oracle.next_action(step.state) == step.action for step in oracle.trace().steps)


def test_fetch_derives_what_the_papers_set_cannot():
    assert derive(KNOT, System()).lost_roles
    trace = oracle_trace(KNOT, System(transitions="complete"))
    assert trace.result.roles == KNOT.roles
    assert "M-FETCH(3)" in map(str, trace.actions)


@pytest.mark.parametrize("transitions", ["paper", "complete"])
def test_a_second_label_on_a_pair_is_reported_lost(transitions):
    gold = parse_of(2, roles=[(1, 2, "A0"), (1, 2, "A1")])
    assert derive(gold, System(transitions=transitions)).lost_roles == (Arc(1, 2, "A1"),)


def test_a_second_root_is_reported_lost_under_the_single_root_rule():
    gold = parse_of(3, [0, 1, 0])
    assert len(derive(gold, System(single_root=True)).lost_dependencies) == 1
    assert not derive(gold, System.for_gold(gold)).lost_dependencies


def test_it_says_when_the_search_hit_its_bound(monkeypatch):
    monkeypatch.setattr(role_search, "BOUND", 5)
    derivation = derive(KNOT, System())
    assert not derivation.exact
    assert (
        sorted([*Trace(KNOT, System(), derivation.actions).result.roles, *derivation.lost_roles])
        == KNOT.roles
    )


@pytest.mark.parametrize(("heads", "cause"), [((2, 1), "cycle"), ((0, None), "no head")])
def test_an_ill_formed_tree_is_refused(heads, cause):
    with pytest.raises(InputError, match=cause):
        derive(replace(parse_of(2), heads=heads), System())


def test_a_correction_is_finished_by_the_oracle():
    trace = oracle_trace(parse_of(3)).correct(2, "S-RIGHT(odd)")
    assert trace.result.labels == ("root", "odd", "dep")


def test_a_chain_of_2000_words():
    gold = parse_of(2000, roles=[(word, word + 1) for word in range(1, 2000)])
    assert oracle_trace(gold).result == gold


@pytest.mark.parametrize("part", ["dev", "test"])
def test_24_sentences_of_ewt_lose_roles(shared, part):
    corpus = formats.read(shared / f"data/en_ewt/en_ewt-up-{part}.conllu")
    for transitions, failures in (("paper", 24), ("complete", 0)):
        derivations = [derive(gold, System.for_gold(gold, transitions)) for gold in corpus]
        assert sum(bool(derivation.lost_roles) for derivation in derivations) == failures
        assert all(derivation.exact and not derivation.lost_dependencies for derivation in derivations)
