import tomllib
from dataclasses import replace
from itertools import combinations
from xml.etree import ElementTree

import pytest
from hypothesis import given

from synsem.drawing import DrawnArc, arcs_of, diagram, parse_dot, svg_file
from synsem.drawing.layout import label_width, lay_out
from synsem.drawing.palette import DARK, LIGHT
from synsem.folders import APP_FOLDER
from synsem.sentence import Predicate, Sentence
from tests.strategies import drafts, sentences

AWKWARD = ["<b>", "&", "*a*", '"', "&amp;", "\\N", "</svg><script>", "]]>"]


def groups(svg, kind):
    found = ElementTree.fromstring(svg).iterfind(".//{*}g")
    return [group for group in found if kind in group.get("class").split()]


def word_places(sentence):
    places = (group.get("transform") for group in groups(diagram(sentence), "word"))
    numbers = (int(group.get("data-word")) for group in groups(diagram(sentence), "word"))
    return {word: float(place.removeprefix("translate(").split()[0]) for word, place in zip(numbers, places)}


def chain(words):
    sentence = Sentence.from_words(words)
    return replace(sentence, heads=tuple(range(len(words))), labels=("dep",) * len(words))


@given(drafts())
def test_every_arc_is_drawn_once_even_in_an_ill_formed_graph(sentence):
    drawn = [
        (arc.get("data-layer"), int(arc.get("data-head")), int(arc.get("data-dependent")))
        for arc in groups(svg_file(diagram(sentence, tags=True)), "arc")
    ]
    assert sorted(drawn) == sorted(arc[:3] for arc in arcs_of(sentence))


@given(drafts())
def test_no_two_arcs_share_a_line_and_every_label_fits(sentence):
    arcs = arcs_of(sentence)
    routes = lay_out(dict.fromkeys([*range(1, len(sentence) + 1), 0], 20), arcs).routes
    for arc, route in zip(arcs, routes):
        assert abs(route.head_x - route.dependent_x) > label_width(arc.label)
    for (first, one), (second, other) in combinations(zip(arcs, routes), 2):
        if first.layer == second.layer:
            assert min(abs(a - b) for a in one[:2] for b in other[:2]) > 7
            assert one.level != other.level or max(one[:2]) < min(other[:2]) or max(other[:2]) < min(one[:2])


@given(sentences())
def test_an_arc_passes_over_the_arcs_inside_it(sentence):
    arcs = [arc for arc in arcs_of(sentence) if arc.layer == "syntax"]
    routes = lay_out(dict.fromkeys([*range(1, len(sentence) + 1), 0], 20), arcs).routes
    for outer in routes:
        inside = [
            inner for inner in routes if min(outer[:2]) < min(inner[:2]) < max(inner[:2]) < max(outer[:2])
        ]
        assert all(inner.level < outer.level for inner in inside)


def test_words_and_labels_stay_text():
    sentence = replace(chain(AWKWARD), labels=tuple(AWKWARD), predicates=(Predicate(1, "<i>.01"),))
    svg = svg_file(diagram(sentence))
    assert [word.find("{*}text").text for word in groups(svg, "word")] == [*AWKWARD, "root"]
    assert sorted(arc.find("{*}text").text for arc in groups(svg, "arc")) == sorted(AWKWARD)
    assert "var(" not in svg


def test_a_control_character_leaves_the_svg_well_formed():
    assert groups(diagram(Sentence.from_words(["a\x0bb"])), "word")[0].find("{*}text").text == "a\ufffdb"


def test_dot_reads_no_word_as_markup():
    source = parse_dot(chain(["<b>", "\\N", "&amp;", 'a"b', "end\\"]))
    for label in ('"<b>"', r'"\\N"', '"&amp;amp;"', r'"a\"b"', r'"end\\"'):
        assert f"label={label}" in source


def test_an_arc_takes_classes_data_and_a_link():
    arc = DrawnArc("role", 1, 2, "A0", ("wrong",), {"step": 4}, href="./?corpus=a&step=4")
    svg = diagram(Sentence.from_words("ab"), [arc])
    assert groups(svg, "wrong")[0].get("data-step") == "4"
    assert ElementTree.fromstring(svg).find("{*}a").get("href") == arc.href


def test_hebrew_runs_from_right_to_left():
    places = word_places(chain(["הילד", "קרא", "PDF", "אתמול"]))
    assert places[1] > places[2] > places[3] > places[4] > places[0]


def test_chinese_gets_a_full_em_for_each_character():
    places = word_places(chain(["中华人民共和国", "中华人民共和国"]))
    assert places[2] - places[1] > 7 * 17


def test_a_long_chain_stays_low():
    svg = ElementTree.fromstring(diagram(chain(["word"] * 2000)))
    assert int(svg.get("height")) < 150


@pytest.mark.parametrize(("theme", "palette"), [("light", LIGHT), ("dark", DARK)])
def test_streamlit_has_the_same_colours_as_the_drawings(theme, palette):
    colours = tomllib.loads((APP_FOLDER / ".streamlit/config.toml").read_text())["theme"][theme]
    names = ("backgroundColor", "secondaryBackgroundColor", "textColor", "borderColor")
    assert [colours[name] for name in names] == [palette[name] for name in ("paper", "panel", "ink", "line")]
