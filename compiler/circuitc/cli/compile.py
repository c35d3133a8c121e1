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
    from circuitc.publish.summary import aligned, check_lines, figure_lines, verdict_lines

    with shown_progress() as progress:
        build = compile_task(settings, output, progress=progress, retrain=retrain)
    report = build.report
    lines = list(verdict_lines(report))
    lines += [("" if index else "data", note) for index, note in enumerate(report["notes"])]
    if build.reused:
        lines.append(
            ("training", "reused the trained design: data, kit and settings are unchanged")
        )
    if "hidden" in report["training"] and report["network"] == "pnn":
        sizes = (len(report["inputs"]), *report["training"]["hidden"], len(report["outputs"]))
        lines.append(("network", "-".join(map(str, sizes))))
    lines += figure_lines(report)
    if not build.design.kit.geometry:
        lines.append(("layout", f"none: the kit {report['kit']} has no geometry"))
    lines += check_lines(report, every=False)
    lines.append(
        ("files", f"{build.folder}: {' '.join(sorted([*report['files'], 'report.json']))}")
    )
    if build.design.kit.geometry and not report["ready"]:
        cause = "most prints miss the goal"
        cause = cause if report["passed"] else "it is written once every check has run and passed"
        lines.append(("", f"no lab.zip: {cause}"))
    typer.echo(aligned(lines))
    raise typer.Exit(1 if "fail" in report["checks"].values() else 0)
