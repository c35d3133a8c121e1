"""`circuitc check`."""

import json
from pathlib import Path
from typing import Annotated

import typer

import circuitc
from circuitc.cli.progress import shown_progress


def register(app: typer.Typer) -> None:
    app.command("check")(check_command)


def check_command(
    folder: Annotated[Path, typer.Argument(help="A build folder.")],
    as_json: Annotated[
        Path | None, typer.Option("--json", help="Write the checks and figures here.")
    ] = None,
    as_junit: Annotated[Path | None, typer.Option("--junit", help="Write JUnit XML here.")] = None,
    baseline: Annotated[
        Path | None,
        typer.Option(
            help="Fail on worse figures, other test rows or looser rules than this build's."
        ),
    ] = None,
    markers: Annotated[
        Path | None,
        typer.Option(help="Where DRC violations are marked; FOLDER/drc.lyrdb by default."),
    ] = None,
) -> None:
    """Sign off a build's files as they are on disk."""
    from circuitc.publish.summary import check_summary
    from circuitc.signoff.junit import junit

    with shown_progress() as progress:
        verdict = circuitc.check(folder, baseline, progress=progress)
    typer.echo(check_summary(verdict))
    outputs = {markers or folder / name: content for name, content in verdict.files.items()}
    if as_json:
        outputs[as_json] = json.dumps(verdict.as_json(), indent=1).encode()
    if as_junit:
        outputs[as_junit] = junit(verdict)
    for path, content in outputs.items():
        path.parent.mkdir(parents=True, exist_ok=True)
        if path.parent == folder and path.is_symlink():
            path.unlink()  # a stranger's folder must not point our write elsewhere
        path.write_bytes(content)
    raise typer.Exit(1 if verdict.failed else 0 if verdict.passed else 3)
