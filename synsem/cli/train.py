from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated, Literal

import typer
lazy from rich.console import Console
lazy from rich.progress import Progress

from synsem import formats
from synsem.cli import options
from synsem.model.architecture import MOST_MEMBERS
from synsem.training.progress import Batches, Event, Listener
lazy from synsem.training import run


def register(app: typer.Typer) -> None:
    epilog = options.example("synsem train --train train.conllu --dev dev.conllu --out models/mine")
    app.command(epilog=epilog)(train)


def train(
    train: Annotated[str, typer.Option(metavar="FILE", help="The sentences to learn from.")],
    dev: Annotated[str, typer.Option(metavar="FILE", help="The sentences that pick the best epoch.")],
    out: Annotated[Path, typer.Option(metavar="DIR", help="A new folder for the model.")],
    preset: Annotated[
        Literal["paper", "default", "accurate"], typer.Option(help="The network and its training settings.")
    ] = "default",
    variant: Annotated[
        Literal["joint", "syntax", "semantics", "hybrid"] | None,
        typer.Option(help="What is predicted; by default every layer that the corpus has."),
    ] = None,
    transitions: Annotated[
        Literal["paper", "complete"] | None,
        typer.Option(help="The paper's set (the default), or with M-FETCH."),
    ] = None,
    epochs: Annotated[int | None, typer.Option(metavar="N", min=1, help="By default the preset's.")] = None,
    patience: Annotated[
        int | None, typer.Option(metavar="N", min=1, help="Stop after N epochs with no better dev score.")
    ] = None,
    seed: Annotated[int, typer.Option(metavar="N", min=0, help="The same seed gives the same model.")] = 1,
    threads: Annotated[int, typer.Option(metavar="N", min=1, help="Threads for matrix products.")] = 1,
    device: options.Device = "cpu",
    encoder: Annotated[
        list[str] | None,
        typer.Option(
            metavar="NAME",
            help="For --preset accurate: a Hugging Face encoder, by name or folder. May be repeated.",
        ),
    ] = None,
    vectors: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Pretrained word vectors, as word2vec or GloVe text.")
    ] = None,
    extra: Annotated[
        Path | None,
        typer.Option(
            metavar="FILE", help="Less trusted sentences, such as model-labelled ones; they fade out."
        ),
    ] = None,
    own_mistakes: Annotated[
        bool,
        typer.Option(
            "--own-mistakes", help="Also learn to go on after an error; takes nearly twice as long."
        ),
    ] = False,
    members: Annotated[
        int | None,
        typer.Option(
            metavar="N",
            min=1,
            max=MOST_MEMBERS,
            help="Train N networks and average their scores; by default one for each encoder.",
        ),
    ] = None,
    start_from: Annotated[
        Path | None, typer.Option(metavar="DIR", help="Fine-tune this model; it is left as it is.")
    ] = None,
    resume: Annotated[bool, typer.Option("--resume", help="Go on with the stopped run in --out.")] = False,
    format: options.From = None,
    encoding: options.Encoding = "utf-8",
) -> None:
    """Train a model on annotated sentences."""
    sentences, dev_sentences = (formats.read(file, format, encoding=encoding) for file in (train, dev))
    with _saying_how_to_resume(out), _progress_bar() as listener:
        parser = run.train(
            sentences,
            dev_sentences,
            out,
            preset=preset,
            variant=variant,
            transitions=transitions,
            epochs=epochs,
            patience=patience,
            seed=seed,
            threads=threads,
            device=device,
            encoder=encoder,
            vectors=vectors,
            extra=formats.read(extra, format, encoding=encoding) if extra else None,
            own_mistakes=own_mistakes,
            members=members,
            start_from=start_from,
            resume=resume,
            listener=listener,
        )
    about = parser.about
    which = f"{about['members']} members" if "members" in about else f"epoch {about['best_epoch']}"
    options.note(f"Saved the {parser.system.variant} model of {which} in {out}")


@contextmanager
def _saying_how_to_resume(out: Path) -> Iterator[None]:
    try:
        yield
    except KeyboardInterrupt:
        if any(out.glob("**/*.safetensors")):
            options.note("Stopped. The same command with --resume goes on from the last whole epoch.")
        raise


@contextmanager
def _progress_bar() -> Iterator[Listener]:
    console = Console(stderr=True, markup=False, highlight=False, soft_wrap=True)
    with Progress(
        console=console, transient=True, refresh_per_second=2, disable=not console.is_terminal
    ) as bar:
        task = bar.add_task("preparing", total=None)

        def show(event: Event) -> None:
            if isinstance(event, Batches):
                description = f"epoch {event.epoch} of {event.epochs}, loss {event.loss:.3f}"
                done = event.epoch - 1 + event.done / event.total
                bar.update(task, description=description, completed=done, total=event.epochs)
            else:
                console.print(str(event))

        yield show
