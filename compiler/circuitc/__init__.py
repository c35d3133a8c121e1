"""Compile a classification task into a printable circuit.

The functions import their stages when called, so that importing circuitc is quick.
"""

from __future__ import annotations

from collections.abc import Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

from circuitc.errors import CircuitcError, InputError, MissingProgramError
from circuitc.progress import Progress, silent
from circuitc.version import __version__

if TYPE_CHECKING:
    from circuitc.build import Build
    from circuitc.signoff.verdict import Verdict

__all__ = [
    "CircuitcError",
    "InputError",
    "MissingProgramError",
    "__version__",
    "check",
    "compile",
    "load",
]


def compile(
    task: str | PathLike[str] | Mapping[str, Any],
    output: str | PathLike[str] | None = None,
    *,
    data: Any = None,
    validation: Any = None,
    test: Any = None,
    retrain: bool = False,
    progress: Progress = silent,
) -> Build:
    """Train, lay out and sign off a task, and write the build to `output` or `build/<name>`.

    `task` is a task file, or the same settings as a mapping. `data`, `validation` and `test` take
    the place of its files; each is a data frame with the label column, or a pair (X, y).
    Bad input raises InputError. A failed check raises nothing: see `Build.passed`.
    """
    from circuitc.pipeline import compile_task
    from circuitc.spec.document import Document, read_document
    from circuitc.spec.task import parse_task

    tables = {"source": data, "validation": validation, "test": test}
    given = {role: rows for role, rows in tables.items() if rows is not None}
    document = (
        Document(dict(task), Path("task"))
        if isinstance(task, Mapping)
        else read_document(Path(task))
    )
    for role in given:
        document = document.with_value(("data", role), role)
    folder = None if output is None else Path(output)
    return compile_task(parse_task(document), folder, given, progress, retrain)


def check(
    folder: str | PathLike[str],
    baseline: str | PathLike[str] | None = None,
    *,
    progress: Progress = silent,
) -> Verdict:
    """Sign off the files in a build folder, and compare them with an earlier build's."""
    from circuitc.signoff.folder import check

    return check(Path(folder), None if baseline is None else Path(baseline), progress)


def load(folder: str | PathLike[str]) -> Build:
    """Open a build folder, to predict and score with its circuit."""
    from circuitc.build import Build
    from circuitc.stored import DESIGN, load_design

    return Build(Path(folder), load_design(Path(folder, DESIGN)))
