"""Arguments, options and steps that several commands share."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import islice, tee
from typing import Annotated, Literal

import typer

from synsem import formats
from synsem.errors import InputError
from synsem.sentence import Sentence, leaves_predicates_open

SAMPLED_SENTENCES = 1000  # enough to tell whether a file marks its predicates

Given = Literal["words", "tags", "predicates"]
Input = Annotated[str, typer.Argument(metavar="INPUT", help="A file, or - for standard input.")]
Output = Annotated[
    str,
    typer.Option(
        "--output", "-o", metavar="OUT", show_default=False, help="Write here, not to standard output."
    ),
]
From = Annotated[
    str | None,
    typer.Option(
        "--from",
        metavar="FORMAT",
        help=f"The input's layout, if its content does not settle it: {', '.join(formats.READABLE)}.",
    ),
]
Encoding = Annotated[str, typer.Option("--encoding", metavar="NAME", help="The input's text encoding.")]
Treebank = Annotated[
    str | None,
    typer.Option("--treebank", metavar="FILE", help="The CoNLL-U file that a stand-off input points into."),
]


def _check_writable(format: str | None) -> str | None:
    if format is not None and format not in formats.WRITABLE:
        raise typer.BadParameter(f"choose from {', '.join(formats.WRITABLE)}")
    return format


To = Annotated[
    str | None,
    typer.Option(
        "--to",
        metavar="FORMAT",
        callback=_check_writable,
        help=f"The output's layout, by default the input's own: {', '.join(formats.WRITABLE)}.",
    ),
]
Device = Annotated[
    Literal["cpu", "cuda"], typer.Option(help="Where the transformer of an `accurate` model runs.")
]
NoRoles = Annotated[bool, typer.Option("--no-roles", help="Leave out predicates and roles.")]
SentenceNumber = Annotated[
    int, typer.Option("--sentence", metavar="N", min=1, help="Which sentence, counting from 1.")
]


def example(*commands: str) -> str:
    """The `epilog` of a command. The backspace keeps Typer from rewrapping the lines."""
    return "\n".join(["\b", "Examples:" if commands[1:] else "Example:", *(f"  {line}" for line in commands)])


def note(message: str) -> None:
    """Progress and remarks go to standard error, so that results can be piped."""
    print(message, file=sys.stderr)


def settle_given(sentences: Iterable[Sentence], given: Given | None) -> tuple[Iterator[Sentence], Given]:
    """--given, or the most that the file has. One sentence or chunk of it would be too little to go by."""
    sentences, ahead = tee(sentences)
    if given is None:
        given = "tags" if leaves_predicates_open(islice(ahead, SAMPLED_SENTENCES)) else "predicates"
    return sentences, given


def pick_sentence(found: Iterable[Sentence | formats.Unread], number: int, file: str) -> Sentence:
    """Sentence `number` of what `formats.scan` finds, counting from 1. No other is read."""
    count = 0
    for count, item in enumerate(found, 1):
        if count == number:
            sentence = formats.as_read(item)
            if isinstance(sentence, formats.Broken):
                raise sentence.error
            return sentence
    raise InputError(
        f"there is no sentence {number}: the last is {count}", "<stdin>" if file == "-" else file
    )


def write_output(
    sentences: Iterable[Sentence | formats.Broken], output: str, to: str | None = None, no_roles: bool = False
) -> None:
    """Carry out -o, --to and --no-roles, and say what the format dropped."""
    if no_roles:
        sentences = (formats.without_roles(s) if isinstance(s, Sentence) else s for s in sentences)
    note_losses(formats.write(sentences, output, to), no_roles)


def note_losses(dropped: Counter[str], no_roles: bool) -> None:
    if no_roles:
        del dropped[formats.NO_ROLES]
    if dropped:
        note(formats.describe_losses(dropped))
