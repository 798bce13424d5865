"""The remarks above the diagram: what is unusual about this derivation, and what to do about it."""

from collections.abc import Iterator
from functools import lru_cache
from typing import TYPE_CHECKING

from synsem.drawing import arcs_of
from synsem.drawing.narration import describe_goals
from synsem.transitions import Goal, why_no_oracle
from synsem.ui.components import Note
from synsem.ui.corpora import FIGURE_1, Corpus
from synsem.ui.debugger.derivation import Derivation, foreign_labels, has_layers_of
from synsem.ui.errors.wording import right_action_text
from synsem.ui.text import counted

if TYPE_CHECKING:
    from synsem.parser import Parser

MOST_NAMED = 3
TO_MODEL = {"follow-model": "Show the model's parse, with scores"}


def notes_on(derivation: Derivation, *, is_loading: bool) -> list[Note]:
    request = derivation.request
    notes = []
    if request.corrections:
        text = f"{counted(len(request.corrections), 'correction')}; changed arcs have an amber label."
        notes.append(Note(text, "notice", {"undo": "Undo", "clear": "Clear"}))
    elif remark := request.sentence.comment("note"):
        notes.append(Note(remark))
    if is_loading:
        return [*notes, *_on_oracle(derivation), Note("Loading the model for its scores…")]
    if request.follow == "model":
        return [*notes, *_on_model(derivation)]
    return [*notes, *_on_oracle(derivation), *_on_scores(derivation)]


def explanation(derivation: Derivation, step: int) -> list[Note]:
    """What is wrong with the action after `step` others, for someone who has come from the Errors page."""
    from synsem.analysis.errors.referee import Referee  # its package imports pandas

    trace, gold = derivation.trace, derivation.gold
    if not gold or not trace.scores or step >= len(trace.actions) or derivation.request.corrections:
        return []
    referee, state, action = Referee(gold), trace.states[step], trace.actions[step]
    if not referee.judges(state) or not (cost := referee.cost(state, action)).count:
        return []
    lost = describe_goals(state, cost.lost, MOST_NAMED)
    effect = f"gives up {lost}" if lost else "adds a role that is not gold"
    mistake = referee.mistake(state, cost, trace.scores[step])
    return [Note(f"At step {step}, {action} {effect}. {right_action_text(*mistake[2:])}", "wrong")]


def _on_model(derivation: Derivation) -> Iterator[Note]:
    request = derivation.request
    if request.corpus.name == FIGURE_1 and derivation.gold is None:
        yield Note(
            "The paper's sentence in the model's own labels.", buttons={"follow-oracle": "Back to Figure 3"}
        )
    elif request.parser and (warning := _mismatch(request.parser, request.corpus)):
        yield Note(warning, "notice")
    if request.sentence.has_syntax and (reason := why_no_oracle(request.sentence)):
        yield Note(f"The oracle cannot follow this sentence, because {reason}.", "notice")
    if count := len(derivation.wrong_arcs):
        yield Note(f"Struck through: {counted(count, 'arc')} that the reference parse does not have.")


def _on_oracle(derivation: Derivation) -> Iterator[Note]:
    gold, trace = derivation.request.sentence, derivation.uncorrected
    built = {arc[:4] for arc in arcs_of(trace.result)}
    layers = {"syntax": trace.system.has_syntax, "role": trace.system.has_roles}
    lost = [arc for arc in arcs_of(gold) if layers[arc.layer] and arc[:4] not in built]
    if lost:
        goals = [Goal("role" if arc.layer == "role" else "dependency", *arc[1:4]) for arc in lost]
        listed = describe_goals(trace.states[0], goals, MOST_NAMED)
        could_fetch = trace.system.transitions == "paper" and any(arc.layer == "role" for arc in lost)
        yield Note(f"Not derived: {listed}.", "notice", {"complete": "Allow M-FETCH"} if could_fetch else {})


def _on_scores(derivation: Derivation) -> Iterator[Note]:
    request, parser = derivation.request, derivation.request.parser
    if derivation.trace.scores:
        if parser and (warning := _mismatch(parser, request.corpus)):
            yield Note(warning, "notice")
    elif parser is None:
        if request.corpus.name == FIGURE_1:
            text = "The paper's Figure 3. Its labels (sbj, vc, A1…) are not the model's, so it has no scores."
            yield Note(text, buttons=TO_MODEL)
    elif foreign := foreign_labels(parser, request.corpus):
        yield Note(
            f"No scores: these labels ({', '.join(foreign[:3])}…) are not the model's.", buttons=TO_MODEL
        )
    elif not has_layers_of(request.sentence, parser.system):
        lacking = "roles" if request.sentence.predicates is None else "syntax"
        yield Note(
            f"No scores: the model also builds {lacking}, and this sentence has none.", buttons=TO_MODEL
        )
    else:
        yield Note(
            "No scores: this derivation takes actions that the model's system lacks.", buttons=TO_MODEL
        )


@lru_cache(maxsize=24)
def _mismatch(parser: Parser, corpus: Corpus) -> str | None:
    return parser.mismatch(corpus.sample)
