"""Files as people save them, and damaged ones: by path, by standard input and by upload."""

import io
import re
import sys

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from synsem import formats
from synsem.errors import InputError
from synsem.formats.limits import MAX_LINE, MAX_WORDS
from tests.formats.samples import CONLL08, CONLL09, FINNISH, PLAIN, ROLES, STANDOFF, WRITABLE, tabbed

SAVED_AS = {
    "byte order mark": lambda text: "\ufeff" + text,
    "CRLF": lambda text: text.replace("\n", "\r\n"),
    "CR": lambda text: text.replace("\n", "\r"),
    "no final blank line": lambda text: text[:-1],
    "no final newline": lambda text: text[:-2],
    "many blank lines": lambda text: "\n\n" + text.replace("\n\n", "\n\n\n\n"),
    "spaces in blank lines": lambda text: text.replace("\n\n", "\n \t \n"),
    "trailing tabs": lambda text: text.replace("\n", "\t\t\n"),
    "trailing tabs trimmed": lambda text: re.sub("\t+\n", "\n", text),
    "single spaces": lambda text: text.replace("\t", " "),
    "aligned": lambda text: re.sub("([^\t\n]*)\t", lambda cell: cell[1].ljust(11) + " ", text),
    "padded cells": lambda text: text.replace("\t", "  \t"),
    "title": lambda text: "2027 corpus, second draft\n" + text,
    "title and blank line": lambda text: "My corpus\n\n" + text,
    "column names": lambda text: "ID\tFORM\tLEMMA\tUPOS\tXPOS\tFEATS\tHEAD\n" + text,
}


@pytest.fixture(params=["path", "stdin", "upload"])
def read(request, tmp_path, monkeypatch):
    def read(content, **options):
        data = content if isinstance(content, bytes) else content.encode()
        if request.param == "upload":
            return formats.read_bytes(data, "upload", **options)
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(data)))
        (tmp_path / "file.txt").write_bytes(data)
        return formats.read("-" if request.param == "stdin" else tmp_path / "file.txt", **options)

    return read


@pytest.mark.parametrize("change", SAVED_AS)
def test_the_same_result_as_the_clean_file(read, change):
    for _, text in WRITABLE:
        assert "".join(map(formats.to_text, read(SAVED_AS[change](text), allow_text=True))) == text


def test_files_can_be_concatenated(read):
    assert read(PLAIN + "\ufeff" + ROLES) == read(PLAIN) + read(ROLES)


@pytest.mark.parametrize("word", ["26 000", "_", "#", "#tag", "-", "\xa0", "\u2028", "\x85", '"'])
def test_words_stay_words(read, word):
    assert read(ROLES.replace("\tKim\tKim", f"\t{word}\t{word}"))[0].forms[0] == word


def test_a_word_with_a_space_in_aligned_columns(read):
    text = PLAIN.replace("\tJo\tJo", "\t26 000\t26 000")
    assert read(text.replace("\t", "   ")) == read(text)
    with pytest.raises(InputError, match=r":12: .*separate columns with tabs"):
        read(text.replace("\t", " "))


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (PLAIN.replace("\t4\taux\t4:aux\t_", ""), ":5: the row has 6 columns"),
        (PLAIN.replace("\t4\taux", "\t6\taux"), ":5: head '6' is out of range"),
        (PLAIN.replace("\t4\taux", "\t-1\taux"), ":5: head '-1' is out of range"),
        (PLAIN.replace("\t4\taux", "\tx\taux"), ":5: head 'x' is not a word id"),
        (PLAIN.replace("3\tn't", "2\tn't"), ":6: id 2 is repeated"),
        (PLAIN.replace("5\t.", "6\t."), ":8: id 5 is skipped"),
        (PLAIN.replace("2-3", "2-9"), ":4: the range goes past"),
        (PLAIN.replace("1.1\tis", "2.1\tis"), ":13: empty node 2.1"),
        (PLAIN.replace("\tcan\t", "\t\t"), ":5: column 3 is empty"),
        (PLAIN.replace("\n\n", "\n"), ":9: .*blank line missing"),
        (PLAIN + "# sent_id = c\n", ":17: there are comments here but no words"),
        (ROLES.replace("swim.01", "_"), ":3: the sentence has 1 predicate but 2 role columns"),
        (CONLL09.replace("_\t_\tA0", "Y\tdog.01\tA0"), ":1: the sentence has 2 predicates but 1 role column"),
        (FINNISH.replace("2:PBArg", "7:PBArg"), ":1: a role names word '7'"),
        (PLAIN.encode("cp1252"), ":11: the text is not UTF-8.*--encoding"),
        (PLAIN.encode("utf-16"), ":1: .*--encoding"),
        (b"\x89PNG\0\0\0", ":1: this is a binary file"),
        (" \n\n", ":1: the file is empty"),
        (CONLL09 + CONLL08, ":1: the file could be conll09 or conll08; say which with --from"),
        ("# global.columns = ID FORM UPOS\n1\tHi\tINTJ\n", ":1: of CoNLL-U Plus"),
        ("1\tDogs\n2\tbark\n", ":1: the row has 2 columns"),
        ("1 Dogs dog NOUN\n2 bark bark VERB\n", ":1: the row has 4 columns"),
        (CONLL09.replace("\t", ","), ":1: expected word id 1"),
        (re.sub(r"(?m)^\d\t", "", CONLL09), ":1: expected word id 1"),
    ],
    ids=lambda value: value if isinstance(value, str) and value.startswith(":") else "",
)
def test_a_fault_is_named_with_its_line_and_never_parsed_as_prose(read, content, message):
    with pytest.raises(InputError, match=message):
        read(content, allow_text=True)


@pytest.mark.parametrize("encoding", ["cp1252", "utf-16"])
def test_another_encoding_can_be_named(read, encoding):
    assert read(PLAIN.encode(encoding), encoding=encoding) == read(PLAIN)


def test_limits(read):
    def chain(words):
        return tabbed("".join(f"{word} w _ _ _ _ {word - 1} dep _ _\n" for word in range(1, words + 1)))

    assert formats.to_text(read(chain(MAX_WORDS))[0]) == chain(MAX_WORDS)
    for content in (
        chain(MAX_WORDS + 1),
        chain(3 * MAX_WORDS),
        "word " * (MAX_WORDS + 1),
        "a" * (MAX_LINE + 1),
    ):
        with pytest.raises(InputError, match=r":1: .*limit"):
            read(content, allow_text=True)


def test_broken_sentences_are_listed_and_kept(tmp_path):
    damaged = ROLES.replace("\thello\tINTJ", "")
    first, broken, last = items = list(formats.read_bytes_lenient(damaged.encode(), "f"))
    assert (first.sent_id, broken.error.line, last.sent_id) == ("a", 10, "c")
    formats.write(items, tmp_path / "out")
    assert (tmp_path / "out").read_text() == damaged


@st.composite
def damaged_files(draw):
    pieces = re.split(
        r"([\t\n])", draw(st.sampled_from([FINNISH, STANDOFF, *(text for _, text in WRITABLE)]))
    )
    junk = st.sampled_from(
        ["", "\t", "\n", "\n\n", " ", "#", "_", "Y", "0", "1-2", "0.1", "²", "9" * 5000, "|"]
    )
    for _ in range(draw(st.integers(1, 3))):
        pieces[draw(st.integers(0, len(pieces) - 1))] = draw(junk | st.text(max_size=3))
    return "".join(pieces).encode()


@settings(max_examples=400)
@given(damaged_files() | st.binary(), st.sampled_from([None, *formats.READABLE]))
def test_any_input_is_refused_or_can_be_stored(data, format):
    try:
        sentences = formats.read_bytes(data, "f", format, allow_text=True, treebank=PLAIN.encode())
    except InputError as error:
        assert error.file == "f" and error.line
        return
    for sentence in sentences:
        back = formats.from_text(formats.to_text(sentence), formats.own_format(sentence))
        assert (back.forms, back.dependencies) == (sentence.forms, sentence.dependencies)
        assert (back.senses, back.roles) == (sentence.senses, sentence.roles)
