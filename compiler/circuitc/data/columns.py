"""Finds the columns that a task or a design speaks of."""

import re
from collections.abc import Collection, Sequence
from dataclasses import replace

from circuitc.data.messages import fault, listed
from circuitc.data.spelling import positions
from circuitc.data.table import Table
from circuitc.errors import suggest
from circuitc.spec.task import Task


def is_position(column: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,9}", column))


def find_column(table: Table, column: str, task: Task, key: str) -> str:
    """The column that a key of the task means: by name or, failing that, by position."""
    names = table.names
    (at,) = positions([column], names)
    if at >= 0:
        return names[at]
    if is_position(column):
        if -len(names) <= int(column) < len(names):
            return names[int(column)]
        remedy = f"positions run from 0 to {len(names) - 1}, and -1 is the last"
    elif table.named:
        remedy = suggest(column, names)
    else:
        remedy = "it has no header, so give a 0-based position (-1 is the last)"
    raise task.error(key, f"{table.place} has no column {column!r}; {remedy}")


def aligned(table: Table, needed: Collection[str], layouts: Sequence[Sequence[str]]) -> Table:
    """The needed columns of another table than the one that named them.

    They are found by name. Without names, the table must be as wide as one of the `layouts`.
    """
    names = table.names
    if not table.named:
        fitting = [layout for layout in layouts if {*needed} <= {*layout}]
        names = next((list(layout) for layout in fitting if len(layout) == len(names)), [])
        if not names:
            cause = f"has {len(table.names)} columns and no header"
            widths = " or ".join(map(str, sorted({len(layout) for layout in fitting})))
            remedy = f"give {widths} columns in the training order, or a header with "
            raise fault(table.place, cause, remedy + listed(needed))
    found = positions(needed, names)
    if absent := [name for name, at in zip(needed, found, strict=True) if at < 0]:
        raise fault(table.place, f"has no column {listed(absent)}", f"it has {listed(names)}")
    return replace(table, cells=table.cells.iloc[:, found].set_axis(list(needed), axis=1))
