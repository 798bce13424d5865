"""CoNLL-U and the layouts that share its first eight columns: Universal Propositions 1.0 and CoNLL-X."""

from collections.abc import Sequence
from dataclasses import replace

from synsem.formats import role_columns as roles
from synsem.formats.table import Table, clean_cell, head_cells, join_block, join_rows, quote
from synsem.sentence import BLANK, Column, Predicate, Sentence, Source

# How the English Universal Propositions files mark a sentence that has no role annotation.
UNANNOTATED = frozenset({"# propbank = no-up", "# propbank = diff-number-tokens"})
UNANNOTATED_MISC = "_="


def read_conllu(table: Table) -> Sentence:
    table.require_width(10, "CoNLL-U")
    deps, misc = table.columns[8:10]
    if roles.YES in deps:
        raise table.error("DEPS holds Y, as in the up1 layout; try --from up1", deps.index(roles.YES) + 1)
    tail = table.columns[10:]
    predicates = roles.read_predicates(table, tail[0], tail[1:], has_v=True) if tail else None
    if not predicates and not UNANNOTATED.isdisjoint(table.comments):
        predicates, tail = None, []
    return _sentence(table, deps, misc, predicates, table.source("conllu", predicates, tail))


def read_up1(table: Table) -> Sentence:
    table.require_width(10, "Universal Propositions 1.0")
    tail = table.columns[8:]
    for word, flag in enumerate(tail[0], 1):
        if flag not in (roles.YES, BLANK):
            raise table.error(f"column 9 must be Y or _ in the up1 layout, not {quote(flag)}", word)
    predicates = roles.read_predicates(table, tail[1], tail[2:], flags=tail[0])
    blank = (BLANK,) * len(table)
    return _sentence(table, blank, blank, predicates, table.source("up1", predicates, tail))


def read_conllx(table: Table) -> Sentence:
    table.require_width(8, "CoNLL-X")
    if len(table.columns) > 10:
        raise table.error(f"the row has {len(table.columns)} columns, and CoNLL-X has 10")
    blank = (BLANK,) * len(table)
    sentence = _sentence(table, blank, blank, None, table.source("conllx"))
    return replace(sentence, extra_columns=table.filled_columns({"PHEAD": 8, "PDEPREL": 9}))


def _sentence(
    table: Table, deps: Column, misc: Column, predicates: tuple[Predicate, ...] | None, source: Source
) -> Sentence:
    _, forms, lemmas, upos, xpos, feats, _, labels = table.columns[:8]
    columns = forms, lemmas, upos, xpos, feats, table.heads(6), labels, deps, misc
    return Sentence(*columns, predicates, table.comments, source, table.ranges, table.empty_nodes)


def without_roles(sentence: Sentence) -> Sentence:
    """The sentence as plain CoNLL-U has it."""
    return replace(_without_unannotated_mark(sentence), predicates=None)


def _without_unannotated_mark(sentence: Sentence) -> Sentence:
    if UNANNOTATED.isdisjoint(sentence.comments):
        return sentence
    comments = tuple(line for line in sentence.comments if line not in UNANNOTATED)
    misc = tuple(BLANK if cell == UNANNOTATED_MISC else cell for cell in sentence.misc)
    return replace(sentence, comments=comments, misc=misc)


def write_conllu(sentence: Sentence) -> str:
    tail = roles.columns_as_read(sentence, "conllu") or ()
    if sentence.predicates is not None:
        sentence = _without_unannotated_mark(sentence)
        tail = tail or [
            roles.sense_column(sentence, unknown=roles.YES),
            *(roles.role_column(p, len(sentence), has_v=True) for p in roles.in_order(sentence)),
        ]
    # The English files pad rows to at least 12 columns with empty cells.
    padded = sentence.predicates is not None or not UNANNOTATED.isdisjoint(sentence.comments)
    return _write(sentence, [sentence.deps, sentence.misc, *tail], padded=padded)


def write_up1(sentence: Sentence) -> str:
    tail = roles.columns_as_read(sentence, "up1") or [
        roles.flag_column(sentence),
        roles.sense_column(sentence, unknown=BLANK),
        *(roles.role_column(predicate, len(sentence)) for predicate in roles.in_order(sentence)),
    ]
    blank = (BLANK,) * len(tail)
    ranges = tuple(span._replace(cells=span.cells[:7] + blank) for span in sentence.ranges)
    return _write(replace(sentence, ranges=ranges, empty_nodes=()), tail)


def write_conllx(sentence: Sentence) -> str:
    tail = [sentence.extra_columns.get(name, (BLANK,) * len(sentence)) for name in ("PHEAD", "PDEPREL")]
    return _write(replace(sentence, ranges=(), empty_nodes=()), tail)


def _write(sentence: Sentence, tail: Sequence[Column], *, padded: bool = False) -> str:
    lemmas, xpos, feats = sentence.lemmas, sentence.xpos, sentence.feats
    columns = [
        sentence.forms,
        lemmas,
        sentence.upos,
        xpos,
        feats,
        head_cells(sentence.heads),
        sentence.labels,
    ]
    rows = join_rows([*columns, *tail])
    width = 8 + len(tail)
    if padded and width < 12:
        rows = [row + "\t" * (12 - width) for row in rows]
    if sentence.ranges or sentence.empty_nodes:
        rows = _with_other_rows(sentence, rows, width, padded)
    return join_block(sentence.comments, rows)


def _with_other_rows(sentence: Sentence, rows: list[str], width: int, padded: bool) -> list[str]:
    def row(name: str, cells: tuple[str, ...], padding: str) -> str:
        if len(cells) > 9:  # it was read at the full width, which follows the number of predicates
            cells, padding = (cells + (BLANK,) * width)[: width - 1], ""
        return "\t".join([name, *map(clean_cell, cells)]) + padding

    placed = [((word, 1, 0), text) for word, text in enumerate(rows, 1)]
    placed += [((first, 0, 0), row(f"{first}-{last}", cells, "")) for first, last, cells in sentence.ranges]
    for after, number, cells in sentence.empty_nodes:
        placed.append(((after, 2, number), row(f"{after}.{number}", cells, "\t\t" if padded else "")))
    return [text for _, text in sorted(placed)]
