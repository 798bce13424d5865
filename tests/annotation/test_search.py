"""The search under pins, and its penalties. None of this depends on what the bundled model parses."""

from dataclasses import dataclass, replace
from math import log

import pytest

from synsem.annotation import Draft, Editor, Scheme
from synsem.annotation import assistant as assistants
from synsem.annotation.chooser import Chooser
from synsem.annotation.penalties import BURIED, CHECKED, SHOWN, Penalties
from synsem.annotation.search import WIDTH, Search
from synsem.sentence import Predicate, Sentence
from synsem.transitions import Action, Goal, State, System, Trace, oracle_trace
from tests.annotation.support import EXAMPLES

UNDERIVABLE = EXAMPLES[3]
SHOWN_PARSE = replace(
    Sentence.from_words(["Mia", "sold", "old", "bread"]),
    heads=(2, 0, 4, 2),
    labels=("nsubj", "root", "amod", "obj"),
    predicates=(Predicate(2, "sell.01", ((1, "ARG0"), (4, "ARG1"))),),
)

# A toy model that reads "prices rise" as a noun phrase, with little doubt of the rest once it has.
GARDEN_PATH = {
    "": {"S-SHIFT": 1},
    "S-SHIFT": {"S-LEFT(compound)": 0.6, "S-LEFT(nsubj)": 0.4},
    "S-LEFT(compound)": {"S-SHIFT": 1},
    "S-LEFT(nsubj)": {"S-SHIFT": 1},
    "S-LEFT(compound) S-SHIFT": {"S-RIGHT(amod)": 0.99, "S-RIGHT(advmod)": 0.01},
    "S-LEFT(nsubj) S-SHIFT": {"S-RIGHT(advmod)": 0.99, "S-RIGHT(amod)": 0.01},
}


@dataclass
class ToyBranch:
    state: State

    def choices(self):
        actions = list(map(str, self.state.actions))
        known = GARDEN_PATH.get(" ".join(actions[1:] or actions), {})
        return [(-log(probability), Action.parse(action)) for action, probability in known.items()]

    def after(self, action):
        return ToyBranch(self.state.apply(action))


def labels_under(pin, width):
    sentence, system = Sentence.from_words(["prices", "rise", "fast"]), System("syntax")
    chooser = Chooser(Draft.of(sentence, Scheme()), [pin, Goal("dependency", 0, 2, "root")], ())
    actions = Search(chooser, width=width).actions(ToyBranch(State.initial(sentence, system)))
    return Trace(sentence, system, tuple(actions)).result.labels


def test_a_pin_revises_the_choices_that_led_up_to_it():
    pin = Goal("dependency", 2, 3, "advmod")
    assert labels_under(pin, 1) == ("compound", "root", "advmod")
    assert labels_under(pin, WIDTH) == ("nsubj", "root", "advmod")
    assert labels_under(pin._replace(label="amod"), WIDTH) == ("compound", "root", "amod")


def penalty_of(parse, *pins):
    penalties, trace = Penalties(SHOWN_PARSE, (), pins), oracle_trace(parse)
    return sum(map(penalties, trace.states, trace.actions))


def with_roles(*roles):
    return replace(SHOWN_PARSE, predicates=(Predicate(2, "sell.01", roles),))


AT_OLD, AT_BREAD = Goal("dependency", 4, 3, "amod"), Goal("role", 2, 4, "ARG1")


@pytest.mark.parametrize(
    ("parse", "newest", "expected"),
    [
        (SHOWN_PARSE, AT_BREAD, 0),
        (replace(SHOWN_PARSE, labels=("obj", "root", "amod", "obj")), AT_OLD, CHECKED),
        (replace(SHOWN_PARSE, heads=(2, 0, 2, 2)), AT_BREAD, CHECKED),
        (replace(SHOWN_PARSE, labels=("nsubj", "root", "amod", "obl")), AT_OLD, SHOWN),
        (with_roles((4, "ARG1")), AT_BREAD, SHOWN),
        (with_roles((4, "ARG1")), Goal("sense", 4, 4), CHECKED),
        (with_roles((1, "ARG0"), (3, "ARG2"), (4, "ARG1")), AT_OLD, SHOWN + BURIED),
    ],
)
def test_what_comes_before_the_newest_pin_is_harder_to_change(parse, newest, expected):
    assert penalty_of(parse, newest) == pytest.approx(expected)


def test_nothing_counts_as_checked_while_the_person_skips_about():
    parse = replace(SHOWN_PARSE, labels=("obj", "root", "amod", "obj"))
    assert penalty_of(parse) == penalty_of(parse, AT_BREAD, AT_OLD) == SHOWN
    assert penalty_of(parse, AT_BREAD, AT_OLD, Goal("dependency", 2, 4), AT_BREAD) == CHECKED


def test_checked_roles_stay_even_if_no_derivation_has_them_all(assistant):
    later = Goal("sense", len(UNDERIVABLE), len(UNDERIVABLE), "end.01")
    result = Editor(assistant).pin(Draft.of(UNDERIVABLE, Scheme()), later).draft
    assert set(UNDERIVABLE.roles) <= set(result.sentence.roles)


def test_a_correction_does_not_depend_on_the_branches_kept_from_earlier_ones(assistant, monkeypatch):
    editor, draft = (
        Editor(assistant),
        assistant.suggest(Draft.of(Sentence.from_words(UNDERIVABLE.forms), Scheme())),
    )
    fixes = [Goal("dependency", 0, word, "root") for word in (1, 4, 6)]
    with_kept = [editor.pin(draft, fix) for fix in fixes]
    monkeypatch.setattr(assistants, "MOST_BRANCHES", 0)
    assert [editor.pin(draft, fix) for fix in reversed(fixes)] == with_kept[::-1]
