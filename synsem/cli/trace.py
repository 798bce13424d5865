from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Literal

import typer

from synsem import formats
from synsem.cli import options
from synsem.errors import InputError
from synsem.sentence import Sentence
from synsem.transitions import System, Trace, TransitionSet, derive, why_no_oracle
lazy from synsem.drawing.exports import export, format_for
lazy from synsem.parser import Parser


def register(app: typer.Typer) -> None:
    epilog = options.example(
        "synsem trace sample_data/figure1.conll09 --oracle",
        "echo 'She sold it.' | synsem trace - -o sold.html",
        "synsem trace sample_data/figure1.conll09 --oracle --step 9 -o step9.svg",
    )
    app.command(epilog=epilog)(trace)


def trace(
    file: options.Input,
    sentence: options.SentenceNumber = 1,
    model: Annotated[
        Path | None, typer.Option(metavar="M", help="A model's folder; else the bundled one.")
    ] = None,
    oracle: Annotated[
        bool, typer.Option("--oracle", help="Derive the file's own parse, with no model.")
    ] = False,
    transitions: Annotated[TransitionSet, typer.Option(help="The oracle's transition set.")] = "paper",
    given: Annotated[
        options.Given | None,
        typer.Option(help="What the model may read; by default all that the input has."),
    ] = None,
    output: options.Output = "-",
    to: Annotated[
        Literal["tsv", "csv", "markdown", "latex", "html", "svg", "tikz", "dot"] | None,
        typer.Option(
            help="A table, a page that steps offline, one step's picture, or its composition tree. "
            "By default the ending of OUT decides, or else tsv."
        ),
    ] = None,
    step: Annotated[
        int | None, typer.Option(metavar="N", min=0, help="The step to draw, or to open the page at.")
    ] = None,
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
    treebank: options.Treebank = None,
) -> None:
    """Print a sentence's derivation as in the paper's Figure 3: a row for each action, with S, M and B."""
    if oracle and model:
        raise typer.BadParameter("follow either --model or --oracle")
    if oracle and given:
        raise typer.BadParameter("--given goes with a model: the oracle reads everything")
    if not oracle and transitions != "paper":
        raise typer.BadParameter("--transitions goes with --oracle: a model has its own")
    if not to and Path(output).suffix.lower() in (".png", ".jpg", ".jpeg", ".pdf"):
        raise InputError("pictures are written as .svg, .tex or .dot", output)
    found = formats.scan(file, format, encoding=encoding, treebank=treebank, allow_text=not oracle)
    if oracle:
        derivation = _oracle_trace(options.pick_sentence(found, sentence, file), transitions)
    else:
        first = list(islice(found, options.SAMPLED_SENTENCES))
        _, given = options.settle_given(
            (it for it in map(formats.as_read, first) if isinstance(it, Sentence)), given
        )
        chosen = options.pick_sentence(chain(first, found), sentence, file)
        parser = Parser.load(model)
        if warning := parser.mismatch([chosen]):
            options.note(warning)
        derivation = parser.trace(chosen, given=given)
    text = export(derivation, to or format_for(Path(output).suffix, step), step)
    with formats.open_output(output) as out:
        out.write(text.encode())


def _oracle_trace(gold: Sentence, transitions: TransitionSet) -> Trace:
    if reason := why_no_oracle(gold):
        raise gold.error(f"the oracle cannot derive this sentence: {reason}")
    system = System.for_gold(gold, transitions)
    derivation = derive(gold, system)
    names = ["root", *gold.forms]
    for kind, arcs in (("dependency", derivation.lost_dependencies), ("role", derivation.lost_roles)):
        for head, word, label in arcs:
            options.note(
                f"Not derived: the {kind} {label} from {names[head]} ({head}) to {names[word]} ({word})"
            )
    return Trace(gold, system, derivation.actions)
