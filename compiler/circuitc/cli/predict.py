"""`circuitc predict`."""

import warnings
from pathlib import Path
from typing import Annotated

import typer

import circuitc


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
    with warnings.catch_warnings(record=True) as notes:
        warnings.simplefilter("always", UserWarning)
        outputs = build.outputs(rows)
    for note in notes:
        typer.echo(note.message, err=True)
    classes, decided = (column.tolist() for column in build.answers(outputs))
    cells = {name: as_text(str(name)) for name in set(classes)}
    text = table(
        ["class", "decided", *(pad.port for pad in build.design.outputs)],
        (
            [cells[name], "yes" if sure else "no", *row]
            for name, sure, row in zip(classes, decided, outputs.round(6).tolist(), strict=True)
        ),
    )
    if output:
        output.write_text(text, encoding="utf-8")
    else:
        typer.echo(text, nl=False)
