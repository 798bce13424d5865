from dataclasses import replace

import pytest

from synsem import InputError, Parser, evaluate, write
from synsem.sentence import Predicate, Sentence
from synsem.training.progress import Batches, Epoch
from synsem.transitions import Transition
from tests.toys import toy_corpus, weights

HELD_OUT = toy_corpus(40, seed=1)


@pytest.mark.parametrize("preset", ["paper", "default"])
def test_self_arcs_are_learned(toy_model, preset):
    parses = Parser.load(toy_model(preset=preset)).parse(HELD_OUT)

    def self_arcs(sentences):
        return [[role for role in s.roles if role.head == role.dependent] for s in sentences]

    assert any(self_arcs(HELD_OUT))
    assert self_arcs(parses) == self_arcs(HELD_OUT)
    assert evaluate(HELD_OUT, parses).macro_f1 > 98


def test_the_default_preset_parses_from_words_alone(toy_model):
    parses = Parser.load(toy_model(preset="default")).parse([s.forms for s in HELD_OUT])
    scores = evaluate(HELD_OUT, parses)
    assert min(scores.las, scores.semantic_f1, scores.upos, scores.lemmas, scores.predicate_f1) > 95


def test_the_paper_preset_identifies_predicates_but_needs_tags(toy_model):
    parser = Parser.load(toy_model(preset="paper"))
    assert evaluate(HELD_OUT, parser.parse(HELD_OUT, given="tags")).predicate_f1 > 98
    with pytest.raises(InputError, match="no tagger"):
        parser.parse("Ann made the cake")


@pytest.mark.parametrize(
    ("variant", "syntax", "roles"),
    [("syntax", True, False), ("semantics", False, True), ("hybrid", True, True)],
)
def test_each_variant_predicts_its_layers(toy_model, variant, syntax, roles):
    parser = Parser.load(toy_model(preset="paper", variant=variant))
    parses = parser.parse(HELD_OUT)
    assert {(parse.has_syntax, parse.predicates is not None) for parse in parses} == {(syntax, roles)}
    scores = evaluate(HELD_OUT, parses)
    assert (scores.las > 95, scores.semantic_f1 > 95) == (syntax, roles)
    assert [trace.result for trace in parser.traces(HELD_OUT)] == parses


def test_a_hybrid_model_has_the_trees_of_the_syntax_only_model(toy_model):
    scrambled = [replace(s, forms=s.forms[::-1], upos=s.upos[::-1]) for s in HELD_OUT]
    syntax, hybrid = (
        Parser.load(toy_model(preset="paper", variant=v)).parse(scrambled) for v in ("syntax", "hybrid")
    )
    assert [s.dependencies for s in hybrid] == [s.dependencies for s in syntax]


def test_a_corpus_without_roles_trains_a_syntax_only_model(train_toy):
    plain = [replace(sentence, predicates=None) for sentence in toy_corpus(5)]
    assert train_toy(plain, epochs=1).system.variant == "syntax"
    with pytest.raises(InputError, match="needs predicates"):
        train_toy(plain, variant="joint")


def test_several_roots_in_the_corpus_lift_the_single_root_rule(train_toy):
    two_roots = replace(Sentence.from_words(["Yes", "Go"]), heads=(0, 0), labels=("root", "root"))
    parser = train_toy([two_roots] * 20, epochs=2)
    assert parser.parse(two_roots)[0].heads == (0, 0)


def test_m_fetch_is_learned(train_toy):
    roles = {4: ((1, "A"),), 5: ((2, "B"),), 6: ((3, "C"), (1, "D"))}
    predicates = tuple(Predicate(word, "p.01", tuple(sorted(its))) for word, its in roles.items())
    tangled = replace(Sentence.from_words("abcdef"), predicates=predicates)
    parser = train_toy([tangled] * 25, preset="paper", transitions="complete", epochs=5)
    trace = parser.trace(tangled)
    assert Transition.M_FETCH in {action.transition for action in trace.actions}
    assert trace.result.roles == tangled.roles


def test_a_stopped_run_resumes_to_the_same_model_and_a_seed_matters(train_toy, tmp_path):
    def stop(event):
        if isinstance(event, Epoch) and event.epoch == 2:
            raise KeyboardInterrupt

    corpus = toy_corpus(12)
    train_toy(corpus, tmp_path / "whole", epochs=3)
    train_toy(corpus, tmp_path / "other seed", epochs=3, seed=2)
    with pytest.raises(KeyboardInterrupt):
        train_toy(corpus, tmp_path / "stopped", epochs=3, listener=stop)
    assert Parser.load(tmp_path / "stopped").parse(corpus[0])
    with pytest.raises(InputError, match="--resume"):
        train_toy(corpus, tmp_path / "stopped", epochs=3)
    with pytest.raises(InputError, match="other data or settings"):
        train_toy(corpus[1:], tmp_path / "stopped", epochs=3, resume=True)
    train_toy(corpus, tmp_path / "stopped", epochs=3, resume=True)
    assert weights(tmp_path / "stopped") == weights(tmp_path / "whole") != weights(tmp_path / "other seed")


def test_training_stops_when_dev_stops_improving(train_toy):
    events = []
    train_toy(toy_corpus(10), preset="paper", epochs=40, patience=2, listener=events.append)
    epochs = [event for event in events if isinstance(event, Epoch)]
    assert len(epochs) < 40
    assert [epoch.is_best for epoch in epochs[-3:]] == [True, False, False]


def test_a_model_is_never_overwritten(train_toy, toy_model):
    folder = toy_model(preset="paper")
    with pytest.raises(InputError, match="already holds a model"):
        train_toy(out=folder, start_from=folder)


def test_fine_tuning_learns_a_new_label_and_leaves_its_start_alone(train_toy, toy_model):
    def renamed(sentences):
        return [
            replace(s, labels=tuple(label.replace("advmod", "time") for label in s.labels)) for s in sentences
        ]

    start = toy_model(preset="default")
    before = weights(start)
    parser = train_toy(renamed(toy_corpus(50)), start_from=start)
    assert evaluate(renamed(HELD_OUT), parser.parse(HELD_OUT)).las == 100
    assert weights(start) == before


def test_extra_sentences_are_learned_from_and_fade_out(train_toy, tmp_path):
    write([replace(s, labels=("rare", *s.labels[1:])) for s in toy_corpus(60)], tmp_path / "extra.conllu")
    events = []
    parser = train_toy(toy_corpus(5), extra=tmp_path / "extra.conllu", epochs=4, listener=events.append)
    batches = {event.epoch: event.total for event in events if isinstance(event, Batches)}
    assert "rare" in parser.labels
    assert batches[4] < 0.75 * batches[1]


def test_a_cycle_is_refused_and_lost_roles_are_reported(train_toy):
    sentence = toy_corpus(1)[0]
    with pytest.raises(InputError, match="cycle"):
        train_toy([replace(sentence, heads=(2, 1, *sentence.heads[2:]))])
    events = []
    twice = Predicate(1, "p.01", ((2, "A"), (2, "B")))
    train_toy([replace(sentence, predicates=(twice,))], epochs=1, listener=events.append)
    assert "loses 1 role" in events[0]


@pytest.mark.parametrize("header", ["", "2 3\n"])
def test_pretrained_vectors_reach_words_that_training_never_saw(train_toy, tmp_path, header):
    vectors = tmp_path / "vectors.txt"
    vectors.write_text(f"{header}cake 1 0 0.5 \r\npie -1 2 0\n")
    parser = train_toy(toy_corpus(5), preset="paper", vectors=vectors, epochs=1)
    vectors.unlink()

    def scores(noun):
        return parser.trace(replace(HELD_OUT[0], forms=(noun, *HELD_OUT[0].forms[1:]))).scores[2]

    assert scores("xyzzy") == scores("plugh") != scores("pie")


def test_a_ragged_vector_file_names_its_line(train_toy, tmp_path):
    (tmp_path / "vectors.txt").write_text("cake 1 0 0.5\npie 1 2\n")
    with pytest.raises(InputError, match=r"vectors\.txt:2: expected a word and 3 numbers"):
        train_toy(toy_corpus(5), vectors=tmp_path / "vectors.txt")
