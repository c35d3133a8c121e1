"""circuitc kit"""

from pathlib import Path
from typing import Annotated

import typer

KitName = Annotated[str, typer.Argument(help="A built-in kit, such as egt, or a folder.")]


def register(app: typer.Typer) -> None:
    group = typer.Typer(help="Copy or inspect a process kit.", no_args_is_help=True)
    group.command()(copy)
    group.command()(show)
    app.add_typer(group, name="kit")


def copy(kit: KitName, folder: Annotated[Path, typer.Argument(help="A new folder.")]) -> None:
    """Copy a kit, to change it for your own process."""
    from circuitc.calibrate.folder import kit_files, write_kit
    from circuitc.kit import kit_folder

    write_kit(folder, kit_files(kit_folder(kit), folder))
    print(f"Wrote {folder}. Edit its YAML files, then set `pdk` in your task to that folder.")


def show(kit: KitName) -> None:
    """Validate a kit, and list where each of its marked values comes from."""
    from circuitc.kit import load_kit

    marks = load_kit(kit).marks
    for key, mark in marks.items():
        print(f"{mark.basis:9}  {key:{max(map(len, marks))}}  {mark.value}")
