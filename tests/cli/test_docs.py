"""The manual's examples are run, and its links are followed."""

import doctest
import re
import shlex
import shutil
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md")), *ROOT.glob("synsem/bundled/*/README.md")]
# These need the network, minutes of training or a person, so only their options are checked.
NOT_RUN = re.compile(r"^synsem (app|download|train|export) |ann\.conllu|--model |--scheduler |\$")


@pytest.fixture
def folder(tmp_path, monkeypatch):
    """A user's folder, with a file for each name that the examples use."""
    samples = shutil.copytree(ROOT / "sample_data", tmp_path / "sample_data")
    for name in ("corpus", "gold", "parsed", "test"):
        shutil.copy(samples / "english.conllu", tmp_path / f"{name}.conllu")
    shutil.copy(samples / "english.txt", tmp_path / "story.txt")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("SYNSEM_DATA", str(tmp_path / "data"))


def pages_with(text):
    chosen = [page for page in PAGES if text in page.read_text(encoding="utf-8")]
    return pytest.mark.parametrize("page", chosen, ids=lambda page: str(page.relative_to(ROOT)))


@pages_with(">>> ")
def test_python_examples(page, folder):
    result = doctest.testfile(str(page), module_relative=False, encoding="utf-8")
    assert result.attempted > 0
    assert result.failed == 0


@pages_with("```")
def test_commands(page, folder, synsem):
    blocks = "".join(page.read_text(encoding="utf-8").replace("\\\n", " ").split("```")[1::2])
    for command in re.findall(r"^synsem .*", blocks, re.MULTILINE):
        arguments = shlex.split(command, comments=True)[1:]
        result = synsem(*arguments, *["--help"] * bool(NOT_RUN.search(command)))
        assert result.code == 0, f"{command}: {result.err}"


@pages_with("](")
def test_links(page):
    prose = re.sub(r"(?s)```.*?```|`.*?`", "", page.read_text(encoding="utf-8"))
    for target, anchor in re.findall(r"\]\((?!http)([^)#]*)#?([^)]*)\)", prose):
        linked = page.parent / target if target else page
        assert linked.exists(), target
        if anchor:
            headings = re.findall(r"^#+ (.*)", linked.read_text(encoding="utf-8"), re.MULTILINE)
            assert anchor in [
                re.sub(r"[^\w -]", "", heading.lower()).replace(" ", "-") for heading in headings
            ]
