"""`circuitc sweep`."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from circuitc.cli.progress import shown_progress
from circuitc.errors import InputError

if TYPE_CHECKING:
    from circuitc.sweep.results import Outcome


def register(app: typer.Typer) -> None:
    app.command()(sweep)


def sweep(
    task: Annotated[Path, typer.Argument(help="The task file.")],
    vary: Annotated[
        list[str] | None,
        typer.Option(
            metavar="KEY=A,B",
            help="A key of the task and its values, such as 'network.hidden=[3],[8]'. Repeatable.",
        ),
    ] = None,
    seeds: Annotated[int, typer.Option(min=1, help="Train each setting with so many seeds.")] = 1,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="The sweep's folder; build/<name>_sweep by default."),
    ] = None,
    jobs: Annotated[
        int | None,
        typer.Option("--jobs", "-j", min=1, help="Local processes; one a core by default."),
    ] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Run on this Dask scheduler's workers.")
    ] = None,
) -> None:
    """Compile a task over a grid of settings, and compare accuracy, power and area."""
    from circuitc.circuit.names import folder_name
    from circuitc.spec.document import read_document
    from circuitc.sweep.grid import expand, parse_axes

    points = expand(read_document(task), parse_axes(vary or []), seeds)
    folder = output or Path("build", f"{folder_name(points[0].task.name)}_sweep")

    from circuitc.sweep.plot import pareto_plot
    from circuitc.sweep.results import PLOT, POINTS, TABLE, results_csv
    from circuitc.sweep.run import Runner, run_sweep
    from circuitc.sweep.workers import on_cluster, on_cores

    runner: Runner = partial(on_cores, processes=jobs)
    if scheduler:
        runner = partial(on_cluster, address=scheduler)
    with shown_progress() as progress:
        outcomes = run_sweep(points, folder, runner, progress)
    typer.echo(_listing(outcomes))
    try:
        (folder / TABLE).write_text(results_csv(outcomes), encoding="utf-8")
        (folder / PLOT).write_bytes(pareto_plot(outcomes))
    except OSError as error:
        raise InputError(f"{error.filename}: {error.strerror}; the builds are kept") from None
    typer.echo("* no other point is as good in validation accuracy, power and area alike")
    typer.echo(f"{folder}: {TABLE}, {PLOT}, and each build under {POINTS}/")
    statuses = {outcome.status for outcome in outcomes}
    raise typer.Exit(1 if "error" in statuses or statuses == {"fail"} else 0)


def _listing(outcomes: "list[Outcome]") -> str:
    from circuitc.spec.units import pretty
    from circuitc.sweep.results import pareto_front

    share = "{:.3f}".format
    formats: tuple[Callable[[float], str], ...] = (
        share,
        partial(pretty, unit="W"),
        "{:.1f} mm²".format,
        share,
    )
    rows = [["", *outcomes[0].settings, "validation", "power", "area", "test", "status"]]
    for number, (outcome, best) in enumerate(zip(outcomes, pareto_front(outcomes), strict=True), 1):
        figures = zip(formats, outcome.figures.values(), strict=False)
        shown = ["-" if figure is None else show(figure) for show, figure in figures]
        status = " ".join(f"{outcome.status} ({outcome.remark})".removesuffix(" ()").split())
        rows.append([f"{number}{'*' * int(best)}", *outcome.settings.values(), *shown, status])
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
