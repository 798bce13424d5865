"""Save a parse that was corrected outside the editor, as the debugger's are."""

from collections.abc import Sequence
from dataclasses import replace

from synsem.annotation import pins
from synsem.annotation.assistant import action_pin
from synsem.annotation.desk import Desk
from synsem.annotation.draft import IN_PROGRESS, Draft, layer_of
from synsem.annotation.entries import Entry
from synsem.annotation.importing import Item, import_sentences
from synsem.annotation.workspace import DEFAULT_ANNOTATOR, Workspace
from synsem.errors import InputError
from synsem.sentence import Sentence, is_filled
from synsem.transitions import Action, Trace


def corrected_draft(
    start: Draft, parse: Sentence, uncorrected: Trace, corrections: Sequence[tuple[int, Action]]
) -> Draft:
    """The parse, with the pins that choosing these actions in the editor would have made."""
    draft = Draft(start.given, start.sentence, start.scheme, note=start.note).with_parse_of(parse)
    if not any(map(is_filled, draft.sentence.parser_columns()[1:3])):
        draft = replace(draft, sentence=draft.sentence.with_tags(*parse.parser_columns()))
    trace = uncorrected
    for step, action in corrections:
        pin = action_pin(trace, step, action, lambda: parse)
        if pin and layer_of(pin) in draft.scheme.layers and pins.holds(pin, draft.sentence):
            draft = pins.with_pin(draft, pin).draft
        trace = trace.correct(step, action)
        draft = replace(draft, actions=trace.actions[: step + 1])
    return draft


def find_or_import(
    workspace: Workspace, corpus: str, items: Sequence[Item], number: int
) -> tuple[Desk, Entry]:
    """Sentence `number` of these items, in the workspace's corpus of this name. What is missing is added."""
    if corpus not in workspace.corpora():
        import_sentences(workspace, corpus, items)
    desk, sentence = workspace.desk(corpus, DEFAULT_ANNOTATOR), items[number - 1]
    assert isinstance(sentence, Sentence)
    numbers = desk.numbers_of(sentence.forms)
    if not numbers:
        import_sentences(workspace, corpus, [sentence])
        numbers = desk.numbers_of(sentence.forms)
    entry = desk.open(number if number in numbers else numbers[0]) if numbers else None
    if not entry or not entry.is_current or [part.sentence.forms for part in entry.parts] != [sentence.forms]:
        raise InputError("the workspace has this sentence with other words; correct it on the Annotate page")
    return desk, entry


def save_draft(desk: Desk, entry: Entry, draft: Draft, *, accept: bool) -> None:
    if not desk.save(entry, [draft.accepted() if accept else replace(draft, status=IN_PROGRESS)]).is_current:
        raise InputError("another tab has just changed this sentence; save it again")
