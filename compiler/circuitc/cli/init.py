"""circuitc init"""

import shlex
from pathlib import Path
from typing import Annotated

import typer

from circuitc.errors import InputError


def register(app: typer.Typer) -> None:
    app.command()(init)


def init(
    table: Annotated[Path, typer.Argument(help="A table, or a folder of recordings or images.")],
    label: Annotated[
        str | None, typer.Option(help="The column of classes, by name or position; else guessed.")
    ] = None,
    output: Annotated[Path, typer.Option("--output", "-o", help="The file to write.")] = Path(
        "task.yaml"
    ),
    force: Annotated[bool, typer.Option("--force", help="Replace that file.")] = False,
) -> None:
    """Write a commented task file for a table."""
    if output.exists() and (not force or output.resolve() == table.resolve()):
        raise InputError(f"{output}: already exists; name another file with -o, or pass --force")

    from circuitc.cli.draft import SCHEMA_FILE, draft_task
    from circuitc.spec.schema import task_schema

    text, notes = draft_task(table, label, output)
    try:
        output.parent.mkdir(parents=True, exist_ok=True)
        output.write_text(text, encoding="utf-8")
        output.with_name(SCHEMA_FILE).write_text(task_schema(), encoding="utf-8")
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}; choose another with -o") from None
    print(*notes, sep="\n")
    print(f"wrote {output} and, for your editor, {SCHEMA_FILE}")
    print(f"next: circuitc compile {shlex.quote(str(output))}")
