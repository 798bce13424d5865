"""Decoding under pins. These hold for any model, so none depends on what the bundled one parses."""

from dataclasses import replace

import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from synsem import InputError, formats
from synsem.annotation import Draft, Editor, Scheme, pins, trees
from synsem.annotation.draft import LAYERS, facts
from synsem.folders import APP_FOLDER
from synsem.sentence import Sentence
from synsem.transitions import ANY, Action, Goal, Transition
from tests.annotation.support import EXAMPLES
from tests.strategies import LABELS, ROLES, sentences

SELF_ARC, SWAP, CROSSING, UNDERIVABLE = EXAMPLES
TEXTS = formats.read(APP_FOLDER / "sample_data/english.txt", allow_text=True)


def suggested(assistant, words):
    return assistant.suggest(Draft.of(Sentence.from_words(words), Scheme()))


def true_pins(sentence):
    """What is true of the sentence: its arcs with and without their labels, and absences of each kind."""
    words = range(1, len(sentence) + 1)
    present = [*facts(sentence), *(fact._replace(label=ANY) for fact in facts(sentence))]
    absent = [Goal("sense", w, w, label, False) for w in words for label in (ANY, "bark.01")]
    for kind, heads, labels in (("dependency", [0, *words], LABELS), ("role", words, ROLES)):
        pairs = [(h, w) for h in heads for w in words if kind == "role" or h != w]
        absent += [Goal(kind, *pair, label, False) for pair in pairs for label in (ANY, labels[0])]
    return st.sampled_from(present) | st.sampled_from([pin for pin in absent if pins.holds(pin, sentence)])


def assert_holds(draft, wanted):
    assert [pin for pin in wanted if not pins.holds(pin, draft.sentence)] == []
    assert draft.problems() == []
    assert draft.sentence.heads.count(0) == 1


@given(sentences(), st.data())
def test_any_pins_from_a_valid_parse_hold_in_a_well_formed_result(assistant, gold, data):
    chosen = data.draw(st.lists(true_pins(gold), min_size=1, max_size=14))
    draft = suggested(assistant, gold.forms)
    for count, pin in enumerate(chosen, 1):
        draft, released = Editor(assistant).pin(draft, pin)
        assert released == ()
        assert_holds(draft, chosen[:count])


@given(sentences(), st.data())
def test_pins_made_without_redecoding_hold_once_the_model_parses_again(assistant, gold, data):
    chosen = [
        pin for pin in data.draw(st.lists(true_pins(gold), max_size=14)) if pin.label or not pin.present
    ]
    draft = suggested(assistant, gold.forms)
    for pin in chosen:
        draft = Editor(assistant, redecodes=False).pin(draft, pin).draft
    assert_holds(assistant.parse_again(draft).draft, chosen)


@given(sentences(max_words=6), st.data())
def test_the_tree_survives_every_absence_at_once(assistant, gold, data):
    words = range(1, len(gold) + 1)
    others = [(h, w) for w in words for h in [0, *words] if h not in (w, gold.heads[w - 1])]
    absences = [Goal("dependency", *pair, ANY, False) for pair in data.draw(st.permutations(others))]
    draft = assistant.redecode(replace(suggested(assistant, gold.forms), pins=tuple(absences))).draft
    assert draft.sentence.heads == gold.heads


@pytest.mark.parametrize("gold", EXAMPLES, ids=lambda gold: gold.sent_id)
def test_pinning_a_whole_parse_gives_it_with_crossing_arcs_and_underivable_roles(assistant, gold):
    draft = suggested(assistant, gold.forms)
    others = [Goal("sense", w, w, ANY, False) for w in range(1, len(gold) + 1) if w not in gold.senses]
    for pin in [*facts(gold), *others]:
        draft = Editor(assistant).pin(draft, pin).draft
    assert draft.sentence.dependencies == gold.dependencies
    assert draft.sentence.senses == gold.senses
    assert set(gold.roles) <= set(draft.sentence.roles)


@given(st.sampled_from(TEXTS), st.data())
def test_pinning_what_the_parse_has_changes_nothing(assistant, text, data):
    start = draft = assistant.suggest(Draft.of(text, Scheme()))
    assert start.sentence.dependencies == assistant.parser.parse(text)[0].dependencies
    for pin in data.draw(st.lists(true_pins(start.sentence), max_size=6)):
        draft = Editor(assistant).pin(draft, pin).draft
    assert draft.sentence == start.sentence
    # Nor does it when the model really decodes again, although the draft now shows tags and predicates.
    assume(not trees.crossing_words(start.sentence))
    assert assistant.redecode(draft).draft.sentence == start.sentence


@given(sentences(), st.data())
def test_pinning_the_one_missing_crossing_arc_gives_the_gold_parse(assistant, gold, data):
    crossing = sorted(trees.crossing_words(gold))
    assume(crossing)
    word = data.draw(st.sampled_from(crossing))
    wrong_head = data.draw(st.integers(1, len(gold)).filter(lambda h: h not in (word, gold.heads[word - 1])))
    draft = pins.with_change(Draft.of(gold, Scheme()), Goal("dependency", wrong_head, word, "dep"))
    fix = Goal("dependency", gold.heads[word - 1], word, gold.labels[word - 1])
    assert Editor(assistant).pin(draft, fix).draft.sentence == gold


def test_a_crossing_pin_is_decoded_as_its_lifted_arc(assistant):
    draft = replace(Draft.of(CROSSING, Scheme()), pins=tuple(facts(CROSSING)))
    assert "nmod↑nsubj" in [action.label for action in assistant.trace(draft).actions]
    relabelled = Editor(assistant).pin(draft, Goal("dependency", 3, 4, "advmod")).draft
    assert relabelled.sentence.heads == CROSSING.heads


def test_the_newest_pin_wins_and_names_those_that_it_releases(assistant):
    editor, draft = Editor(assistant), suggested(assistant, SWAP.forms)
    older = [Goal("dependency", 0, 2, "root"), Goal("dependency", 2, 4, "conj"), Goal("role", 2, 1, "ARG0")]
    for pin in older:
        draft = editor.pin(draft, pin).draft
    for pin, expected in [
        (Goal("dependency", 1, 4), {older[1]}),
        (Goal("dependency", 0, 1), {older[0]}),
        (Goal("dependency", 4, 2), {older[0], older[1]}),  # its head, and the arc that closes a cycle
        (Goal("sense", 2, 2, ANY, False), {older[2]}),
    ]:
        result, released = editor.pin(draft, pin)
        assert set(released) == expected
        assert_holds(result, [pin, *(set(older) - expected)])


def test_gold_is_pinned_against_the_model_but_not_against_the_person(assistant):
    odd = replace(UNDERIVABLE, labels=("odd", "root", *["odd"] * 7))
    gold = Draft.of(odd, Scheme(), gold=True)
    result = Editor(assistant).pin(gold, Goal("dependency", 6, 7, "never-seen")).draft
    assert set(facts(result.sentence)) ^ set(facts(odd)) == {
        Goal("dependency", 2, 7, "odd"),
        Goal("dependency", 6, 7, "never-seen"),
    }
    assert set(result.origins().values()) == {"imported", "person"}


def test_a_draft_is_shown_as_given_and_only_its_locked_words_withstand_the_model(assistant):
    odd = Draft.of(replace(SWAP, labels=("cop", "root", *["cop"] * 4)), Scheme())
    assert assistant.suggest(odd) == odd
    locked = replace(odd, locked_words=frozenset([1, 4]))
    result = Editor(assistant).pin(locked, Goal("dependency", 2, 6, "punct")).draft
    assert [word for word, label in enumerate(result.sentence.labels, 1) if label == "cop"] == [1, 4]
    assert [role for role in result.sentence.roles if role.head == 4] == SWAP.roles[2:]
    assert set(result.origins().values()) == {"imported", "model", "person"}


def test_layers_that_are_not_annotated_are_neither_changed_nor_added(assistant):
    odd = replace(SWAP, labels=("odd", "root", *["odd"] * 4))
    roles_only = Editor(assistant).pin(Draft.of(odd, Scheme(LAYERS["roles"])), Goal("role", 2, 6)).draft
    assert roles_only.sentence.dependencies == odd.dependencies
    plain = assistant.suggest(Draft.of(formats.without_roles(odd), Scheme(LAYERS["syntax"])))
    assert Editor(assistant).pin(plain, Goal("dependency", 4, 5)).draft.sentence.predicates is None
    with pytest.raises(InputError, match="not being annotated"):
        Editor(assistant).pin(plain, Goal("role", 2, 1, "ARG0"))


def test_without_redecoding_faults_show_as_they_arise():
    editor, draft = Editor(), Draft.of(SWAP, Scheme())
    for pin, cause in [
        (Goal("dependency", 4, 2, "dep"), "A cycle: “baked”, “sold”"),
        (Goal("dependency", 2, 1, ANY, False), "No head: “Mia”"),
        (Goal("dependency", 0, 4), "Several roots: “baked”, “sold”"),
        (Goal("role", 5, 1, "ARG0"), "Roles without a predicate (choose its sense): “bread”"),
    ]:
        assert [problem.cause for problem in editor.pin(draft, pin).draft.problems()] == [cause]


@given(st.sampled_from(TEXTS), st.booleans(), st.data())
def test_a_chosen_action_is_taken_after_the_same_actions_and_pins_its_arc(assistant, text, gold, data):
    draft = replace(suggested(assistant, text.forms), locked_layers=LAYERS["both"] if gold else frozenset())
    assume(not trees.crossing_words(draft.sentence))
    trace = assistant.trace(draft)
    step = data.draw(st.sampled_from([s.step for s in trace.states[:-1] if len(s.allowed()) > 1]))
    others = [a for a in trace.scores[step] if a != trace.actions[step] and "↑" not in a.label]
    assume(others)
    action = data.draw(st.sampled_from(others))
    result = assistant.choose(draft, step, action).draft
    assume(not trees.crossing_words(result.sentence))
    assert assistant.trace(result).actions[: step + 1] == (*trace.actions[:step], action)
    made, replaced = (trace.states[step].arc(each) for each in (action, trace.actions[step]))
    expected = [(*made, True)] if made else [(*replaced[:2], ANY, False)] if replaced else []
    assert [pin[1:] for pin in result.pins] == expected
    assert_holds(result, result.pins)


def test_chosen_actions_are_kept_until_an_edit_contradicts_them(assistant):
    draft = replace(Draft.of(SWAP, Scheme()), pins=tuple(facts(SWAP)))
    actions = assistant.trace(draft).actions
    step = actions.index(Action(Transition.S_LEFT, "cc"))
    draft, released = assistant.choose(draft, step, Action(Transition.S_LEFT, "mine"))
    assert released == (Goal("dependency", 4, 3, "cc"),)
    later = Editor(assistant).pin(draft, Goal("dependency", 2, 6, "dep")).draft
    assert later.actions == draft.actions == (*actions[:step], Action(Transition.S_LEFT, "mine"))
    earlier = Editor(assistant).pin(draft, Goal("dependency", 2, 1, "dep")).draft
    assert earlier.actions == actions[: actions.index(Action(Transition.S_LEFT, "nsubj"))]
    assert earlier.sentence.labels[2] == "mine"


@pytest.mark.parametrize(
    "pin",
    [
        Goal("role", 2, 1, "V"),
        Goal("role", 2, 1, "A|B"),
        Goal("sense", 2, 2, "Y"),
        Goal("dependency", 2, 1, "a\tb"),
        Goal("dependency", 1, 1),
        Goal("dependency", 9, 1),
    ],
)
def test_pins_that_no_file_could_hold_are_refused(pin):
    with pytest.raises(InputError):
        Editor().pin(Draft.of(SWAP, Scheme()), pin)
