"""The `synsem` command. Each module of this package that has `register(app)` adds its commands.

All of them are imported at start-up, so their own imports of anything heavy are `lazy`.
"""

import io
import pkgutil
import sys
from importlib import import_module
from typing import Annotated
lazy from importlib.metadata import version

import typer

from synsem.errors import InputError

BAD_INPUT = 2


def _show_version(wanted: bool) -> None:
    if wanted:
        print(f"synsem {version('synsem')}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_show_version, is_eager=True, help="Show the version and exit."),
    ] = False,
) -> None:
    """Parse syntax and semantic roles together, and see every step the parser takes."""


def build_app() -> typer.Typer:
    app = typer.Typer(
        callback=_overview,
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,  # plain help is several times quicker to show
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
        epilog="`synsem COMMAND --help` gives a command's options and an example.",
    )
    for found in pkgutil.iter_modules(__path__):
        module = import_module(f"{__name__}.{found.name}")
        if hasattr(module, "register"):
            module.register(app)
    return app


def main(arguments: list[str] | None = None) -> None:
    """Run a command and exit. Typer ends quietly on Ctrl-C and when a pipe such as `| head` closes."""
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8", line_buffering=True)
    try:
        build_app()(arguments, prog_name="synsem")
    except InputError as error:
        print(error, file=sys.stderr)
        sys.exit(BAD_INPUT)
