"""The accurate preset, over a tiny random encoder that the test builds."""

import shutil

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from synsem import InputError, Parser
from tests.toys import toy_corpus


@pytest.fixture(scope="module")
def model(train_toy, tmp_path_factory):
    encoder, out = tmp_path_factory.mktemp("encoder"), tmp_path_factory.mktemp("accurate")
    letters = "abcdefghijklmnopqrstuvwxyz"
    pieces = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *letters, *(f"##{letter}" for letter in letters)]
    tokeniser = Tokenizer(models.WordPiece({piece: n for n, piece in enumerate(pieces)}, unk_token="[UNK]"))
    tokeniser.pre_tokenizer = pre_tokenizers.Whitespace()
    tokeniser.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    PreTrainedTokenizerFast(tokenizer_object=tokeniser).save_pretrained(encoder)
    sizes = {"hidden_size": 16, "num_hidden_layers": 3, "num_attention_heads": 2, "intermediate_size": 16}
    BertModel(BertConfig(vocab_size=len(pieces), max_position_embeddings=64, **sizes)).save_pretrained(
        encoder
    )
    train_toy(toy_corpus(10), out, preset="accurate", encoder=str(encoder), epochs=1)
    shutil.rmtree(encoder)
    return out


def test_packed_sentences_do_not_see_each_other(model):
    parser, sentences = Parser.load(model, "float32"), toy_corpus(8)
    for sentence, together in zip(sentences, parser.traces(sentences)):
        for ours, theirs in zip(parser.trace(sentence, together.actions).scores, together.scores):
            assert ours == pytest.approx(theirs, abs=1e-4)


def test_a_sentence_longer_than_the_encoder_reads_is_parsed_whole(model):
    (parse,) = Parser.load(model).parse([["letter", "\u200b", "x" * 500] * 40])
    assert len(parse.dependencies) == 120


def test_a_folder_that_holds_no_encoder_is_named(train_toy, tmp_path):
    with pytest.raises(InputError, match="cannot load the encoder"):
        train_toy(toy_corpus(3), preset="accurate", encoder=str(tmp_path))
