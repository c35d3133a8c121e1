"""circuitc calibrate"""

from pathlib import Path
from typing import Annotated

import typer


def register(app: typer.Typer) -> None:
    app.command()(calibrate)


def calibrate(
    output: Annotated[Path, typer.Option("--output", "-o", help="A new folder for the kit.")],
    transistors: Annotated[
        Path | None, typer.Option(help="A table with width, length, vgs, vds and id.")
    ] = None,
    resistors: Annotated[
        Path | None, typer.Option(help="A table with ink, width, length and resistance.")
    ] = None,
    pdk: Annotated[str, typer.Option(help="The kit to start from: built in, or a folder.")] = "egt",
) -> None:
    """Fit a new kit to measurements of the test coupons."""
    from circuitc.calibrate import PLOT, calibrate
    from circuitc.kit import load_kit

    found = calibrate(pdk, output, transistors, resistors)
    before, after = load_kit(pdk).marks, load_kit(output.resolve()).marks
    keys = [".".join(map(str, change.key)) for change in found.changes]
    for key in keys:
        was = f"was {before[key].value}" if key in before else ""
        print(f"{key:{max(map(len, keys))}}  {after[key].value:20}  {was}".rstrip())
    print("", *found.notes, sep="\n")
    print(f"Wrote {output}. Look at {output / PLOT}, then set `pdk` in your task to that folder.")
