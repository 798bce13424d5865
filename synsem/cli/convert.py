import typer

from synsem import formats
from synsem.cli import options


def register(app: typer.Typer) -> None:
    epilog = options.example(
        "synsem convert corpus.conllu --to conll09 -o corpus.conll09",
        "synsem convert story.txt --from text",
    )
    app.command(epilog=epilog)(convert)


def convert(
    file: options.Input,
    to: options.To = None,
    no_roles: options.NoRoles = False,
    output: options.Output = "-",
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
    treebank: options.Treebank = None,
) -> None:
    """Write a file in another layout, and say what that drops."""
    sentences = formats.stream(file, format, encoding=encoding, treebank=treebank)
    options.write_output(sentences, output, to, no_roles)
