import csv
import io
import re
import shutil
import subprocess
from dataclasses import replace
from xml.etree import ElementTree

import pytest
from markdown_it import MarkdownIt

from synsem import InputError
from synsem.drawing import derivation_rows
from synsem.drawing.exports import EXPORTS, export
from synsem.drawing.figures import parse_figure, step_figure
from synsem.drawing.tikz import figure_tikz
from synsem.transitions import oracle_trace

AWKWARD = ("%", "_", "&", r"\input", "$x$", "=#{^~}[a]--|<b>*字*")


@pytest.fixture
def awkward(figure1):
    return replace(figure1, forms=AWKWARD, labels=("a_b%", "root", "x&y", r"\par", "im", "tmp"))


def test_tikz_has_the_tree_above_and_the_roles_below(figure1):
    edges = re.findall(
        r"\\depedge\[(\w+) arc.*\]\{(\d)\}\{(\d)\}\{(.*)\}", figure_tikz(parse_figure(figure1))
    )
    expected = [("syntax", *arc) for arc in figure1.dependencies] + [("role", *arc) for arc in figure1.roles]
    assert sorted(edges) == sorted((layer, str(h or 7), str(d), label) for layer, h, d, label in expected)


def test_a_step_shows_its_stacks_and_its_newest_arc(figure1):
    figure = step_figure(oracle_trace(figure1), 9)
    assert dict(figure.captions) == {
        "step 9": "M-LEFT(A1)",
        "S": "[are expected]",
        "M": "[all]",
        "B": "[expected to reopen soon root]",
    }
    assert [arc.label for arc in figure.arcs if "faint" not in arc.classes] == ["sbj", "vc", "A1"]
    assert figure.sentence.senses == {3: "expect.01", 5: "_"}


def test_a_lifted_arc_is_restored_in_the_last_picture(examples):
    trace = oracle_trace(examples[2])
    arcs = (
        [a[1:4] for a in step_figure(trace, len(trace.actions) - back).arcs if a.dependent == 7]
        for back in (1, 0)
    )
    assert list(arcs) == [[(3, 7, "nmod↑nsubj")], [(2, 7, "nmod")]]


def test_words_stay_words_in_every_format(awkward):
    trace = oracle_trace(awkward)
    rows = list(derivation_rows(trace))
    assert set(AWKWARD) <= set(ElementTree.fromstring(export(trace, "svg", 3)).itertext())
    table = ElementTree.fromstring(MarkdownIt("js-default").render(export(trace, "markdown")))
    assert [[cell.text or "" for cell in row] for row in table.iter("tr")] == rows
    cells = list(csv.reader(io.StringIO(export(trace, "csv"))))
    assert [[cell.removeprefix("'") for cell in row] for row in cells] == rows
    assert not any(cell.startswith("=") for row in cells for cell in row)
    for format in ("latex", "tikz"):
        assert r"\input" not in export(trace, format) and r"\par" not in export(trace, format)


@pytest.mark.skipif(
    not (shutil.which("pdflatex") and shutil.which("pdftotext"))
    or subprocess.run(["kpsewhich", "tikz-dependency.sty", "standalone.cls"], capture_output=True).returncode,
    reason="needs pdflatex with tikz-dependency and standalone, and pdftotext",
)
@pytest.mark.parametrize("format", ["tikz", "latex"])
def test_latex_compiles_and_prints_the_words(awkward, tmp_path, format):
    (tmp_path / "a.tex").write_text(export(oracle_trace(awkward), format), encoding="utf-8")
    command = ["pdflatex", "-interaction=nonstopmode", "-halt-on-error", "-no-shell-escape", "a.tex"]
    compiled = subprocess.run(command, cwd=tmp_path, capture_output=True, timeout=120)
    assert compiled.returncode == 0, compiled.stdout[-1000:]
    printed = subprocess.run(["pdftotext", "a.pdf", "-"], cwd=tmp_path, capture_output=True, text=True).stdout
    assert all(text in printed for text in (*AWKWARD[:5], "a_b%", "x&y", "[U+5B57]"))


def test_a_step_must_exist_and_suit_the_format(figure1):
    trace = oracle_trace(figure1)
    for format, each in EXPORTS.items():
        with pytest.raises(InputError, match="no step 33" if each.shows_step else "every step"):
            export(trace, format, 33)


def test_notebooks_show_a_diagram_and_a_stepper(figure1):
    assert "expect.01" in ElementTree.fromstring(figure1._repr_svg_()).itertext()
    page = ElementTree.fromstring(oracle_trace(figure1)._repr_html_()).get("srcdoc")
    assert "mountStepper(" in page and "M-RIGHT(C-A1)" in page
