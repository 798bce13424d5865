import json
import subprocess
import sys

from synsem.folders import APP_FOLDER

EXAMPLES = APP_FOLDER / "sample_data/examples.conllu"


def conllu(*heads):
    return "".join(
        f"{word}\tw\t_\t_\t_\t_\t{head}\tdep\t_\t_\n" for word, head in enumerate(heads, 1)
    ).encode()


def test_json_lists_what_each_failure_loses(synsem):
    report = json.loads(synsem("oracle", EXAMPLES, "--json").out)
    [failure] = report["failures"]
    assert (report["sentences"], failure["sentence"], failure["lost_dependencies"]) == (4, 4, [])
    assert failure["lost_roles"] == [{"head": 2, "dependent": 7, "label": "ARG1"}]


def test_the_complete_set_loses_nothing(synsem):
    report = json.loads(synsem("oracle", EXAMPLES, "--transitions", "complete", "--json").out)
    assert report == {"sentences": 4, "failures": []}


def test_the_report_explains_on_request(synsem):
    plain, explained = (synsem("oracle", EXAMPLES, *flags).out for flags in ([], ["--explain"]))
    assert "75.00%" in plain and "Sentence 4, crossing roles: ARG1(washed → apples)" in plain
    assert explained.startswith(plain) and "buries “washed”" in explained


def test_a_cycle_is_a_failure_but_an_unreadable_file_is_an_error(synsem):
    code, out, _ = synsem("oracle", "-", "--json", stdin=conllu(2, 1))
    assert (code, json.loads(out)["failures"][0]["causes"]) == (0, ["malformed gold"])
    code, out, err = synsem("oracle", "-", stdin=conllu(0, 9))
    assert (code, out) == (2, "") and "<stdin>:2:" in err


def test_words_without_parses_are_refused(synsem):
    code, _, err = synsem("oracle", "-", stdin=conllu("_", "_"))
    assert code == 2 and "needs gold parses" in err


def test_it_loads_no_heavy_library():
    command = [sys.executable, "-X", "importtime", "-c", "from synsem.cli import main; main()"]
    log = subprocess.run([*command, "oracle", EXAMPLES, "--explain"], capture_output=True, check=True).stderr
    imported = {line.split()[-1] for line in log.decode().splitlines()}
    assert "synsem.transitions" in imported
    assert not imported & {"torch", "numba", "pandas", "streamlit"}
