"""A draft from a file is not pinned, but a correction must not cost what the file had right."""

from dataclasses import replace

import pytest

from synsem.annotation import Draft, Editor, Scheme
from synsem.annotation.draft import facts
from synsem.sentence import Sentence
from synsem.transitions import Goal
from synsem.transitions.rules import S_RIGHT
from tests.annotation.support import EXAMPLES
from tests.annotation.test_pins import TEXTS

*_, UNDERIVABLE = EXAMPLES
WORDS = "They saw the man with the telescope on the hill .".split()  # noqa: SIM905


def relabelled_first_word(assistant, sentence):
    pin = Goal("dependency", sentence.heads[0], 1, "never-seen")
    return Editor(assistant).pin(Draft.of(sentence, Scheme()), pin).draft.sentence


@pytest.fixture(scope="module")
def runner_up(assistant):
    """A parse in which one label is the model's second choice: plausible, but no near tie."""
    for trace in assistant.parser.traces(assistant.parser.parse(TEXTS)):
        for step, scores in enumerate(trace.scores):
            first, second, *_ = *scores, None
            if second and first.transition == second.transition == S_RIGHT and 0.1 < scores[second] < 0.3:
                actions = (*trace.actions[:step], second)
                return assistant.parser.trace(trace.result, actions).result
    pytest.fail("the model has no such doubt about the sample text")


def test_a_plausible_imported_arc_survives_a_correction_elsewhere(assistant, runner_up):
    assert relabelled_first_word(assistant, runner_up).dependencies[1:] == runner_up.dependencies[1:]


def test_it_survives_a_change_of_lemma_too(assistant, runner_up):
    edited = Editor(assistant).set_cell(Draft.of(runner_up, Scheme()), len(runner_up), "lemmas", "stop").draft
    assert edited.sentence.dependencies == runner_up.dependencies


def test_parsing_again_gives_the_models_own_parse(assistant, runner_up):
    again = Editor(assistant).parse_again(Draft.of(runner_up, Scheme())).draft.sentence
    assert again.dependencies == assistant.parser.parse(runner_up)[0].dependencies != runner_up.dependencies


def test_labels_that_the_model_cannot_give_are_kept(assistant):
    own = assistant.parser.parse(Sentence.from_words(WORDS))[0]
    predicates = tuple(
        p._replace(sense="see.77", roles=tuple((word, f"{role}-new") for word, role in p.roles))
        for p in own.predicates
    )
    labels = tuple(label + ":new" * (label == "det") for label in own.labels)
    newer = replace(own, labels=labels, predicates=predicates)
    assert facts(relabelled_first_word(assistant, newer))[1:] == facts(newer)[1:]


def test_roles_that_no_derivation_has_are_kept(assistant):
    assert set(UNDERIVABLE.roles) <= set(relabelled_first_word(assistant, UNDERIVABLE).roles)
