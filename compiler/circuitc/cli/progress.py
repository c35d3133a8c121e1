"""Progress on standard error: a bar on a terminal, a line for each step in a log."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager

from circuitc.progress import Progress


@contextmanager
def shown_progress() -> Iterator[Progress]:
    from rich import progress as rich
    from rich.console import Console

    console = Console(stderr=True)
    columns = (
        rich.TextColumn("{task.description}", markup=False),
        rich.BarColumn(),
        rich.TaskProgressColumn(),
        rich.TimeRemainingColumn(),
    )
    steps: dict[str, rich.TaskID] = {}
    live = console.is_terminal
    with rich.Progress(*columns, console=console, transient=True, disable=not live) as bars:

        def report(step: str, done: int, total: int) -> None:
            if step not in steps:
                steps[step] = bars.add_task(step)
                if not live:
                    print(f"{step} ...", file=sys.stderr, flush=True)
            bars.update(steps[step], completed=done, total=total, visible=done < total)

        yield report
