"""Each sample is what it claims to be."""

from synsem import formats
from synsem.folders import APP_FOLDER
from synsem.transitions import System, Transition, derive
from synsem.transitions.lifting import non_projective


def derived(sentence, transitions="paper"):
    derivation = derive(sentence, System.for_gold(sentence, transitions))
    used = {action.transition for action in derivation.actions}
    assert derivation.exact
    return used, derivation.lost_dependencies + derivation.lost_roles


def test_figure_1_is_the_papers(figure3, shared):
    [paper] = formats.read(shared / "paper/figure1.conll09")
    for part in ("forms", "dependencies", "predicates"):
        assert getattr(figure3.sentence, part) == getattr(paper, part)


def test_the_self_arc(examples):
    used, lost = derived(examples["self-arc"])
    assert Transition.M_SELF in used and not lost


def test_the_swap(examples):
    used, lost = derived(examples["swap"])
    assert Transition.M_SWAP in used and not lost
    spans = [sorted(role[:2]) for role in examples["swap"].roles]
    assert any(a < c < b < d for a, b in spans for c, d in spans)


def test_the_non_projective_tree(examples):
    assert non_projective(examples["non-projective"].heads) == [7]
    assert not derived(examples["non-projective"])[1]


def test_the_underivable_role_graph(examples):
    assert derived(examples["underivable"])[1]
    used, lost = derived(examples["underivable"], "complete")
    assert Transition.M_FETCH in used and not lost


def test_the_english_samples_are_parsed_and_say_by_what():
    samples = formats.read(APP_FOLDER / "sample_data/english.conllu")
    lines = (APP_FOLDER / "sample_data/english.txt").read_text().splitlines()
    assert [sentence.text for sentence in samples] == lines and len(lines) >= 40
    for sentence in samples:
        assert not sentence.tree_problems() and sentence.predicates is not None
        assert sentence.comment("annotation") == "model-labelled"
