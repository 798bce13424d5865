"""Two layouts that are only read: Finnish PropBank, and the stand-off files of Universal Propositions 2.0."""

from collections import defaultdict
from collections.abc import Mapping
from dataclasses import replace

from synsem.formats.conllu import read_conllu
from synsem.formats.table import HEAD_OF_CELL, Table, quote
from synsem.sentence import BLANK, Predicate, Sentence, is_filled

FINNISH_SENSE = "PBSENSE="
FINNISH_ROLE = ":PBArg"


def read_finnish(table: Table) -> Sentence:
    """The sense is an item of MISC, and each role an item of its argument's DEPS."""
    sentence = read_conllu(table)
    if sentence.predicates is not None:
        return sentence  # an export, joined to a file in this layout
    senses: dict[int, str] = {}
    roles: dict[int, list[tuple[int, str]]] = defaultdict(list)
    deps, misc = [], []
    for word, (arcs, items) in enumerate(zip(sentence.deps, sentence.misc), 1):
        for item in items.split("|"):
            if item.startswith(FINNISH_SENSE):
                senses[word] = item.removeprefix(FINNISH_SENSE) or BLANK
        for arc in arcs.split("|"):
            if FINNISH_ROLE in arc:
                predicate, _, label = arc.partition(":")
                roles[_word(table, predicate, word)].append((word, label))
        deps.append("|".join(arc for arc in arcs.split("|") if FINNISH_ROLE not in arc) or BLANK)
        misc.append(
            "|".join(item for item in items.split("|") if not item.startswith(FINNISH_SENSE)) or BLANK
        )
    predicates = tuple(
        Predicate(word, senses.get(word, BLANK), tuple(roles[word])) for word in sorted({*senses, *roles})
    )
    source = table.source("finnish")
    return replace(sentence, deps=tuple(deps), misc=tuple(misc), predicates=predicates, source=source)


def read_standoff(table: Table, treebank: Mapping[str | None, Sentence]) -> Sentence:
    """Rows of ID UP:PRED UP:ARGHEADS UP:ARGSPANS, joined to the treebank's sentence with the same id."""
    table.require_width(4, "Universal Propositions 2.0")
    sent_id = replace(Sentence.from_words([]), comments=table.comments).sent_id
    if sent_id is None:
        raise table.block.error("the sentence has no `# sent_id`, so its words cannot be looked up")
    if sent_id not in treebank:
        raise table.block.error(f"the treebank has no sentence with sent_id {quote(sent_id)}")
    sentence = treebank[sent_id]
    if len(sentence) != len(table):
        raise table.error(f"the sentence has {len(table)} words here and {len(sentence)} in the treebank")
    _, senses, arguments, spans = table.columns[:4]
    predicates = []
    for word, (sense, cell) in enumerate(zip(senses, arguments), 1):
        if sense != BLANK or cell != BLANK:
            pairs = [item.rpartition(":") for item in cell.split("|") if item != BLANK]
            if not all(label for label, _, _ in pairs):
                raise table.error(f"arguments read LABEL:WORD, not {quote(cell)}", word)
            roles = sorted((_word(table, argument, word), label) for label, _, argument in pairs)
            predicates.append(Predicate(word, sense, tuple(roles)))
    extra = {"UP:ARGSPANS": spans} if is_filled(spans) else {}
    return replace(sentence, predicates=tuple(predicates), extra_columns=extra, source=table.source("up2"))


def _word(table: Table, cell: str, row: int) -> int:
    word = HEAD_OF_CELL.get(cell)
    if not word or word > len(table):
        raise table.error(f"a role names word {quote(cell)}, but the words are 1 to {len(table)}", row)
    return word
