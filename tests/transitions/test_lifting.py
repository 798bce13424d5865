import random

import pytest

from synsem import formats
from synsem.sentence import ROOT
from synsem.transitions.lifting import head_label, lift, lower, non_projective, plain, projective_heads
from tests.transitions.support import parse_of, random_heads


def crossing_by_definition(heads):
    def ancestors(word):
        return {ROOT} if word == ROOT else {word} | ancestors(heads[word - 1])

    return [
        word
        for word, head in enumerate(heads, 1)
        if any(head not in ancestors(between) for between in range(min(head, word) + 1, max(head, word)))
    ]


def test_a_lifted_label_remembers_the_real_head():
    # A hearing is scheduled on it
    tree = [2, 4, 4, 0, 6, 2], ["det", "nsubj", "aux", "root", "case", "nmod"]
    heads, labels = lift(*tree)
    assert (heads[5], labels[5]) == (4, "nmod↑nsubj")
    assert (plain(labels[5]), head_label(labels[5])) == ("nmod", "nsubj")
    assert lower(heads, labels) == tree


def test_a_count_tells_heads_with_one_label_apart():
    labels = ["obl", "obl", "root", "acl"]
    assert lift([3, 3, 0, 2], labels)[1][3] == "acl↑obl"
    assert lift([3, 3, 0, 1], labels)[1][3] == "acl↑obl↑2"


def test_only_crossing_arcs_are_lifted_and_all_come_back():
    rng = random.Random(0)
    for _ in range(500):
        heads = random_heads(rng, rng.randint(1, 12), single_root=rng.random() < 0.5)
        labels = rng.choices("abc", k=len(heads))
        lifted, marked = lift(heads, labels)
        assert non_projective(heads) == crossing_by_definition(heads)
        assert non_projective(heads) == [
            word for word, label in enumerate(marked, 1) if label != plain(label)
        ]
        assert not crossing_by_definition(lifted)
        assert lower(lifted, marked) == (heads, labels)


def test_any_labels_lower_to_one_tree():
    rng = random.Random(1)
    choices = ["a", "b", "a↑a", "a↑b", "b↑a↑2", "b↑b↑3", "a↑z", "a↑b↑99", "a↑b↑x", "↑", "a↑↑", "a↑b↑1↑2"]
    for _ in range(1000):
        heads = projective_heads(random_heads(rng, rng.randint(1, 10)))
        lowered, _ = lower(heads, rng.choices(choices, k=len(heads)))
        assert not parse_of(len(heads), lowered).tree_problems()
        assert lowered.count(ROOT) == 1


def test_2000_words_that_nearly_all_cross():
    heads = random_heads(random.Random(2), 2000)
    labels = [f"l{word % 100}" for word in range(2000)]
    lifted, marked = lift(heads, labels)
    assert not non_projective(lifted)
    assert not parse_of(2000, lower(lifted, marked)[0]).tree_problems()


@pytest.mark.parametrize("part", ["dev", "test"])
def test_every_crossing_arc_of_ewt_returns(shared, part):
    trees = [
        (list(s.heads), list(s.labels)) for s in formats.read(shared / f"data/en_ewt/en_ewt-up-{part}.conllu")
    ]
    assert sum(len(non_projective(heads)) for heads, _ in trees) > 60
    assert all(lower(*lift(*tree)) == tree for tree in trees)
