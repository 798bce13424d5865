import os
from pathlib import Path
from typing import Annotated

import typer
lazy from streamlit.web.cli import main as streamlit

from synsem.cli import options
from synsem.errors import InputError
from synsem.folders import APP_FOLDER
from synsem.ui.launch import Launch


def register(app: typer.Typer) -> None:
    epilog = options.example("synsem app", "synsem app corpus.conllu --model my-model --port 8600")
    app.command("app", epilog=epilog)(serve)


def serve(
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE]...", help="Corpora to open.")] = None,
    model: Annotated[Path | None, typer.Option(metavar="M", help="A model's folder.")] = None,
    workspace: Annotated[
        Path | None, typer.Option(metavar="W", help="The annotation workspace's file.")
    ] = None,
    frames: Annotated[
        Path | None, typer.Option(metavar="F", help="PropBank frame files: a folder or a zip.")
    ] = None,
    port: Annotated[int | None, typer.Option(metavar="N", min=1, max=65535, help="[default: 8501]")] = None,
    host: Annotated[
        str,
        typer.Option(
            metavar="ADDRESS",
            help="0.0.0.0 serves other machines. Their visitors are guests: they see the samples and the "
            "files and model named here, and get a scratch folder.",
        ),
    ] = "127.0.0.1",
    guests: Annotated[
        bool, typer.Option("--guests", help="Treat everyone as a guest, as behind a proxy.")
    ] = False,
) -> None:
    """Open the app: debug, annotate, analyse and learn."""
    for file in files or ():
        if not file.is_file():
            raise InputError("there is no such file", str(file))
    if model and not model.is_dir():
        raise InputError("there is no such model folder", str(model))
    if frames and not frames.exists():
        raise InputError("there is no such file or folder", str(frames))
    model_path, workspace_path, frames_path = (
        str(path.resolve()) if path else None for path in (model, workspace, frames)
    )
    launch = Launch(
        [str(file.absolute()) for file in files or ()], model_path, workspace_path, frames_path, guests
    )
    os.environ.update(launch.environment())

    # Streamlit reads the rest of its settings from the .streamlit folder beside app.py.
    arguments = ["run", str(APP_FOLDER / "app.py"), f"--server.address={host}"]
    streamlit([*arguments, *([f"--server.port={port}"] if port else [])], prog_name="streamlit")
