"""What synsem writes as plain CoNLL-U passes the official validator at level 2."""

import subprocess
import sys

import pytest

from synsem import formats
from tests.formats.samples import PLAIN, ROLES

pytest.importorskip("udtools")


def parsed(sentence):
    size = len(sentence)
    tagged = sentence.with_tags(sentence.forms, ("X",) * size, sentence.xpos, sentence.feats)
    return tagged.with_parse(tuple(range(size)), ("root", *["dep"] * (size - 1)), None)


@pytest.mark.parametrize(
    "sentences",
    [
        map(formats.without_roles, formats.read_string(ROLES)),
        map(parsed, formats.read_string(PLAIN)),
        map(parsed, formats.read_string("“Kim can’t,”\tsaid\nDr. Lee.  It cost 26\xa0000.")),
    ],
    ids=["without roles", "parsed treebank", "parsed text"],
)
def test_output_is_valid(sentences, tmp_path):
    formats.write(sentences, tmp_path / "out.conllu")
    command = [sys.executable, "-m", "udtools.cli", "--lang", "en", "--level", "2", tmp_path / "out.conllu"]
    result = subprocess.run(command, capture_output=True, text=True)
    assert result.returncode == 0 and "PASSED" in result.stderr, result.stderr
