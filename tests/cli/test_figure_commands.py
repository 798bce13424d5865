import pytest

from synsem.folders import APP_FOLDER

FIGURE_1 = APP_FOLDER / "sample_data/figure1.conll09"


@pytest.mark.parametrize(
    ("name", "options", "holds"),
    [
        ("a.tex", [], r"\begin{longtable}"),
        ("a.tex", ["--step", 9], r"\depedge"),
        ("a.tex", ["--to", "tikz"], r"\depedge"),
        ("a.md", [], "| 9 | M-LEFT(A1) | are expected | all |"),
        ("a.csv", [], '"9","M-LEFT(A1)","are expected"'),
        ("a.html", [], "mountStepper("),
        ("a.svg", ["--step", 9], ">[are expected]<"),
        ("a.dot", ["--step", 9], "g_m: M-LEFT(A1)"),
        ("a.txt", [], "9\tM-LEFT(A1)\tare expected"),
    ],
)
def test_trace_goes_by_the_ending_of_the_name(synsem, tmp_path, name, options, holds):
    assert synsem("trace", FIGURE_1, "--oracle", "-o", tmp_path / name, *options).code == 0
    assert holds in (tmp_path / name).read_text(encoding="utf-8")


def test_a_step_past_the_end_leaves_no_file(synsem, tmp_path):
    refusal = synsem("trace", FIGURE_1, "--oracle", "--step", 33, "-o", tmp_path / "a.svg")
    assert refusal.code == 2 and "from 0 to 32" in refusal.err and not list(tmp_path.iterdir())


def test_draw_writes_tikz_and_the_role_graph(synsem, tmp_path):
    synsem("draw", FIGURE_1, "-o", tmp_path / "a.tex")
    assert (tmp_path / "a.tex").read_text().count(r"\depedge") == 10
    synsem("draw", FIGURE_1, "--no-syntax", "-o", tmp_path / "a.dot")
    assert (tmp_path / "a.dot").read_text().count("->") == 4
