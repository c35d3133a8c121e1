"""The classes of a task, and the class of each row."""

from collections.abc import Sequence

import numpy as np

from circuitc.data import limits
from circuitc.data.messages import fault, listed
from circuitc.data.spelling import as_text, encode, is_missing, loose, positions, vocabulary
from circuitc.data.table import Table
from circuitc.spec.task import Task
from circuitc.spec.units import counted


def find_classes(table: Table, label: str, task: Task) -> tuple[tuple[str, ...], list[str]]:
    """The class names as the table spells them, and notes on their spelling."""
    column = table.column(label)
    if task.data.classes:
        return _chosen(task, list(as_text(column).unique())), []
    if column.nunique() > 10 * limits.CLASSES.most:
        limits.CLASSES.enforce(column.nunique(), f"{table.place}: column {label!r}")
    classes, slips = vocabulary(column)
    limits.CLASSES.enforce(len(classes), f"{table.place}: column {label!r}")
    if len(classes) < 2:
        found = f"only {listed(classes)}" if classes else "no class"
        raise task.error("data.label", f"column {label!r} holds {found}; two or more are needed")
    notes = [f"read class {slip!r} as {name!r}" for slip, name in slips.items()]
    forms = [loose(name) for name in classes]
    if twins := [name for name in classes if forms.count(loose(name)) > 1]:
        notes.append(f"classes {listed(twins)} are spelled almost alike, and were kept apart")
    return classes, notes


def _chosen(task: Task, present: list[str]) -> tuple[str, ...]:
    wanted = task.data.classes or ()
    limits.CLASSES.enforce(len(wanted), "data.classes")
    found = positions(wanted, present)
    if absent := [name for name, at in zip(wanted, found, strict=True) if at < 0]:
        message = f"no row has class {listed(absent)}; the classes are {listed(sorted(present))}"
        raise task.error("data.classes", message)
    if len(set(found)) < len(found):
        raise task.error("data.classes", "names a class twice; keep one")
    return tuple(present[at] for at in found)


def classify_rows(
    table: Table, label: str, classes: Sequence[str], chosen: Sequence[str] | None = None
) -> tuple[np.ndarray, list[str]]:
    """Each row's position in `classes`, or -1 for a row to leave out, and notes on those.

    A class that is not listed is an error, unless the task has `chosen` some.
    """
    column = table.column(label)
    labels = encode(column, classes)
    unlabelled = (labels < 0) & is_missing(column)
    others = (labels < 0) & ~unlabelled
    if others.any() and not chosen:
        cause = f"class {as_text(column).iloc[others.argmax()]!r} is not among the training rows"
        remedy = f"correct it, or set data.classes to some of {listed(classes)}"
        raise fault(table.line(others.argmax()), cause, remedy)
    if (labels < 0).all():
        raise fault(table.place, "no row has a class", f"expected {listed(classes)}")
    reasons = {
        "without a label": (table.line(unlabelled.argmax()), unlabelled),
        "of other classes": (table.place, others),
    }
    return labels, [
        f"{place}: left out {counted(rows.sum(), 'row')} {reason}"
        for reason, (place, rows) in reasons.items()
        if rows.any()
    ]
