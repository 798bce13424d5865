from collections.abc import Callable
from pathlib import Path
from typing import Annotated

import typer

from synsem import formats
from synsem.cli import options
from synsem.errors import InputError
from synsem.sentence import Sentence


def register(app: typer.Typer) -> None:
    app.command(epilog=options.example("synsem draw sample_data/figure1.conll09 -o figure1.svg"))(draw)


def draw(
    file: options.Input,
    output: Annotated[
        str,
        typer.Option("--output", "-o", metavar="OUT", help="An .svg or .dot file; - prints SVG."),
    ] = "-",
    sentence: options.SentenceNumber = 1,
    no_roles: options.NoRoles = False,
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
    treebank: options.Treebank = None,
) -> None:
    """Draw a sentence's arcs as the file has them, well formed or not."""
    from synsem import drawing

    drawers: dict[str, Callable[[Sentence], str]] = {
        ".svg": lambda parse: drawing.svg_file(drawing.diagram(parse)),
        ".dot": drawing.parse_dot,
    }
    suffix = ".svg" if output == "-" else Path(output).suffix.lower()
    if suffix not in drawers:
        raise InputError(f"the name should end in one of {', '.join(drawers)}", output)
    parse = options.pick_sentence(
        formats.stream(file, format, encoding=encoding, treebank=treebank), sentence
    )
    picture = drawers[suffix](formats.without_roles(parse) if no_roles else parse)
    with formats.open_output(output) as out:
        out.write(picture.encode())
