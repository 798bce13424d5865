import json
from collections.abc import Iterator
from typing import Annotated, Any

import typer

from synsem import formats
from synsem.cli import options
from synsem.sentence import Sentence
from synsem.transitions import TransitionSet
lazy from synsem.analysis.oracle import Diagnosis, Outcome, Survey, diagnose, summary, survey


def register(app: typer.Typer) -> None:
    epilog = options.example(
        "synsem oracle corpus.conllu --explain", "synsem oracle corpus.conllu --transitions complete --json"
    )
    app.command(epilog=epilog)(oracle)


def oracle(
    file: options.Input,
    transitions: Annotated[
        TransitionSet, typer.Option("--transitions", help="The paper's set, or the one with M-FETCH.")
    ] = "paper",
    explain: Annotated[
        bool, typer.Option("--explain", help="For each failure, find the roles in conflict and the step.")
    ] = False,
    as_json: Annotated[bool, typer.Option("--json", help="Print the failures as JSON.")] = False,
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
    treebank: options.Treebank = None,
) -> None:
    """Report how much of a gold corpus the transitions can derive, and what they lose."""
    failed: dict[int, Sentence] = {}

    def keep(gold: Sentence | formats.Broken, outcome: Outcome) -> None:
        if outcome.causes and isinstance(gold, Sentence):
            failed[outcome.number] = gold

    result = survey(formats.stream(file, format, encoding=encoding, treebank=treebank), transitions, keep)
    diagnoses = {it.number: diagnose(failed[it.number], it, transitions) for it in result.failures if explain}
    if as_json:
        failures = [_as_dict(failure, diagnoses.get(failure.number)) for failure in result.failures]
        print(json.dumps({"sentences": len(result.outcomes), "failures": failures}, indent=2))
    else:
        print("\n".join(_report(failed, result, diagnoses)))


def _as_dict(failure: Outcome, diagnosis: Diagnosis | None) -> dict[str, Any]:
    entry: dict[str, Any] = {
        "sentence": failure.number,
        "lost_roles": [arc._asdict() for arc in failure.lost_roles],
        "lost_dependencies": [arc._asdict() for arc in failure.lost_dependencies],
        "causes": failure.causes,
        "exact": failure.exact,
    }
    if failure.problem:
        entry["problem"] = failure.problem
    if diagnosis:
        entry["conflict"] = [arc._asdict() for arc in diagnosis.arcs]
        entry["step"] = diagnosis.burial and diagnosis.burial.step
        entry["explanation"] = " ".join(diagnosis.explanation)
    return entry


def _report(failed: dict[int, Sentence], result: Survey, diagnoses: dict[int, Diagnosis]) -> Iterator[str]:
    for name, share in result.shares.items():
        yield f"{name:<28}{share.percent:>7}  {share.part:>9,} / {share.whole:,}"
    if not result.failures:
        return
    yield "\nFailures by cause"
    yield from (f"  {cause:<26}{count:>7,}" for cause, count in result.by_cause.items() if count)
    yield "\nFailures by length in words"
    for band, share in result.by_length.items():
        if share.whole:
            yield f"  {band:<26}{share.percent:>7}  {share.part:>9,} / {share.whole:,}"
    yield ""
    for failure in result.failures:
        gold = failed[failure.number]
        yield f"Sentence {failure.number}, {' and '.join(failure.causes)}: {summary(gold, failure)}"
        if failure.number in diagnoses:
            yield from (f"    {paragraph}" for paragraph in diagnoses[failure.number].explanation)
