import multiprocessing
import signal
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from contextlib import ExitStack
from functools import cache, partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any, Literal

import typer

from synsem import formats
from synsem.cli import options
from synsem.errors import InputError
from synsem.sentence import Sentence

if TYPE_CHECKING:
    from synsem.parser import Parser

CHUNK_WORDS = 20_000  # memory stays flat: only a few chunks are held at a time

Chunk = list[Sentence]
Parsed = tuple[Chunk, str | None]  # with a warning, if the model does not suit the input


def register(app: typer.Typer) -> None:
    epilog = options.example(
        "synsem parse story.txt -o story.conllu",
        "synsem parse test.conllu --given words --model models/mine --jobs 2",
    )
    app.command(epilog=epilog)(parse)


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
    sentences = formats.stream(file, format, encoding=encoding, treebank=treebank, allow_text=True)
    sentences, given = options.settle_given(sentences, given)
    chunks = _chunks(sentences)
    work = partial(_parse_chunk, (model and model.absolute(), precision, threads, device), given)
    with ExitStack() as cleanup:
        parsed: Iterator[Parsed] = map(work, chunks)
        if scheduler or jobs > 1:
            executor, workers = (
                _cluster(scheduler, cleanup) if scheduler else (_processes(jobs, cleanup), jobs)
            )
            parsed = _map_ahead(executor, work, chunks, 2 * workers)
        options.write_output(_sentences(parsed), output, to, no_roles)


def _chunks(sentences: Iterable[Sentence]) -> Iterator[Chunk]:
    chunk: Chunk = []
    words = 0
    for sentence in sentences:
        if words >= CHUNK_WORDS:
            yield chunk
            chunk, words = [], 0
        chunk.append(sentence)
        words += len(sentence)
    yield chunk


@cache
def _load(settings: tuple[Any, ...]) -> "Parser":
    import gc

    from synsem.parser import Parser

    parser = Parser.load(*settings)
    gc.freeze()  # torch and Numba leave half a million objects that the collector would keep visiting
    return parser


def _parse_chunk(settings: tuple[Any, ...], given: options.Given, chunk: Chunk) -> Parsed:
    parser = _load(settings)
    return parser.parse(chunk, given), parser.mismatch(chunk)


def _sentences(chunks: Iterator[Parsed]) -> Iterator[Sentence]:
    for number, (sentences, warning) in enumerate(chunks):
        if warning and number == 0:
            options.note(warning)
        yield from sentences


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
