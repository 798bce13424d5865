"""The layouts of the CoNLL-2008 and CoNLL-2009 shared tasks."""

from synsem.formats import role_columns as roles
from synsem.formats.table import Table, head_cells, join_block, join_rows
from synsem.sentence import BLANK, Column, Sentence, is_filled

# ID FORM LEMMA PLEMMA POS PPOS FEAT PFEAT HEAD PHEAD DEPREL PDEPREL FILLPRED PRED APRED...
EXTRA_2009 = {"PLEMMA": 3, "PPOS": 5, "PFEAT": 7, "PHEAD": 9, "PDEPREL": 11}
# ID FORM LEMMA GPOS PPOS SPLIT_FORM SPLIT_LEMMA PPOSS HEAD DEPREL PRED ARG...
# The words are the split forms, so PPOSS is the predicted tag that PPOS is in 2009.
EXTRA_2008 = {"UNSPLIT_FORM": 1, "UNSPLIT_LEMMA": 2, "UNSPLIT_PPOS": 4, "PPOS": 7}


def read_conll09(table: Table) -> Sentence:
    table.require_width(12, "CoNLL-2009")
    _refuse_other_rows(table, "CoNLL-2009")
    columns, blank, tail = table.columns, (BLANK,) * len(table), table.columns[12:]
    predicates = roles.read_predicates(table, table.column(13), tail[2:], flags=tail[0]) if tail else None
    return Sentence(
        forms=columns[1],
        lemmas=columns[2],
        upos=blank,
        xpos=columns[4],
        feats=columns[6],
        heads=table.heads(8),
        labels=columns[10],
        deps=blank,
        misc=blank,
        predicates=predicates,
        comments=table.comments,
        source=table.source("conll09", predicates, tail),
        extra_columns=table.filled_columns(EXTRA_2009),
    )


def read_conll08(table: Table) -> Sentence:
    table.require_width(8, "CoNLL-2008")
    _refuse_other_rows(table, "CoNLL-2008")
    columns, blank, tail = table.columns, (BLANK,) * len(table), table.columns[10:]
    predicates = roles.read_predicates(table, tail[0], tail[1:]) if tail else None
    extra = {name: columns[index] for name, index in EXTRA_2008.items()}
    implied = _implied_2008(columns[5], columns[6], columns[7])
    return Sentence(
        forms=columns[5],
        lemmas=columns[6],
        upos=blank,
        xpos=columns[3],
        feats=blank,
        heads=table.heads(8),
        labels=table.column(9),
        deps=blank,
        misc=blank,
        predicates=predicates,
        comments=table.comments,
        source=table.source("conll08", predicates, tail),
        extra_columns={name: cells for name, cells in extra.items() if cells != implied[name]},
    )


def _implied_2008(forms: Column, lemmas: Column, predicted: Column) -> dict[str, Column]:
    """The other columns of a sentence in which no word was split."""
    blank = (BLANK,) * len(forms)
    return {"UNSPLIT_FORM": forms, "UNSPLIT_LEMMA": lemmas, "UNSPLIT_PPOS": predicted, "PPOS": blank}


def _refuse_other_rows(table: Table, layout: str) -> None:
    if table.ranges or table.empty_nodes:
        raise table.error(f"the sentence has a range or an empty node, which {layout} does not allow")


def write_conll09(sentence: Sentence) -> str:
    blank = (BLANK,) * len(sentence)
    plemma, ppos, pfeat, phead, pdeprel = (sentence.extra_columns.get(name, blank) for name in EXTRA_2009)
    tail = roles.columns_as_read(sentence, "conll09")
    if tail is None:
        predicates = roles.in_order(sentence)
        if not any(predicate.roles for predicate in predicates if predicate.sense == BLANK):
            # The official scorer expects a column for each PRED, not for each FILLPRED.
            predicates = [predicate for predicate in predicates if predicate.sense != BLANK]
        tail = [
            roles.flag_column(sentence),
            roles.sense_column(sentence, unknown=BLANK),
            *(roles.role_column(predicate, len(sentence)) for predicate in predicates),
        ]
    words = [sentence.forms, sentence.lemmas, plemma, _pos(sentence), ppos, sentence.feats, pfeat]
    syntax = [head_cells(sentence.heads), phead, sentence.labels, pdeprel]
    return join_block(own_comments(sentence, "conll09"), join_rows([*words, *syntax, *tail]))


def write_conll08(sentence: Sentence) -> str:
    predicted = sentence.extra_columns.get("PPOS", (BLANK,) * len(sentence))
    extra = {**_implied_2008(sentence.forms, sentence.lemmas, predicted), **sentence.extra_columns}
    columns = [extra["UNSPLIT_FORM"], extra["UNSPLIT_LEMMA"], _pos(sentence), extra["UNSPLIT_PPOS"]]
    columns += [sentence.forms, sentence.lemmas, predicted]
    tail = roles.columns_as_read(sentence, "conll08")
    if tail is None:
        tail = [
            roles.sense_column(sentence, unknown=roles.YES),
            *(roles.role_column(predicate, len(sentence)) for predicate in roles.in_order(sentence)),
        ]
    if tail or sentence.has_syntax or is_filled(sentence.labels):  # blind test files stop before HEAD
        columns += [head_cells(sentence.heads), sentence.labels, *tail]
    return join_block(own_comments(sentence, "conll08"), join_rows(columns))


def _pos(sentence: Sentence) -> Column:
    return sentence.xpos if is_filled(sentence.xpos) else sentence.upos


def own_comments(sentence: Sentence, format: str) -> tuple[str, ...]:
    """The shared tasks' tools do not read comments, so only a file that had them gets them back."""
    return sentence.comments if sentence.source and sentence.source.format == format else ()
