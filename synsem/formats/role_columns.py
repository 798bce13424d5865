"""Roles as CoNLL-2008, CoNLL-2009 and Universal Propositions write them: one column for each predicate."""

from collections.abc import Iterable, Sequence

from synsem.formats.table import Table
from synsem.sentence import BLANK, Column, Predicate, Sentence

NOTHING = (BLANK, "-")
MARKS = ("V", "C-V")
YES = "Y"


def read_predicates(
    table: Table, senses: Column, columns: Sequence[Column], flags: Column = (), *, has_v: bool = False
) -> tuple[Predicate, ...]:
    """The words with a sense or a `Y`. `has_v` says that the layout puts `V` on each predicate."""
    owners = [word for word, sense in enumerate(senses, 1) if sense not in NOTHING]
    only_flagged = [word for word, flag in enumerate(flags, 1) if flag == YES and senses[word - 1] in NOTHING]
    if only_flagged and len(columns) == len(owners) + len(only_flagged):
        owners, only_flagged = sorted(owners + only_flagged), []
    if len(columns) != len(owners) and (owners or any(set(column) - {*NOTHING} for column in columns)):
        cause = f"the sentence has {_count(owners, 'predicate')} but {_count(columns, 'role column')}"
        raise table.error(cause)
    predicates = [_read_column(word, senses[word - 1], cells, has_v) for word, cells in zip(owners, columns)]
    if only_flagged:
        predicates += [Predicate(word, BLANK) for word in only_flagged]
        predicates.sort(key=lambda predicate: predicate.word)
    return tuple(predicates)


def _count(items: Sequence[object], noun: str) -> str:
    return f"{len(items)} {noun}{'' if len(items) == 1 else 's'}"


def _read_column(predicate: int, sense: str, cells: Column, has_v: bool) -> Predicate:
    roles: list[tuple[int, str]] = []
    marks: list[tuple[int, str]] = []
    for word, cell in enumerate(cells, 1):
        if cell != BLANK:
            for label in cell.split("|"):
                if label in MARKS:
                    marks.append((word, label))
                elif label and label not in NOTHING:
                    roles.append((word, label))
    usual = _usual_marks(predicate, roles) if has_v else []
    sense = BLANK if sense == YES or sense in NOTHING else sense
    return Predicate(predicate, sense, tuple(roles), None if marks == usual else tuple(marks))


def _usual_marks(predicate: int, roles: Iterable[tuple[int, str]]) -> list[tuple[int, str]]:
    """`V` on the predicate, unless a role of its own takes the cell."""
    return [] if predicate in dict(roles) else [(predicate, "V")]


def columns_as_read(sentence: Sentence, format: str) -> Sequence[Column] | None:
    """The file's own spelling of the predicates, while they are unchanged."""
    source = sentence.source
    if source is None or source.format != format or len(source.word_lines) != len(sentence):
        return None
    return source.role_columns if source.predicates == sentence.predicates else None


def in_order(sentence: Sentence) -> list[Predicate]:
    return sorted(sentence.predicates or (), key=lambda predicate: predicate.word)


def flag_column(sentence: Sentence) -> Column:
    return _column(len(sentence), [(word, YES) for word in sentence.senses])


def sense_column(sentence: Sentence, unknown: str) -> Column:
    """`unknown` stands for a predicate that has no sense yet."""
    senses = [(word, unknown if sense in ("", BLANK) else sense) for word, sense in sentence.senses.items()]
    return _column(len(sentence), senses)


def role_column(predicate: Predicate, words: int, *, has_v: bool = False) -> Column:
    marks: Sequence[tuple[int, str]] = ()
    if has_v:
        marks = _usual_marks(predicate.word, predicate.roles)
        if predicate.marks is not None:
            marks = [mark for mark in predicate.marks if marks or mark != (predicate.word, "V")]
    return _column(words, [*predicate.roles, *marks])


def _column(words: int, entries: Iterable[tuple[int, str]]) -> Column:
    cells = [BLANK] * words
    for word, label in entries:
        cells[word - 1] = label if cells[word - 1] == BLANK else f"{cells[word - 1]}|{label}"
    return tuple(cells)
