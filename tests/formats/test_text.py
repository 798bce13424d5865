import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synsem import formats
from synsem.errors import InputError


def split(text, format=None):
    return [" ".join(sentence.forms) for sentence in formats.read_string(text, format)]


@pytest.mark.parametrize(
    ("text", "sentences"),
    [
        ("I can't go. She won’t!", ["I ca n't go .", "She wo n’t !"]),
        ("“It’s Kim’s,” he said. “Really?” Yes.", ["“ It ’s Kim ’s , ” he said .", "“ Really ? ”", "Yes ."]),
        ("Dr. Lee paid $3,000.50 (5%) at 10:30.", ["Dr. Lee paid $ 3,000.50 ( 5 % ) at 10:30 ."]),
        ("J. Lee left the U.S. The U.S. army came.", ["J. Lee left the U.S .", "The U.S. army came ."]),
        ("See http://a.org/x?y=1, or e-mail jo@a.org.", ["See http://a.org/x?y=1 , or e-mail jo@a.org ."]),
        ("A well-known cafe\u0301... is shut :)", ["A well - known cafe\u0301 ... is shut :)"]),
        ("Results\nThe test passed\n\nnext", ["Results", "The test passed", "next"]),
        ("1. Buy milk.\n2. Go home.", ["1 . Buy milk .", "2 . Go home ."]),
        ("1\tBuy some milk\n\n2\tGo home", ["1 Buy some milk", "2 Go home"]),
        ("# A heading with #tag and 26\xa0000", ["# A heading with #tag and 26\xa0000"]),
    ],
)
def test_prose_is_split_as_in_the_english_web_treebank(text, sentences):
    assert split(text) == sentences


@pytest.mark.parametrize("width", [12, 30, 50, 72])
def test_hard_wrapping_changes_nothing(width):
    text = "Last week Mr. Jones of New York sold his old boat. It had, I think, leaked since May. " * 3
    assert formats.read_string(textwrap.fill(text, width)) == formats.read_string(text)


def test_a_sentence_has_its_id_text_spacing_and_line():
    sentence = formats.read_string("Hi.\n\nGo\thome,\nkids")[1]
    assert sentence.comments == ("# sent_id = 2", "# text = Go home, kids")
    assert sentence.misc == ("_", "SpaceAfter=No", "_", "_")
    assert sentence.error("", 4).line == 4


def test_tokenised_text_keeps_its_words():
    assert split("can't  stop. now\n\n\xa0 U.S.\n", "tokens") == ["can't stop. now", "\xa0 U.S."]


def test_prose_must_be_asked_for():
    with pytest.raises(InputError, match="--from text"):
        formats.read_bytes(b"Dogs bark.", "f")


@given(
    st.text("aI1sn't’.,-@/:\"() \n\t\xa0\u2028é中") | st.text(st.characters(codec="utf-8", min_codepoint=1))
)
def test_no_character_is_lost_and_the_words_spell_the_text(text):
    text = f"A {text}".replace("\ufeff", "")
    sentences = formats.read_string(text, "text")
    assert "".join("".join(s.text for s in sentences).split()) == "".join(text.split())
    assert all(sentence.spelled_text() == sentence.text for sentence in sentences)
    assert formats.read_string("".join(map(formats.to_text, sentences))) == sentences
