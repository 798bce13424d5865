"""The accurate preset, over a tiny random encoder that the test builds."""

import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from string import ascii_letters, ascii_lowercase

import numpy as np
import pytest
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import AutoConfig, AutoModel, PreTrainedTokenizerFast

from synsem import InputError, Parser
from synsem.model.folder import load_model
from synsem.model.inputs import number_inputs
from synsem.model.transformer import MOST_LAYERS, Transformer, fetch_pretrained
from tests.toys import toy_corpus


@pytest.fixture(scope="module")
def model(train_toy, tmp_path_factory):
    encoder, out = tmp_path_factory.mktemp("encoder"), tmp_path_factory.mktemp("accurate")
    save_encoder(encoder)
    train_toy(toy_corpus(10), out, preset="accurate", encoder=str(encoder), epochs=1)
    shutil.rmtree(encoder)
    return out


def save_encoder(folder, kind="bert", layers=3, letters=ascii_lowercase):
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *letters, *(f"##{letter}" for letter in letters)]
    tokeniser = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokeniser.pre_tokenizer = pre_tokenizers.Whitespace()
    tokeniser.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    PreTrainedTokenizerFast(tokenizer_object=tokeniser, mask_token="[MASK]").save_pretrained(folder)
    sizes = {
        "hidden_size": 16,
        "num_hidden_layers": layers,
        "num_attention_heads": 2,
        "intermediate_size": 16,
    }
    settings = AutoConfig.for_model(
        kind, vocab_size=len(pieces), max_position_embeddings=64, pad_token_id=0, **sizes
    )
    AutoModel.from_config(settings).save_pretrained(folder)


def test_packed_sentences_do_not_see_each_other(model):
    parser, sentences = Parser.load(model, "float32"), toy_corpus(8)
    for sentence, together in zip(sentences, parser.traces(sentences)):
        for ours, theirs in zip(parser.trace(sentence, together.actions).scores, together.scores):
            assert ours == pytest.approx(theirs, abs=1e-4)


def test_given_tags_reach_the_transformer_in_their_own_sentence_only(model):
    stored, (first, second) = load_model(model), toy_corpus(2)
    encoder = stored.networks[0].encoder.eval()
    encoder.transformer.reduced_precision = False

    def read(sentence):
        inputs = number_inputs([sentence, second], stored.vocabulary)
        return encoder.transformer(inputs, encoder.hints(inputs.tags))

    changes = (read(first) - read(replace(first, upos=("X",) * len(first)))).abs().amax(1)
    assert changes[: len(first)].min() > 1e-3
    assert changes[len(first) + 1 :].max() < 1e-5


def test_threads_that_share_a_model_keep_their_own_tags(model):
    parser, sentences = Parser.load(model, "float32"), toy_corpus(24)

    def scores(sentence):
        return list(parser.trace(sentence).scores)

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(scores, sentences)) == list(map(scores, sentences))


@pytest.mark.parametrize("kind", ["bert", "modernbert"])
def test_a_very_deep_encoder_loses_its_top_layers(tmp_path, kind):
    save_encoder(tmp_path, kind, layers=MOST_LAYERS + 2)
    configuration, tokeniser, weights = fetch_pretrained(str(tmp_path))
    whole = AutoModel.from_pretrained(tmp_path).state_dict()
    assert Transformer(configuration, tokeniser).encoder.state_dict().keys() == weights.keys()
    assert len(weights) < len(whole)
    assert all(torch.equal(values, whole[name]) for name, values in weights.items())


def test_a_sentence_longer_than_the_encoder_reads_is_parsed_whole(model):
    (parse,) = Parser.load(model).parse([["letter", "\u200b", "x" * 500] * 40])
    assert len(parse.dependencies) == 120


@pytest.mark.parametrize("kind", ["gpt2", "deberta-v2"])
def test_another_kind_of_network_is_refused_by_name(tmp_path, kind):
    save_encoder(tmp_path, kind)
    with pytest.raises(InputError, match=f"BERT or RoBERTa kind, not {kind}"):
        fetch_pretrained(str(tmp_path))


def test_a_folder_that_holds_no_encoder_is_named(train_toy, tmp_path):
    with pytest.raises(InputError, match="cannot load the encoder"):
        train_toy(toy_corpus(3), preset="accurate", encoder=str(tmp_path))


@pytest.mark.parametrize("variant", ["joint", "hybrid"])
def test_members_read_with_their_own_encoders(train_toy, tmp_path, variant):
    encoders = [tmp_path / "bert", tmp_path / "roberta"]
    save_encoder(encoders[0])
    save_encoder(encoders[1], "roberta", layers=2, letters=ascii_letters)
    sentences, first, tuned = toy_corpus(10), tmp_path / "first", tmp_path / "tuned"
    train_toy(sentences, first, preset="accurate", encoder=encoders, variant=variant, epochs=1)
    with pytest.raises(InputError, match="leave out --encoder"):
        train_toy(sentences, tuned, preset="accurate", encoder=encoders[0], start_from=first)
    for encoder in encoders:
        shutil.rmtree(encoder)
    train_toy(sentences, tuned, start_from=first, epochs=1)
    model = load_model(tuned)
    assert [member.sizes.transformer["model_type"] for member in model.members] == ["bert", "roberta"]
    assert [member.about["encoder"] for member in model.members] == ["bert", "roberta"]
    assert ['"##A"' in member.vocabulary.subwords for member in model.members] == [False, True]
    trace = Parser(model, "float32").trace(sentences[0])
    apart = [Parser(m, "float32").trace(sentences[0], trace.actions).scores for m in model.members]
    for ours, *theirs in zip(trace.scores, *apart):
        mean = np.sqrt([theirs[0][action] * theirs[1][action] for action in ours])
        assert list(ours.values()) == pytest.approx(mean / mean.sum(), abs=1e-4)


def test_a_later_encoder_that_is_missing_stops_the_run_before_the_first_is_trained(train_toy, tmp_path):
    save_encoder(tmp_path / "bert")
    with pytest.raises(InputError, match="cannot load the encoder"):
        train_toy(toy_corpus(3), tmp_path / "out", preset="accurate", encoder=[tmp_path / "bert", tmp_path])
    assert not list((tmp_path / "out").iterdir())
