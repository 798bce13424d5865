"""Splitting and joining, and the cells that must follow an edit."""

from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from synsem import InputError, formats
from synsem.annotation import Draft, Editor, Scheme, pins, tokens
from synsem.annotation.draft import LAYERS, facts
from synsem.transitions import ANY, Goal
from tests.annotation.support import changed_lines
from tests.formats.samples import PLAIN, ROLES, tabbed
from tests.strategies import drafts, sentences

WITH_RANGE, WITH_EMPTY_NODE = (Draft.of(sentence, Scheme()) for sentence in formats.read_string(PLAIN))
GAVE_UP = Draft.of(formats.read_string(ROLES)[0], Scheme())


def text(draft):
    return formats.to_text(draft.sentence)


def test_splitting_a_word_renumbers_ranges_empty_nodes_and_deps():
    assert text(tokens.split_word(WITH_EMPTY_NODE, 1, ["J", "o"])) == tabbed("""\
# sent_id = b
# text = Jo at café
1 J J PROPN NNP _ 0 root 2.1:nsubj SpaceAfter=No
2 o o PROPN NNP _ _ _ _ _
2.1 is be VERB VBZ _ _ _ 0:root _
3 at at ADP IN _ 4 case 4:case _
4 café café NOUN NN _ 1 nmod 1:nmod:at|2.1:obl _
""")
    assert tokens.split_word(WITH_RANGE, 1, ["K", "im"]).sentence.ranges[0][:2] == (3, 4)
    assert tokens.split_word(WITH_RANGE, 3, ["n", "'t"]).sentence.ranges[0][:2] == (2, 4)


def test_pieces_that_do_not_spell_the_word_become_a_multiword_token():
    split = tokens.split_word(WITH_RANGE, 4, ["swim", "it"])
    assert [span[:2] for span in split.sentence.ranges] == [(2, 3), (4, 5)]
    assert split.sentence.spelled_text() == "Kim can't swim."
    assert tokens.join_words(split, 4).sentence == WITH_RANGE.sentence


def test_a_tree_that_is_not_being_annotated_stays_a_tree():
    draft = replace(GAVE_UP, scheme=Scheme(LAYERS["roles"]))
    split = tokens.split_word(draft, 1, ["a", "b"])
    assert split.sentence.dependencies[1] == (1, 2, "dep")
    halves = [
        half for word in range(2, len(draft.sentence) + 1) for half in tokens.split_sentence(draft, word)
    ]
    for each in (split, tokens.join_sentences(draft, draft), *halves):
        assert (each.sentence.tree_problems(), each.sentence.heads.count(0)) == ([], 1)
        assert each.given.heads == each.sentence.heads


def test_joining_words_keeps_the_text_and_the_higher_words_head():
    joined = tokens.join_words(WITH_RANGE, 2).sentence
    assert (joined.forms, joined.ranges, joined.heads) == (("Kim", "can't", "swim", "."), (), (3, 3, 0, 3))
    joined = tokens.join_words(WITH_EMPTY_NODE, 2).sentence
    assert (joined.forms, joined.labels) == (("Jo", "at café"), ("root", "nmod"))
    with pytest.raises(InputError, match="multiword"):
        tokens.join_words(WITH_RANGE, 1)


def test_joining_sentences_renumbers_the_second_and_leaves_its_root_headless():
    joined = tokens.join_sentences(WITH_RANGE, WITH_EMPTY_NODE).sentence
    assert joined.heads == (4, 4, 4, 0, 4, None, 8, 6)
    assert (joined.deps[5:], joined.empty_nodes[0][:2]) == (
        ("6.1:nsubj", "8:case", "6:nmod:at|6.1:obl"),
        (6, 1),
    )
    assert (joined.sent_id, joined.text) == ("a", "Kim can't swim. Jo at café")


@given(sentences(), st.data())
def test_joining_undoes_splitting_a_word(sentence, data):
    word = data.draw(st.integers(1, len(sentence)))
    sentence = tokens.with_cell(tokens.with_cell(sentence, "forms", word, "ab"), "lemmas", word, "ab")
    draft = replace(Draft.of(sentence, Scheme()), pins=tuple(facts(sentence)))
    split = tokens.split_word(draft, word, ["a", "b"])
    assert len(split.pins) == len(draft.pins)
    assert tokens.join_words(split, word) == draft


@given(drafts(), st.data())
def test_any_run_of_splits_and_joins_can_be_stored_and_keeps_its_pins_true(sentence, data):
    draft = replace(Draft.of(sentence, Scheme()), pins=tuple(facts(sentence)))
    steps = [
        lambda word: tokens.split_word(draft, word, ["a", "b", "c"]),
        lambda word: tokens.join_words(draft, word),
        lambda word: data.draw(st.sampled_from(tokens.split_sentence(draft, word))),
        lambda word: tokens.join_sentences(draft, draft),
    ]
    for step in data.draw(st.lists(st.sampled_from(steps), min_size=1, max_size=4)):
        try:
            draft = step(data.draw(st.integers(1, len(draft.sentence))))
        except InputError:
            continue
        stored = Draft.from_stored(draft.as_stored(), draft.scheme)
        assert (facts(stored.sentence), stored.sentence.forms) == (
            facts(draft.sentence),
            draft.sentence.forms,
        )
        assert all(pins.holds(pin, draft.sentence) for pin in draft.pins)


def test_a_changed_arc_replaces_its_copy_in_deps_and_changing_it_back_restores_the_subtype():
    moved = Editor().pin(WITH_EMPTY_NODE, Goal("dependency", 1, 3, "obl")).draft
    assert moved.sentence.deps[2] == "1:obl|1.1:obl"
    assert Editor().pin(moved, Goal("dependency", 1, 3, "nmod")).draft.sentence == WITH_EMPTY_NODE.sentence


def test_v_cells_stay_with_their_predicate(assistant):
    locked = replace(GAVE_UP, locked_layers=frozenset(["syntax", "roles"]))
    relabelled = Editor(assistant).pin(locked, Goal("role", 2, 1, "ARG2")).draft
    assert changed_lines(text(GAVE_UP), text(relabelled)) == [
        text(GAVE_UP).split("\n")[2].replace("ARG0", "ARG2", 1)
    ]

    def column(draft, index):
        return [line.split("\t")[index] for line in text(draft).split("\n")[2:6]]

    self_role = Editor().pin(GAVE_UP, Goal("role", 2, 2, "ARG3")).draft
    assert column(self_role, 11) == ["ARG0", "ARG3", "C-V", "ARG1"]
    stored = Draft.from_stored(self_role.as_stored(), Scheme())
    assert text(Editor().pin(stored, Goal("role", 2, 2, ANY, False)).draft) == text(GAVE_UP)
    assert column(Editor().pin(GAVE_UP, Goal("sense", 1, 1, "kim.01")).draft, 11) == ["V", "_", "_", "_"]
    assert column(tokens.split_word(GAVE_UP, 1, ["K", "im"]), 11) == ["ARG0", "_", "V", "C-V"]
