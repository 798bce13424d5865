import io
import multiprocessing
import signal
from collections import Counter, deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache, partial
from itertools import chain, islice
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple

import typer

from synsem import formats
from synsem.cli import options
from synsem.collector import collecting_rarely, skip_collection_at_exit
from synsem.errors import InputError
from synsem.sentence import Sentence
lazy from synsem.parser import Parser

CHUNK_WORDS = 45_000  # enough to sort into batches of similar length; only a few are held at a time

Found = Sentence | formats.Unread
Chunk = list[Found]


class Parsed(NamedTuple):
    """Jobs take text and give text back, so reading and writing are shared out along with the parsing."""

    text: bytes
    dropped: Counter[str]  # what the format had no place for
    warning: str | None  # if the model does not suit the input


def register(app: typer.Typer) -> None:
    epilog = options.example(
        "synsem parse story.txt -o story.conllu",
        "synsem parse test.conllu --given words --model models/mine --jobs 2",
    )
    app.command(epilog=epilog)(parse)


@collecting_rarely()
def parse(
    file: options.Input,
    output: options.Output = "-",
    model: Annotated[
        Path | None, typer.Option(metavar="DIR", help="A model folder; by default the bundled English model.")
    ] = None,
    given: Annotated[
        options.Given | None,
        typer.Option(help="How much of the input to use; by default all it has. The rest is predicted."),
    ] = None,
    to: options.To = None,
    no_roles: options.NoRoles = False,
    threads: Annotated[
        int, typer.Option(metavar="N", min=1, help="Threads for each job's matrix products.")
    ] = 1,
    jobs: Annotated[int, typer.Option(metavar="N", min=1, help="Processes; the way to use more cores.")] = 1,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run the jobs on this Dask cluster.")
    ] = None,
    precision: Annotated[
        Literal["float32", "int8"] | None, typer.Option(help="By default the faster on this processor.")
    ] = None,
    device: options.Device = "cpu",
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
    treebank: options.Treebank = None,
) -> None:
    """Give plain text or a CoNLL file its syntax and roles."""
    found = formats.scan(file, format, encoding=encoding, treebank=treebank, allow_text=True)
    first = list(islice(found, options.SAMPLED_SENTENCES))
    _, given = options.settle_given(formats.all_read(first), given)
    found = chain(first, found)
    work = partial(
        _parse_chunk, (model and model.absolute(), precision, threads, device), given, to, no_roles
    )
    with ExitStack() as cleanup:
        parsed: Iterator[Parsed] = map(work, _chunks(found, 1))
        if scheduler or jobs > 1:
            executor, workers = (
                _cluster(scheduler, cleanup) if scheduler else (_processes(jobs, cleanup), jobs)
            )
            parsed = _map_ahead(executor, work, _chunks(found, workers), 2 * workers)
        options.note_losses(_write(parsed, output), no_roles)


def _chunks(found: Iterable[Found], workers: int) -> Iterator[Chunk]:
    """An equal chunk for each worker at a time, so that none is left with the end of the file to itself."""
    for helping in _groups(map(_portable, found), workers * CHUNK_WORDS):
        yield from _groups(helping, max(sum(map(_words, helping)) / workers, CHUNK_WORDS / 4))


def _groups(found: Iterable[Found], limit: float) -> Iterator[Chunk]:
    group: Chunk = []
    words = 0
    for item in found:
        if words >= limit:
            yield group
            group, words = [], 0
        group.append(item)
        words += _words(item)
    yield group


def _words(item: Found) -> int:
    """Of an unread sentence, its lines, which is near enough."""
    return len(item) if isinstance(item, Sentence) else item.text.count(b"\n") + 1


def _portable(item: Found) -> Found:
    """A stand-off sentence is read here, or its whole treebank would travel with it."""
    return (
        next(formats.all_read([item])) if isinstance(item, formats.Unread) and item.format == "up2" else item
    )


@cache
def _load(settings: tuple[Any, ...]) -> Parser:
    skip_collection_at_exit()
    return Parser.load(*settings)


@collecting_rarely()
def _parse_chunk(
    settings: tuple[Any, ...], given: options.Given, to: str | None, no_roles: bool, chunk: Chunk
) -> Parsed:
    sentences, parser, text = list(formats.all_read(chunk)), _load(settings), io.BytesIO()
    parses = parser.parse(sentences, given)
    dropped = formats.write_stream(map(formats.without_roles, parses) if no_roles else parses, text, to)
    return Parsed(text.getvalue(), dropped, parser.mismatch(sentences))


def _write(chunks: Iterable[Parsed], output: str) -> Counter[str]:
    dropped: Counter[str] = Counter()
    with formats.open_output(output) as file:
        for number, chunk in enumerate(chunks):
            if chunk.warning and number == 0:
                options.note(chunk.warning)
            file.write(chunk.text)
            dropped += chunk.dropped
    return dropped


def _map_ahead(
    executor: Executor, work: Callable[[Chunk], Parsed], chunks: Iterable[Chunk], ahead: int
) -> Iterator[Parsed]:
    """Like `executor.map`, which would read the whole input before it gave anything back."""
    running: deque[Future[Parsed]] = deque()
    for chunk in chunks:
        running.append(executor.submit(work, chunk))
        if len(running) > ahead:
            yield running.popleft().result()
    while running:
        yield running.popleft().result()


def _processes(jobs: int, cleanup: ExitStack) -> Executor:
    # Ctrl-C reaches the workers too, and Python's own handler would print a traceback for each.
    end_quietly = partial(signal.signal, signal.SIGINT, signal.SIG_DFL)
    return cleanup.enter_context(ProcessPoolExecutor(jobs, multiprocessing.get_context("spawn"), end_quietly))


def _cluster(address: str, cleanup: ExitStack) -> tuple[Executor, int]:
    try:
        from distributed import Client

        client = cleanup.enter_context(Client(address, timeout=10))
    except ImportError as error:
        raise InputError("--scheduler needs Dask: install synsem with its `cluster` extra") from error
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}") from error
    return client.get_executor(pure=False), max(1, sum(client.nthreads().values()))
