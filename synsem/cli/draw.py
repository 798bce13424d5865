from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import Annotated

import typer

from synsem import formats
from synsem.cli import options
from synsem.errors import InputError
from synsem.sentence import Sentence
lazy from synsem.drawing import parse_dot
lazy from synsem.drawing.figures import parse_figure, parse_svg
lazy from synsem.drawing.tikz import figure_tikz


def register(app: typer.Typer) -> None:
    app.command(epilog=options.example("synsem draw sample_data/figure1.conll09 -o figure1.svg"))(draw)


def draw(
    file: options.Input,
    output: Annotated[
        str,
        typer.Option(
            "--output", "-o", metavar="OUT", help="An .svg, .tex (TikZ) or .dot file; - prints SVG."
        ),
    ] = "-",
    sentence: options.SentenceNumber = 1,
    no_roles: options.NoRoles = False,
    no_syntax: Annotated[
        bool, typer.Option("--no-syntax", help="Leave out the tree, and draw the role graph alone.")
    ] = False,
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
    treebank: options.Treebank = None,
) -> None:
    """Draw a sentence's arcs as the file has them, well formed or not."""
    drawers: dict[str, Callable[[Sentence], str]] = {
        ".svg": parse_svg,
        ".tex": lambda parse: figure_tikz(parse_figure(parse)),
        ".dot": lambda parse: parse_dot(parse, syntax=not no_syntax),
    }
    suffix = ".svg" if output == "-" else Path(output).suffix.lower()
    if suffix not in drawers:
        raise InputError(f"the name should end in one of {', '.join(drawers)}", output)
    parse = options.pick_sentence(
        formats.scan(file, format, encoding=encoding, treebank=treebank), sentence, file
    )
    if no_syntax:
        parse = replace(parse, heads=(None,) * len(parse))
    picture = drawers[suffix](formats.without_roles(parse) if no_roles else parse)
    with formats.open_output(output) as out:
        out.write(picture.encode())
