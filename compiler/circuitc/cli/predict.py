"""`circuitc predict`."""

import os
import shutil
import tempfile
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import Annotated

import typer

import circuitc
from circuitc.errors import InputError


def register(app: typer.Typer) -> None:
    app.command("predict")(predict_command)


def predict_command(
    folder: Annotated[Path, typer.Argument(help="A build folder.")],
    rows: Annotated[Path, typer.Argument(help="A table, an image, or a folder of images.")],
    output: Annotated[
        Path | None, typer.Option("--output", "-o", help="Write the CSV here.")
    ] = None,
) -> None:
    """Print the circuit's answer and its outputs for each new row, as CSV."""
    from circuitc.backends.tables import as_text, table

    build = circuitc.load(folder)
    if output:
        _require_free(output, folder, rows)
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", UserWarning)
        answers = build.answers(rows)
    for note in notes:
        typer.echo(note.message, err=True)
    classes, decided = answers.classes.tolist(), answers.decided.tolist()
    outputs = answers.outputs.round(6).tolist()
    cells = {name: as_text(str(name)) for name in set(classes)}
    text = table(
        ["class", "decided", *(pad.port for pad in build.design.outputs)],
        (
            [cells[name], "yes" if sure else "no", *row]
            for name, sure, row in zip(classes, decided, outputs, strict=True)
        ),
    )
    if output:
        _write_whole(output, text)
    else:
        typer.echo(text, nl=False)


def _require_free(output: Path, folder: Path, rows: Path) -> None:
    """Refuse to write over the rows or a build's file, under any name that leads to them."""
    from circuitc.publish.folder import BUILD_FILES
    from circuitc.stored import DESIGN

    def is_among(paths: Iterable[Path]) -> bool:
        return output.is_file() and any(p.exists() and output.samefile(p) for p in paths)

    target = Path(os.path.realpath(output))
    # In a folder of images, a CSV file can only be the output of an earlier run.
    if is_among([rows, *(path for path in rows.rglob("*") if path.suffix != ".csv")]):
        raise InputError(f"{output}: is this command's input; choose another file with -o")
    is_in_a_build = target.name in BUILD_FILES and target.with_name(DESIGN).exists()
    if is_in_a_build or is_among(folder / name for name in BUILD_FILES):
        raise InputError(f"{output}: is a file of a build; choose another with -o")
    if output.exists() and (output.is_dir() or not os.access(output, os.W_OK)):
        raise InputError(f"{output}: not a file that can be written; choose another with -o")


def _write_whole(output: Path, text: str) -> None:
    """A file is replaced in one step, so a failure leaves it as it was. A pipe is written to."""
    if output.exists() and not output.is_file():
        output.write_text(text, encoding="utf-8")
        return
    target = Path(os.path.realpath(output))
    try:
        with tempfile.TemporaryDirectory(prefix=".circuitc-", dir=target.parent) as stage:
            partial = Path(stage, target.name)
            partial.write_text(text, encoding="utf-8")
            if target.exists():
                shutil.copymode(target, partial)
            partial.replace(target)
    except OSError as error:
        raise InputError(f"{output}: {error.strerror}; nothing was written") from None
