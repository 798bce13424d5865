"""The corpora beside the checkout go in, are corrected, and come out."""

import random
import subprocess
import sys
from contextlib import suppress

import pytest

from synsem import InputError, formats
from synsem.annotation import Editor
from synsem.annotation.draft import facts
from synsem.annotation.session import Session
from synsem.transitions import Goal
from tests.annotation.support import by_hand, changed_lines, edit, exported, pin
from tests.formats import samples

LAYOUTS = [
    "conllx_danish/danish_ddt_test.conll",
    "finnish_propbank/fipb-ud-dev.conllu",
    "ud_chinese/zh_gsd-ud-dev.conllu",
    "ud_english/en_ewt-ud-dev.conllu",
    "ud_hebrew/he_iahltwiki-ud-dev.conllu",
    "up1_spanish/es_ancora-up-dev.conllu",
    "up2_japanese/ja_gsd-up-dev.conllup",
    "../es_ancora_2009/es_ancora-dev.conll09",
]


@pytest.mark.parametrize("part", ["train", "dev", "test"])
def test_importing_and_exporting_ewt_changes_nothing(shared, imported, part):
    path = shared / f"data/en_ewt/en_ewt-up-{part}.conllu"
    assert changed_lines(path.read_text("utf-8"), exported(imported(formats.stream(path)), True)) == []


def check_corrections(desk, sentences, assistant):
    before = exported(desk)
    assert before == "".join(map(formats.to_text, sentences))
    session, first = Session(desk, Editor(assistant)), sentences[0]
    wanted = [Goal("dependency", first.heads[0], 1, "mine")]
    wanted += [Goal("role", *role[:2], "MINE") for role in first.roles[:1]]
    for goal in wanted:
        pin(session, 1, *goal)
    edit(session, 1, "cell", word=1, column="lemmas", value="lemma")
    edit(session, 1, "accept")
    after = formats.from_text(exported(desk).split("\n\n")[0], formats.own_format(first))
    assert set(facts(after)) - set(facts(first)) == set(wanted)
    assert after.lemmas[0] == "lemma"
    assert len(changed_lines(before, exported(desk))) == len({goal.dependent for goal in wanted})

    edit(session, 1, "split word", word=1, value="a b")
    edit(session, 1, "join sentences")
    edit(session, 1, "accept")
    joined = formats.from_text(exported(desk).split("\n\n")[0], formats.own_format(first))
    assert len(joined) == len(first) + 1 + len(sentences[1])


@pytest.mark.parametrize("name", LAYOUTS)
def test_every_layout_can_be_corrected(shared, imported, assistant, name):
    sentences = formats.read(shared / "data/formats" / name)[:20]
    check_corrections(imported(sentences, gold=True), sentences, assistant)


@pytest.mark.parametrize("name", ["CONLL09", "CONLL08", "ROLES"])
def test_our_own_samples_can_be_corrected(imported, assistant, name):
    sentences = formats.read_string(getattr(samples, name))
    check_corrections(imported(sentences, gold=True), sentences, assistant)


def validate(text, tmp_path):
    pytest.importorskip("udtools")
    (tmp_path / "out.conllu").write_text(text, "utf-8")
    command = [sys.executable, "-m", "udtools.cli", "--lang", "en", "--level", "2", tmp_path / "out.conllu"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0 and "PASSED" in result.stderr, result.stderr


def correct_at_random(session, chance):
    for entry in list(session.desk.entries()):
        number = entry.number
        if session.desk.holder(number) != number:
            continue
        for _ in range(3):
            sentence = session.open(number).parts[0].sentence
            word, other = (chance.randint(1, len(sentence)) for _ in range(2))
            form = sentence.forms[word - 1]
            kind, fields = chance.choice(
                [
                    ("pin", {"pin": ["dependency", other, word, "", True]}),
                    ("pin", {"pin": ["dependency", 0, word, "", True]}),
                    ("pin", {"pin": ["dependency", sentence.heads[word - 1], word, "", False]}),
                    ("split word", {"word": word, "value": f"{form[:1]} {form[1:]}"}),
                    ("split word", {"word": word, "value": "de el"}),
                    ("join words", {"word": word}),
                    ("cell", {"word": word, "column": "forms", "value": "mended"}),
                    ("split sentence", {"word": word}),
                    ("join sentences", {}),
                ]
            )
            with suppress(InputError):
                edit(session, number, kind, **fields)
        for part in range(len(session.open(number).parts)):
            edit(session, number, "accept", part)


def test_a_corrected_treebank_passes_the_official_validator(shared, imported, assistant, tmp_path):
    sentences = formats.read(shared / "data/formats/ud_english/en_ewt-ud-dev.conllu")
    awkward = sorted(sentences, key=lambda s: (not s.empty_nodes, not s.ranges, len(s)))[:30]
    desk = imported(awkward, gold=True)
    correct_at_random(Session(desk, Editor(assistant)), random.Random(1))
    assert {entry.status for entry in desk.entries()} == {"accepted"}
    validate(exported(desk), tmp_path)


def test_corrected_text_passes_the_official_validator(imported, assistant, tmp_path):
    desk = imported(
        "“Kim can’t,”\tsaid\nDr. Lee.  It cost 26\xa0000. Dogs bark. We sail at dawn.", layers="syntax"
    )
    correct_at_random(Session(desk, Editor(assistant)), random.Random(1))
    validate(exported(desk), tmp_path)


def test_a_chain_of_2000_words_can_be_corrected(imported, assistant):
    rows = "".join(f"{word}\tw\tw\tX\t_\t_\t{word - 1}\tdep\t_\t_\n" for word in range(1, 2001))
    desk = imported(rows, gold=True)
    pin(Session(desk, Editor(assistant)), 1, "dependency", 1, 1000, "far")
    edit(by_hand(desk), 1, "accept")
    assert changed_lines(rows + "\n", exported(desk)) == ["1000\tw\tw\tX\t_\t_\t1\tfar\t_\t_"]
