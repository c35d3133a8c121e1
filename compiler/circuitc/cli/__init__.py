"""The `circuitc` command. Each module here defines `register(app)` for its commands.

Commands import what they need when they run, so that --help and task errors answer at once.
"""

import gc
import sys
from typing import Annotated

import typer

from circuitc.cli import calibrate, characterize, check, compile, init, kit, predict, schema, sweep
from circuitc.errors import CircuitcError, InputError
from circuitc.version import __version__

app = typer.Typer(
    help="Compile a classification task into a printable circuit.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _show_version(asked: bool) -> None:
    if asked:
        typer.echo(f"circuitc {__version__}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


for _module in (compile, check, predict, init, schema, sweep, kit, calibrate, characterize):
    _module.register(app)


def main(arguments: list[str] | None = None) -> None:
    try:
        app(arguments, prog_name="circuitc")
    except CircuitcError as error:
        print(error, file=sys.stderr)
        sys.exit(error.exit_status)
    except OSError as error:
        print(f"{error.filename or 'circuitc'}: {error.strerror or error}", file=sys.stderr)
        sys.exit(InputError.exit_status)


def run() -> None:
    """The installed command. The collector would spend a second on the libraries' own objects."""
    gc.set_threshold(50_000)
    try:
        main()
    finally:
        gc.freeze()
