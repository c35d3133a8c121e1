"""Opens what a task names as its source, validation and test rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from circuitc.data.columns import find_column, is_position
from circuitc.data.files import read_table
from circuitc.data.frames import from_frame, with_labels
from circuitc.data.messages import listed
from circuitc.data.named_sets import BUNDLED, bundled
from circuitc.data.split import HELD_OUT
from circuitc.data.table import Table
from circuitc.errors import suggest
from circuitc.spec.task import Task


@dataclass(frozen=True)
class Sources:
    source: Table
    label: str
    held_out: dict[str, Table]
    """The validation and test tables that were given, under their own column names."""


def open_tables(task: Task, given: Mapping[str, Any]) -> Sources:
    """`given` holds rows from Python by key of `data`: a path, a data frame, or a pair (X, y)."""
    data = task.data
    if data.resize:
        raise task.error("data.resize", "applies to images, and the source is a table; remove it")
    named = [data.label or "", *(data.features or ()), *data.ignore]
    expected = [name for name in named if name and not is_position(name)]
    source, label = _open(task, "source", given.get("source", data.source), expected)
    if label is None:
        if data.label is None:
            raise task.error("data.label", f"missing; name one of {listed(source.names)}, or -1")
        label = find_column(source, data.label, task, "data.label")
    held_out = {}
    for role in HELD_OUT:
        if (rows := given.get(role, getattr(data, role))) is not None:
            table, own_label = _open(task, role, rows, source.names)
            if own_label:
                table = replace(table, cells=table.cells.rename(columns={own_label: label}))
            held_out[role] = table
    return Sources(source, label, held_out)


def _open(task: Task, role: str, rows: Any, expected: list[str]) -> tuple[Table, str | None]:
    """A table, and its label column if it came with one."""
    if isinstance(rows, Table):
        return rows, None
    if isinstance(rows, str) and rows.startswith("sklearn:"):
        name = rows.removeprefix("sklearn:")
        if name not in BUNDLED:
            remedy = suggest(name, [*BUNDLED, "digits"])
            raise task.error(f"data.{role}", f"scikit-learn bundles no set {name!r}; {remedy}")
        frame, labels = bundled(name)
        return with_labels(from_frame(frame, rows), labels)
    if isinstance(rows, str | Path):
        return read_table(existing(task, role, rows), task.data, expected), None
    if isinstance(rows, tuple) and len(rows) == 2:
        return with_labels(from_frame(rows[0], role), rows[1])
    return from_frame(rows, role), None


def existing(task: Task, role: str, written: str | Path) -> Path:
    if "://" in str(written):
        raise task.error(f"data.{role}", "is a URL; download the file and give its path")
    try:
        path = task.folder / Path(written).expanduser()
        if path.exists():
            return path
        nearby = sorted(entry.name for entry in path.parent.glob("[!.]*"))
    except (OSError, RuntimeError, ValueError) as error:
        raise task.error(f"data.{role}", f"not a usable path ({error})") from None
    remedy = suggest(path.name, nearby) if nearby else "paths start at the task file's folder"
    raise task.error(f"data.{role}", f"{path} does not exist; {remedy}")
