"""From a task to its dataset: open, label, split, choose sensors, fit their scales."""

from collections import Counter
from collections.abc import Mapping
from typing import Any

import numpy as np

from circuitc.circuit.design import Input
from circuitc.data import images
from circuitc.data.classes import classify_rows, find_classes
from circuitc.data.columns import aligned
from circuitc.data.dataset import Dataset, Rows, summary
from circuitc.data.encoding import pad_values
from circuitc.data.messages import abridged
from circuitc.data.named_sets import from_openml
from circuitc.data.pads import choose_sensors, fit_inputs
from circuitc.data.pixels import image_dataset
from circuitc.data.scaling import swing
from circuitc.data.sources import Sources, open_tables
from circuitc.data.split import deal
from circuitc.data.table import Table
from circuitc.process.kit import Kit
from circuitc.spec.task import Task
from circuitc.spec.units import counted

Given = Mapping[str, Any] | Dataset | None
Labelled = tuple[Table, np.ndarray]


def load_dataset(task: Task, kit: Kit, given: Given = None) -> Dataset:
    """Read, split and scale a task's data.

    `given` replaces the task's "source", "validation" or "test" by a data frame or a pair (X, y).
    Or it is the whole dataset, loaded where the files are.
    """
    if isinstance(given, Dataset):
        return given
    data, given = task.data, dict(given or {})
    if "source" not in given:
        if images.is_images(data.source, task.folder):
            pictures = images.read_images(data.source, task.folder, data.resize)
            return image_dataset(pictures, task, swing(task, kit))
        if data.source.startswith("openml:"):
            given["source"] = from_openml(task)
    if data.resize and isinstance(pair := given.get("source"), tuple):
        flat = np.asarray(pair[0], float).reshape(len(pair[0]), -1)
        pictures = images.from_flat(flat, pair[1], data.resize)
        return image_dataset(pictures, task, swing(task, kit))
    return _table_dataset(open_tables(task, given), task, swing(task, kit))


def _table_dataset(sources: Sources, task: Task, drive: tuple[float, float]) -> Dataset:
    source, label = sources.source, sources.label
    classes, spelling = find_classes(source, label, task)
    labels, dropped = classify_rows(source, label, classes, task.data.classes)
    dealt = deal(labels, sources.held_out, task)
    train = source.rows(dealt["train"])
    sensors, doubts = choose_sensors(train, label, task)
    inputs, clipped = fit_inputs(train, sensors, drive, task)

    parts = {role: (source.rows(which), labels[which]) for role, which in dealt.items()}
    categories = {sensor.name: sensor.categories for sensor in sensors}
    for role, given in sources.held_out.items():
        table = aligned(given, [*categories, label], [source.names])
        labels, left_out = classify_rows(table, label, classes, task.data.classes)
        parts[role] = table.rows(labels >= 0), labels[labels >= 0]
        dropped += [*given.notes, *left_out]
    rows, gaps = _encoded(parts, inputs, categories)

    size = counted(len(sensors), "feature")
    size += f" on {len(inputs)} pads" if len(inputs) != len(sensors) else ""
    read = (
        [*source.notes]
        if source.named
        else ["no header, so the columns are x0, x1, ...", *source.notes]
    )
    return Dataset(
        rows["train"],
        rows["validation"],
        rows["test"],
        inputs=inputs,
        classes=classes,
        features=tuple(categories),
        label=label,
        columns={name: categories.get(name, ()) for name in source.names},
        ranges={
            pad.feature: (float(column.min()), float(column.max()))
            for pad, column in zip(inputs, rows["train"].values.T, strict=True)
            if pad.category is None
        },
        notes=(*summary(rows, classes, size), *read, *spelling, *dropped, *doubts, *gaps, *clipped),
    )


def _encoded(
    parts: dict[str, Labelled], inputs: tuple[Input, ...], categories: dict[str, tuple[str, ...]]
) -> tuple[dict[str, Rows], list[str]]:
    """Each set as values, and notes on what became of missing values and unknown categories."""
    rows, notes = {}, []
    missing: Counter[str] = Counter()
    for role, (table, labels) in parts.items():
        values, absent, unknown = pad_values(table, inputs, categories)
        rows[role] = Rows(values, labels)
        missing += Counter(absent)
        notes += unknown
    fates = {
        pad.feature: "pads low" if pad.fill is None else f"as {pad.fill:.4g}" for pad in inputs
    }
    gaps = [f"{missing[name]:,} in {name!r} ({fates[name]})" for name in fates if missing[name]]
    filled = f"missing values, numbers filled with the training median: {abridged(gaps)}"
    return rows, [filled if gaps else "no missing values", *notes]
