from xml.etree import ElementTree

from synsem.folders import APP_FOLDER

FIGURE_1 = APP_FOLDER / "sample_data/figure1.conll09"
EXAMPLES = APP_FOLDER / "sample_data/examples.conllu"
CYCLE = b"1\ta\t_\t_\t_\t_\t2\tx\t_\t_\n2\tb\t_\t_\t_\t_\t1\ty\t_\t_\n"


def test_the_oracle_prints_figure_3(synsem, shared):
    expected = (shared / "paper/figure3.tsv").read_text()
    assert synsem("trace", shared / "paper/figure1.conll09", "--oracle") == (0, expected, "")


def test_underivable_roles_are_reported(synsem):
    paper = synsem("trace", EXAMPLES, "--oracle", "--sentence", 4)
    assert paper.code == 0 and "Not derived: the role ARG" in paper.err
    complete = synsem("trace", EXAMPLES, "--oracle", "--sentence", 4, "--transitions", "complete")
    assert "M-FETCH(" in complete.out and not complete.err


def test_a_model_adds_probabilities(synsem):
    header, _, *rows = (
        line.split("\t") for line in synsem("trace", "-", stdin=b"She sold it.").out.splitlines()
    )
    assert header == ["step", "action", "S", "M", "B", "probability"]
    assert rows and all(0 < float(row[-1]) <= 1 for row in rows)


def test_a_cycle_can_be_drawn_but_not_derived(synsem):
    assert synsem("draw", "-", stdin=CYCLE).out.count('class="arc syntax"') == 2
    refusal = synsem("trace", "-", "--oracle", stdin=CYCLE)
    assert refusal.code == 2 and refusal.err.startswith("<stdin>:1:") and "1, 2 form a cycle" in refusal.err


def test_only_the_sentence_asked_for_has_to_be_readable(synsem):
    text = CYCLE.replace(b"\t2\tx", b"\t9\tx") + b"\n" + CYCLE
    assert synsem("draw", "-", "--sentence", 2, stdin=text).out.count('class="arc syntax"') == 2
    assert synsem("draw", "-", stdin=text).err.startswith("<stdin>:1: head '9' is out of range")
    assert (
        synsem("draw", "-", "--sentence", 3, stdin=text).err
        == "<stdin>: there is no sentence 3: the last is 2\n"
    )


def test_the_oracle_needs_a_gold_parse(synsem):
    refusal = synsem("trace", "-", "--oracle", "--from", "text", stdin=b"She sold it.")
    assert refusal.code == 2 and not refusal.out


def test_draw_goes_by_the_ending_of_the_name(synsem, tmp_path):
    for name in ("a.svg", "a.dot"):
        assert synsem("draw", FIGURE_1, "-o", tmp_path / name).code == 0
    assert "expect.01" in ElementTree.parse(tmp_path / "a.svg").getroot().itertext()
    assert '3 -> 4 [label="C-A1"' in (tmp_path / "a.dot").read_text()
    assert synsem("draw", FIGURE_1, "-o", tmp_path / "a.png").code == 2
    assert not (tmp_path / "a.png").exists()


def test_the_app_refuses_a_missing_file_before_it_starts(synsem, tmp_path):
    assert synsem("app", tmp_path / "no.conllu").err.endswith("no.conllu: there is no such file\n")
