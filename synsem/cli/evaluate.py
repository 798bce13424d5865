import json
from typing import Annotated

import typer

from synsem import formats, scoring
from synsem.cli import options
from synsem.errors import InputError
from synsem.scoring.scores import Entry

SYNTAX = {
    "labeled_attachment_score": "LAS",
    "unlabeled_attachment_score": "UAS",
    "label_accuracy_score": "Label accuracy",
    "exact_syntactic_match": "Exact match",
}
SEMANTICS = {
    "labeled_precision": "Labelled precision",
    "labeled_recall": "Labelled recall",
    "labeled_f1": "Labelled F1",
    "unlabeled_f1": "Unlabelled F1",
    "proposition_f1": "Proposition F1",
    "exact_semantic_match": "Exact match",
}
OVERALL = {
    "labeled_macro_f1": "Macro F1",
    "labeled_micro_f1": "Micro F1",
    "exact_overall_match": "Exact match",
}
TAGGING = {
    "upos_accuracy": "UPOS",
    "xpos_accuracy": "XPOS",
    "lemma_accuracy": "Lemmas",
    "predicate_f1": "Predicate identification F1",
}


def register(app: typer.Typer) -> None:
    app.command("eval", epilog=options.example("synsem eval gold.conllu parsed.conllu"))(evaluate)


def evaluate(
    gold: Annotated[str, typer.Argument(metavar="GOLD", help="The right answers.")],
    system: Annotated[
        str, typer.Argument(metavar="SYSTEM", help="A parse of the same words, or - for standard input.")
    ],
    as_json: Annotated[bool, typer.Option("--json", help="Print every score and count as JSON.")] = False,
    tagging: Annotated[
        bool, typer.Option("--tagging", help="Add the scores of tags, lemmas and predicates to the JSON.")
    ] = False,
    no_punct: Annotated[
        bool, typer.Option("--no-punct", help="Leave punctuation out of the syntactic scores.")
    ] = False,
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
    treebank: options.Treebank = None,
) -> None:
    """Score a parse as the official CoNLL-2009 scorer does."""
    if gold == system == "-":
        raise InputError("only one of GOLD and SYSTEM can be standard input")
    wanted, given = (
        formats.stream(file, format, encoding=encoding, treebank=treebank) for file in (gold, system)
    )
    scores = scoring.evaluate(wanted, given, punctuation=not no_punct)
    if as_json:
        print(
            json.dumps(scores.as_dict() | ({"tagging": scores.tagging_dict()} if tagging else {}), indent=2)
        )
    else:
        print(report(scores))


def report(scores: scoring.Scores) -> str:
    entries = scores.as_dict() | scores.tagging_dict()
    counts = scores.counts
    sections = {"Syntax": SYNTAX, "Semantics": SEMANTICS, "Overall": OVERALL, "Tagging": TAGGING}
    if not counts.gold_predicates + counts.system_predicates:
        del sections["Semantics"], sections["Overall"]
        entries.pop("predicate_f1", None)
    lines = []
    for title, names in sections.items():
        rows = [_row(name, entries[key]) for key, name in names.items() if key in entries]
        lines += [title, *rows] if rows else []
    if unannotated := counts.sentences - counts.role_sentences:
        lines.append(f"Gold sentences without role annotation, scored for syntax only: {unannotated:,}")
    return "\n".join(lines)


def _row(name: str, entry: Entry) -> str:
    ratio = f"  {entry['correct']:>9,} / {entry['total']:,}" if "total" in entry else ""
    return f"  {name:<28}{entry['percent']:6.2f}{ratio}"
