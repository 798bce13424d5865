from pathlib import Path
from typing import Annotated, Literal

import typer

from synsem import formats
from synsem.cli import options
from synsem.errors import InputError
lazy from synsem.annotation.exporting import action_lines, export
lazy from synsem.annotation.importing import corpus_name, import_sentences
lazy from synsem.annotation.workspace import DEFAULT_ANNOTATOR, Workspace

WorkspaceFile = Annotated[
    Path | None,
    typer.Option("--workspace", metavar="W", help="The workspace's file, by default in your data folder."),
]


def register(app: typer.Typer) -> None:
    epilog = options.example(
        "synsem import treebank.conllu --as gold",
        "synsem import from-ann.conllu --corpus treebank --annotator ann --as gold",
    )
    app.command("import", epilog=epilog)(import_file)
    epilog = options.example(
        "synsem export --corpus treebank -o gold.conllu", "synsem export --all --no-roles"
    )
    app.command("export", epilog=epilog)(export_corpus)


def import_file(
    file: options.Input,
    workspace: WorkspaceFile = None,
    corpus: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="The corpus to make or merge into; by default the file's name."),
    ] = None,
    annotator: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Whose work the file is. Other annotators will not see it."),
    ] = None,
    kind: Annotated[
        Literal["gold", "draft"],
        typer.Option("--as", help="Gold starts accepted, and the model never changes it."),
    ] = "draft",
    layers: Annotated[
        Literal["syntax", "roles", "both"] | None,
        typer.Option(help="What is to be annotated; by default what the file has."),
    ] = None,
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
    treebank: options.Treebank = None,
) -> None:
    """Add a CoNLL or text file to the annotation workspace."""
    items = formats.stream_lenient(file, format, encoding=encoding, allow_text=True, treebank=treebank)
    name = corpus_name(file) if corpus is None else corpus
    report = import_sentences(
        Workspace(workspace), name, items, annotator=annotator, gold=kind == "gold", layers=layers
    )
    for line in [*report.broken, *report.retokenised, *report.lines()]:
        options.note(str(line))


def export_corpus(
    workspace: WorkspaceFile = None,
    corpus: Annotated[str | None, typer.Option(metavar="NAME", help="Needed if there are several.")] = None,
    annotator: Annotated[str | None, typer.Option(metavar="NAME", help="Whose work to export.")] = None,
    everything: Annotated[
        bool, typer.Option("--all", help="Also write the sentences that are not accepted, as imported.")
    ] = False,
    actions: Annotated[
        bool, typer.Option("--actions", help="Write each accepted sentence's actions, as JSON Lines.")
    ] = False,
    to: options.To = None,
    no_roles: options.NoRoles = False,
    output: options.Output = "-",
) -> None:
    """Write a corpus's accepted sentences as gold data."""
    source = Workspace(workspace)
    desk = source.desk(corpus, annotator)
    if desk.annotator not in (names := [DEFAULT_ANNOTATOR, *source.annotators(desk.name)]):
        raise InputError(
            f"{desk.name} has no work by {desk.annotator!r}; it has {', '.join(dict.fromkeys(names))}"
        )
    if output != "-" and Path(output).exists() and Path(output).samefile(source.path):
        raise InputError("the output would replace the workspace itself", output)
    if actions:
        if everything or to or no_roles:
            raise InputError("--actions cannot be combined with --all, --to or --no-roles")
        with formats.open_output(output) as file:
            file.writelines(line.encode() for line in action_lines(desk))
        return
    result = export(desk, everything=everything)
    if not result.numbers and output != "-" and Path(output).is_file() and Path(output).stat().st_size:
        raise InputError("no sentence is accepted yet, so this file is left as it is; try --all", output)
    with formats.open_output(output) as file:
        summary, losses = result.write(file, to, no_roles)
    options.note(f"{losses}\n{summary}".strip())
