"""Recognise a layout from the first lines of a file."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise

from synsem.formats.lines import Block
from synsem.formats.propbanks import FINNISH_ROLE, FINNISH_SENSE
from synsem.formats.role_columns import YES
from synsem.formats.table import split_block
from synsem.sentence import BLANK, Column, is_filled

CONLL_COMMENT = re.compile(r"# ?(sent_id|text|global\.columns) ?=")
NUMBERED = re.compile(r'[ \t"]*[0-9]{1,9}(?:[-.][0-9]+)?"?([\t ,;|])')
CONLLU_COLUMNS = "ID FORM LEMMA UPOS XPOS FEATS HEAD DEPREL DEPS MISC"
STANDOFF_COLUMNS = "ID UP:PRED UP:ARGHEADS UP:ARGSPANS"
MAX_TITLE_LINES = 5


def looks_like_conll(lines: Sequence[str]) -> bool:
    """Lenient on purpose: a damaged treebank must get an error, not be parsed as prose."""
    marked = any(CONLL_COMMENT.match(line) or _is_row(line) for line in lines)
    return marked or any(_are_cut_rows(above, below) for above, below in pairwise(lines))


def _is_row(line: str) -> bool:
    match = NUMBERED.match(line)
    if not match:
        return line.count("\t_") >= 3 or line.strip().count("\t") >= 7
    cells = line.split() if match[1] == " " else line.replace('"', "").rstrip().split(match[1])
    if match[1] == "\t":
        return len(cells) >= 6 or BLANK in cells[2:]
    return len(cells) >= 5 and cells.count(BLANK) >= (1 if len(cells) >= 10 else 2)


def _are_cut_rows(above: str, below: str) -> bool:
    """Words 1 and 2 with most columns missing, as against the items of a numbered list."""
    first, second = above.split(), below.split()
    if first[:1] != ["1"] or second[:1] != ["2"]:
        return False
    if "\t" in above and " " not in above.strip() + below.strip():
        return True
    tags = [(one + two).isupper() or (one + two).isdecimal() for one, two in zip(first[2:], second[2:])]
    return len(first) == len(second) and any(tags)


def title_lines(lines: Sequence[str]) -> int:
    """How many lines at the top are a title or column names, and not part of the first sentence."""
    skipped = titles = 0
    for number, line in enumerate(lines, 1):
        is_header = line.upper().split()[:2] == ["ID", "FORM"]
        if not is_header and (
            line.startswith(("#", "1\t")) or _is_row(line) or line.strip().count("\t") >= 5
        ):
            return skipped
        if line.strip():
            skipped, titles = number, titles + 1
        if titles > MAX_TITLE_LINES:
            break
    return 0


def detect_layout(blocks: Sequence[Block]) -> str:
    """The layout of most sentences, so that a broken one is reported on its own line."""
    declared = next((line for line in blocks[0].lines if line.startswith("# global.columns")), "")
    names = " ".join(declared.partition("=")[2].split())
    if names == STANDOFF_COLUMNS:
        return "up2"
    if names and names != CONLLU_COLUMNS:
        cause = f"of CoNLL-U Plus, only the columns {STANDOFF_COLUMNS} are known; --from overrides this line"
        raise blocks[0].error(cause, blocks[0].lines.index(declared))
    tables = [columns for block in blocks if (columns := _word_columns(block))]
    votes = Counter(filter(None, map(_family, tables))).most_common(2)
    if len(votes) == 2 and votes[0][1] == votes[1][1]:
        cause = f"the file could be {votes[0][0]} or {votes[1][0]}; say which with --from"
        raise blocks[0].error(cause)
    if votes and votes[0][0] != "conllu":
        return votes[0][0]
    dialects = Counter(filter(None, map(_dialect, tables))).most_common(1)
    return dialects[0][0] if dialects else "conllu"


def _word_columns(block: Block) -> list[Column]:
    rows = [row for row in split_block(block)[1] if row[0].isdecimal() and len(row) >= 8]
    if not rows:
        return []
    width = Counter(map(len, rows)).most_common(1)[0][0]
    return list(zip(*(row for row in rows if len(row) == width)))


def _holds_heads(column: Column) -> bool:
    filled = [cell for cell in column if cell != BLANK]
    return 2 * sum(cell.isdecimal() for cell in filled) > len(filled)


def _family(columns: list[Column]) -> str | None:
    """CoNLL-U has its heads in column 7; the shared tasks have theirs in column 9."""
    width = len(columns)
    forms_repeat = 2 * sum(form == split != BLANK for form, split in zip(columns[1], columns[5])) > len(
        columns[1]
    )
    if width < 10:
        return "conll08" if width == 8 and forms_repeat else None
    if _holds_heads(columns[8]) and (forms_repeat or not _holds_heads(columns[6])):
        has_phead = _holds_heads(columns[9]) or not is_filled(columns[9])
        could_be_2009 = width >= 12 and has_phead and not (forms_repeat and columns[1] != columns[4])
        return "conll09" if could_be_2009 else "conll08"
    if _holds_heads(columns[6]) and not forms_repeat:
        return "conllu"
    # No tree to go by.
    if forms_repeat and width > 10:
        return "conll08" if columns[1] != columns[4] else None
    if width < 12 or YES in columns[8]:
        return "conllu"
    return "conllu" if is_filled(columns[10]) and not _holds_heads(columns[9]) else "conll09"


def _dialect(columns: list[Column]) -> str | None:
    """Which relative of CoNLL-U a sentence shows signs of, if any."""
    if len(columns) < 10:
        return None
    if YES in columns[8]:
        return "up1"
    if len(columns) > 10:
        return "conllu"
    if FINNISH_SENSE in "".join(columns[9]) or FINNISH_ROLE in "".join(columns[8]):
        return "finnish"
    if _holds_heads(columns[8]):
        return "conllx"
    return "conllu" if any(cell.startswith("0:") for cell in columns[8]) else None
