"""`circuitc compile`."""

from pathlib import Path
from typing import Annotated

import typer

from circuitc.cli.progress import shown_progress


def register(app: typer.Typer) -> None:
    app.command("compile")(compile_command)


def compile_command(
    task: Annotated[Path, typer.Argument(help="The task file.")],
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The build folder; build/<name> by default."),
    ] = None,
    retrain: Annotated[
        bool, typer.Option("--retrain", help="Train even if the folder's design is up to date.")
    ] = False,
) -> None:
    """Train a task's circuit, lay it out, sign it off and write its files."""
    from circuitc.spec.task import load_task

    settings = load_task(task)

    from circuitc.pipeline import compile_task
    from circuitc.publish.summary import compile_summary

    with shown_progress() as progress:
        build = compile_task(settings, output, progress=progress, retrain=retrain)
    assert build.compiled
    files = " ".join(sorted([*build.report["files"], "report.json"]))
    typer.echo(compile_summary(build.compiled, build.reused, f"{build.folder}: {files}"))
    raise typer.Exit(1 if build.compiled.verdict.failed else 0)
