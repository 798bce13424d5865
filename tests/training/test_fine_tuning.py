from dataclasses import replace
from pathlib import Path

import pytest

import synsem
from synsem import InputError, Parser, evaluate
from synsem.annotation import Workspace
from synsem.annotation.importing import import_sentences
from synsem.parser import BUNDLED_MODEL
from synsem.training import loop
from synsem.training.changes import find_changes
from synsem.training.holdout import hold_out
from synsem.training.progress import Epoch
from synsem.ui.train.sources import accepted_work, gold_and_others
from tests.toys import toy_corpus

HELD_OUT = toy_corpus(40, seed=1)


def renamed(sentence):
    """A new label, a new role, and a new sense for a known lemma."""
    predicates = tuple(
        p._replace(
            sense=p.sense.replace("find.01", "find.07"),
            roles=tuple((word, label.replace("ARG1", "THEME")) for word, label in p.roles),
        )
        for p in sentence.predicates
    )
    labels = tuple(label.replace("obj", "dobj") for label in sentence.labels)
    return replace(sentence, labels=labels, predicates=predicates)


@pytest.fixture
def start(toy_model):
    return toy_model(preset="default")


def test_new_labels_roles_and_senses_are_learned_and_reported(start, tmp_path):
    train, dev = hold_out([renamed(sentence) for sentence in toy_corpus(40)])
    events = []
    parser = synsem.train(train, dev, tmp_path, start_from=start, epochs=2, listener=events.append)
    gold = [renamed(sentence) for sentence in HELD_OUT]
    parses = parser.parse(gold)
    assert evaluate(gold, parses).macro_f1 > 98
    senses = {sense for parse in parses for sense in parse.senses.values()}
    assert "find.07" in senses and "find.01" not in senses

    before, *_, after = [event for event in events if isinstance(event, Epoch)]
    assert before.epoch == 0 and before.dev["LAS"] < 90 < after.dev["LAS"]
    changes = find_changes(Parser.load(start), parser, HELD_OUT)
    assert changes.new_labels == ["THEME", "dobj"]
    assert set(changes.commonest) == {("obj", "dobj", 40), ("ARG1", "THEME", 40)}


def test_one_odd_label_does_not_take_over(start, tmp_path):
    corpus = toy_corpus(20)
    parser = synsem.train([renamed(corpus[0]), *corpus[1:]], HELD_OUT[:2], tmp_path, start_from=start)
    assert "dobj" in parser.labels
    assert evaluate(HELD_OUT, parser.parse(HELD_OUT)).las > 98


def test_if_every_epoch_is_worse_the_start_is_kept(start, tmp_path):
    events = []
    other_scheme = [renamed(sentence) for sentence in toy_corpus(30)]
    parser = synsem.train(
        other_scheme, HELD_OUT, tmp_path, start_from=start, epochs=2, listener=events.append
    )
    assert parser.about["best_epoch"] == 0
    assert parser.parse(HELD_OUT) == Parser.load(start).parse(HELD_OUT)
    assert "saved as it started" in events[-1]


@pytest.mark.parametrize(("layer", "score"), [("syntax", "LAS"), ("roles", "semantic F1")])
def test_only_the_checked_layer_is_learned_and_scored(start, tmp_path, layer, score):
    workspace = Workspace(tmp_path / "workspace.sqlite")
    import_sentences(workspace, "toy", map(renamed, toy_corpus(30)), gold=True, layers=layer)
    gold, _ = gold_and_others([accepted_work(workspace)["toy"].desk])
    parser = synsem.train(*hold_out(gold), tmp_path / "model", start_from=start, epochs=1)
    assert ("dobj" in parser.labels, "THEME" in parser.roles) == (layer == "syntax", layer == "roles")
    assert list(parser.about["dev"]) == [score, f"{score} from words"]
    untouched = evaluate(HELD_OUT, parser.parse(HELD_OUT))
    assert (untouched.semantic_f1 if layer == "syntax" else untouched.las) > 98


def test_a_run_that_dies_while_saving_resumes_to_the_same_model(start, tmp_path, monkeypatch):
    def tune(name):
        synsem.train(toy_corpus(5), HELD_OUT[:2], tmp_path / name, start_from=start, epochs=1, resume=True)
        return (tmp_path / name / "weights.safetensors").read_bytes()

    with monkeypatch.context() as patch, pytest.raises(TypeError):
        patch.setattr(loop, "save_model", None)
        tune("cut")
    assert tune("cut") == tune("whole")


def test_holding_out_spares_the_only_example_of_a_label_and_never_splits_copies():
    five = list({sentence.forms: sentence for sentence in toy_corpus(9)}.values())[:5]
    for odd in range(5):
        corpus = [renamed(s) if number == odd else s for number, s in enumerate(five)]
        train, dev = hold_out(corpus * 2)
        assert (len(train), len(dev)) == (8, 2)
        assert dev[0] == dev[1] and dev[0] not in train and corpus[odd] in train
    with pytest.raises(InputError, match="two different sentences"):
        hold_out([five[0]] * 3)


def test_the_bundled_model_takes_a_new_name_and_an_unseen_action_without_harm(tmp_path):
    gold = synsem.read(Path(__file__).parents[2] / "sample_data" / "english.conllu")
    gold = [replace(s, labels=tuple("dobj" if label == "obj" else label for label in s.labels)) for s in gold]
    # No arc that the model builds stands in for this one, so its action has no row to copy.
    odd = replace(gold[0], heads=(len(gold[0]), *gold[0].heads[1:]), labels=("odd", *gold[0].labels[1:]))
    tuned = synsem.train([odd, *gold[1:30]], gold[30:], tmp_path, start_from=BUNDLED_MODEL, epochs=1)
    assert "odd" in tuned.labels
    assert synsem.evaluate(gold[30:], tuned.parse(gold[30:])).las > 96
