"""circuitc characterize"""

from pathlib import Path
from typing import Annotated

import typer

from circuitc.cli.progress import shown_progress
from circuitc.errors import InputError, suggest

_OUTPUT_HELP = "By default `surrogates` in your kit, or build/surrogates for a built-in kit."


def register(app: typer.Typer) -> None:
    app.command()(characterize)


def characterize(
    cell: Annotated[str, typer.Argument(help="A cell of the kit, such as divider.")],
    pdk: Annotated[str, typer.Option(help="A built-in kit, or a folder.")] = "egt",
    output: Annotated[Path | None, typer.Option("--output", "-o", help=_OUTPUT_HELP)] = None,
    negation: Annotated[
        bool, typer.Option("--negation", help="The cell up to its `inverted` net.")
    ] = False,
    points: Annotated[int, typer.Option(min=100, max=100_000, help="Sizings to sweep.")] = 10_000,
    seed: Annotated[int, typer.Option(min=0, max=2**32 - 1)] = 0,
) -> None:
    """Make a cell's surrogate for `network.method: paper`, from sweeps in ngspice."""
    from circuitc.kit import built_in_kits, kit_folder, load_kit
    from circuitc.kit.surrogate import Subject, surrogate_file

    kit = load_kit(pdk)
    if cell not in kit.cells:
        remedy = suggest(cell, kit.cells) if kit.cells else "it has no cells at all"
        raise InputError(f'the kit {kit.name} has no cell "{cell}"; {remedy}')
    subject = Subject(kit, cell, negation)
    folder = kit_folder(pdk)
    path = subject.path(Path("build") if folder in built_in_kits().values() else folder)
    path = output / path.name if output else path

    from circuitc.characterize import SPLITS, characterize
    from circuitc.characterize.plot import plot
    from circuitc.characterize.tanh import SHAPE_NAMES

    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        with shown_progress() as progress:
            result = characterize(subject, points, seed, progress)
        path.with_suffix(".png").write_bytes(plot(result, f"{path.stem} in {kit.name}"))
        path.write_bytes(surrogate_file(result.surrogate, subject))
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}; name another --output") from None
    print(f"{len(result.sizings):,} sizings swept, {result.failed:,} failed")
    print(f"The median curve lies {1e3 * result.misfit:.1f} mV RMS from its tanh.")
    print(f"{'R²':10}", *(f"{name:>8}" for name in SHAPE_NAMES))
    for split in SPLITS:
        print(f"{split:10}", *(f"{score:8.4f}" for score in result.r_squared(split)))
    print(f"Wrote {path} and {path.with_suffix('.png')}")
