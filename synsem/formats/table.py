"""What every CoNLL layout shares: comments, then numbered rows of equal width."""

import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from sys import intern

from synsem.errors import InputError
from synsem.formats.limits import MAX_WORDS, TOO_MANY_WORDS
from synsem.formats.lines import Block
from synsem.sentence import BLANK, Column, EmptyNode, Predicate, Range, Source, is_filled

IDS = tuple(map(str, range(1, MAX_WORDS + 1)))
HEAD_OF_CELL: dict[str, int | None] = {BLANK: None, "0": 0} | {cell: int(cell) for cell in IDS}
CELL_OF_HEAD = {head: cell for cell, head in HEAD_OF_CELL.items()}
RANGE_OR_EMPTY_NODE = re.compile(r"([0-9]{1,9})([-.])([0-9]{1,9})")


@dataclass
class Table:
    block: Block
    comments: tuple[str, ...]
    columns: list[Column]  # of the words alone, ID first
    word_lines: Sequence[int]
    ranges: tuple[Range, ...] = ()
    empty_nodes: tuple[EmptyNode, ...] = ()

    def __len__(self) -> int:
        return len(self.word_lines)

    def error(self, cause: str, word: int = 1) -> InputError:
        return InputError(cause, self.block.file, self.word_lines[word - 1])

    def require_width(self, width: int, layout: str) -> None:
        if len(self.columns) < width:
            raise self.error(f"the row has {len(self.columns)} columns, and {layout} has at least {width}")

    def column(self, index: int) -> Column:
        """A column that blind test files may leave out."""
        return self.columns[index] if index < len(self.columns) else (BLANK,) * len(self)

    def filled_columns(self, indices: Mapping[str, int]) -> dict[str, Column]:
        return {name: self.column(index) for name, index in indices.items() if is_filled(self.column(index))}

    def heads(self, index: int) -> tuple[int | None, ...]:
        cells, words = self.column(index), len(self)
        heads = tuple([HEAD_OF_CELL.get(cell, words + 1) for cell in cells])
        if max(filter(None, heads), default=0) > words:
            word = next(word for word, head in enumerate(heads, 1) if head and head > words)
            cell = cells[word - 1]
            fault = "is out of range" if re.fullmatch("-?[1-9][0-9]*", cell) else "is not a word id"
            raise self.error(f"head {quote(cell)} {fault}: it must be 0 to {words}, or _", word)
        return heads

    def source(
        self,
        format: str,
        predicates: tuple[Predicate, ...] | None = None,
        role_columns: Sequence[Column] = (),
    ) -> Source:
        return Source(format, self.block.file, self.block.line, self.word_lines, predicates, role_columns)


def quote(cell: str) -> str:
    return repr(cell if len(cell) <= 40 else cell[:40] + "…")


def split_block(block: Block) -> tuple[int, list[list[str]]]:
    """The number of lines above the first row, and the cells of each row."""
    above = 0
    for line in block.lines:
        if line and line[0] != "#":
            break
        above += 1
    lines = block.lines[above:]
    rows = [line.rstrip("\t").split("\t") for line in lines]
    if " " in "".join(lines):
        rows = _split_with_spaces(lines)
    return above, rows


def _split_with_spaces(lines: list[str]) -> list[list[str]]:
    """Spaces separate cells only in a row without tabs. Two or more are needed where a word holds one."""
    lines = [line.strip(" \t") for line in lines]

    def split(gap: str) -> list[list[str]]:
        return [
            [cell.strip(" ") for cell in line.split("\t")] if "\t" in line else re.split(gap, line)
            for line in lines
        ]

    wide = split("  +")
    widths = {len(row) for row in wide if row[0].isdecimal()}
    everywhere_wide = len(widths) == 1 and not any(" " in cell for row in wide for cell in row[:1] + row[3:9])
    return wide if everywhere_wide and min(widths) > 3 else split(" +")


def read_table(block: Block) -> Table:
    above, rows = split_block(block)
    if not rows:
        raise block.error("there are comments here but no words")
    comments = tuple([line.rstrip("\t") for line in block.lines[:above] if line])
    first = block.line + above
    table = Table(block, comments, [], range(first, first + len(rows)))
    if tuple([row[0] for row in rows]) != IDS[: len(rows)]:
        rows = _set_aside_other_rows(table, rows)
    if len(set(map(len, rows))) > 1:
        raise _uneven_row(table, rows)
    # Sharing equal cells makes a corpus a third of the size in memory.
    table.columns = [tuple(map(intern, column)) for column in zip(*rows)]
    if not all(map(all, rows)):
        word, row = next((word, row) for word, row in enumerate(rows, 1) if "" in row)
        raise table.error(f"column {row.index('') + 1} is empty; write _ for no value", word)
    return table


def _set_aside_other_rows(table: Table, rows: list[list[str]]) -> list[list[str]]:
    """Move ranges and empty nodes to `table`, check the numbering, and return the rows of words."""
    words: list[list[str]] = []
    lines: list[int] = []
    ranges: list[Range] = []
    nodes: list[EmptyNode] = []
    file, range_line = table.block.file, 0
    for line, row in zip(table.word_lines, rows):
        expected = len(words) + 1
        if expected > MAX_WORDS:
            raise table.block.error(TOO_MANY_WORDS)
        if row[0] == IDS[len(words)]:
            words.append(row)
            lines.append(line)
            continue
        match = RANGE_OR_EMPTY_NODE.fullmatch(row[0])
        if not match:
            raise InputError(_wrong_id(row[0], expected), file, line)
        if len(row) < 10 or "" in row[:10]:
            raise InputError(f"row {row[0]} has an empty column or fewer than 10", file, line)
        left, right = int(match[1]), int(match[3])
        if match[2] == "-":
            if left != expected or right < left or (ranges and ranges[-1].last >= left):
                raise InputError(f"range {row[0]} is misplaced: the next word is {expected}", file, line)
            ranges.append(Range(left, right, tuple(row[1:])))
            range_line = line
        else:
            if left != len(words) or (nodes and nodes[-1][:2] >= (left, right)):
                raise InputError(f"empty node {row[0]} is repeated or misplaced", file, line)
            nodes.append(EmptyNode(left, right, tuple(row[1:])))
    if not words:
        raise table.block.error("the sentence has no words")
    if ranges and ranges[-1].last > len(words):
        raise InputError(f"the range goes past the last word, {len(words)}", file, range_line)
    table.word_lines, table.ranges, table.empty_nodes = lines, tuple(ranges), tuple(nodes)
    return words


def _wrong_id(cell: str, expected: int) -> str:
    if cell.startswith("#"):
        return "a comment stands among the words; is a blank line missing above it?"
    if not (cell.isascii() and cell.isdecimal() and len(cell) < 10):
        return f"expected word id {expected} and a tab, but the row begins {quote(cell)}"
    if int(cell) > expected:
        return f"id {expected} is skipped: this row has id {cell}"
    hint = "; is a blank line missing above it?" if cell == "1" else ""
    return f"id {cell} is repeated or out of order: expected {expected}{hint}"


def _uneven_row(table: Table, rows: list[list[str]]) -> InputError:
    counts = Counter(map(len, rows))
    usual = max(counts, key=lambda width: (width >= 10, counts[width], width))
    word, row = next((word, row) for word, row in enumerate(rows, 1) if len(row) != usual)
    cause = f"the row has {len(row)} columns, and others in its sentence have {usual}"
    if "\t" not in table.block.lines[table.word_lines[word - 1] - table.block.line]:
        cause += "; separate columns with tabs"
    return table.error(cause, word)


def head_cells(heads: Sequence[int | None]) -> Column:
    return tuple(map(CELL_OF_HEAD.__getitem__, heads))


def join_rows(columns: Sequence[Column]) -> list[str]:
    """Numbered rows. Whatever a cell holds, it stays one cell."""
    words = len(columns[0])
    rows = list(map("\t".join, zip(IDS[:words], *columns, strict=True)))
    text = "\t".join(rows) + "\t"
    miscounted = text.count("\t") != words * (len(columns) + 1)
    if miscounted or "\t\t" in text or "\n" in text or "\r" in text or " " in text or "\0" in text:
        rows = ["\t".join(map(clean_cell, cells)) for cells in zip(IDS, *columns)]
    return rows


def clean_cell(cell: str) -> str:
    return re.sub(r"[\t\r\n\0]+", " ", cell).strip(" ") or BLANK


def join_block(comments: Sequence[str], rows: list[str]) -> str:
    lines = [line if line.startswith("#") else f"# {line}" for line in comments]
    lines = [line.replace("\r", " ").replace("\n", " ").replace("\0", " ") for line in lines]
    return "\n".join([*lines, *rows, "\n"])
