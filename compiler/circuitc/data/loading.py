"""From a task to its dataset: open, label, choose sensors, split, fit their scales."""

from collections import Counter
from collections.abc import Mapping
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from circuitc.circuit.description import Input
from circuitc.circuit.names import port_names
from circuitc.data import images
from circuitc.data.cells import positions
from circuitc.data.columns import Columns, classify_rows, find_classes, survey
from circuitc.data.dataset import Dataset, Rows, summary
from circuitc.data.messages import INPUTS, abridged, listed
from circuitc.data.pads import Pads, fit_pads, line_through, swing
from circuitc.data.sources import Sources, from_openml, open_tables
from circuitc.data.split import (
    HELD_OUT,
    Ties,
    copies_note,
    find_copies,
    find_ties,
    group_columns,
    group_keys,
    row_keys,
    split_rows,
)
from circuitc.data.table import Table, aligned, from_frame
from circuitc.kit import Kit
from circuitc.spec.task import Task
from circuitc.spec.units import Range, counted

Given = Mapping[str, Any] | Dataset | None
Subset = tuple[Table, np.ndarray, np.ndarray | None]
"""A set's rows, labels and groups."""

_MOST_VALIDATION_IMAGES = 5000
"""More would only slow training down."""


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
            return _image_dataset(pictures, task, swing(task, kit))
        if data.source.startswith("openml:"):
            given["source"] = from_openml(task)
    if data.resize and isinstance(pair := given.get("source"), tuple):
        flat = np.asarray(pair[0], float).reshape(len(pair[0]), -1)
        pictures = images.from_flat(flat, pair[1], data.resize)
        return _image_dataset(pictures, task, swing(task, kit))
    return _table_dataset(open_tables(task, given), task, swing(task, kit))


def _table_dataset(sources: Sources, task: Task, drive: Range) -> Dataset:
    label = sources.label
    classes, notes = find_classes(sources.source, label, task)
    source, labels, left_out = _labelled(sources.source, label, classes, task)
    columns = survey(source, label, task)
    ties = find_ties(source, labels, columns, group_columns(source, labels, columns, task), task)
    masks, how = split_rows(labels, ties, sources.held_out, task)
    train = masks["train"]
    sensors = {name: v if v is None else v[train] for name, v in columns.sensors.items()}
    pads, fitted = fit_pads(source.rows(train), sensors, drive, task)
    if not pads.inputs:
        reasons = (
            "; ".join(columns.notes + fitted) or "if the columns ran together, set data.separator"
        )
        raise task.error("data.source", f"no column is left to be a feature; {reasons}")
    notes += [*left_out, *columns.notes, *how, *fitted]

    subsets: dict[str, Subset] = {
        role: (source.rows(mask), labels[mask], ties.groups_among(mask, labels))
        for role, mask in masks.items()
    }
    for role, given in sources.held_out.items():
        table = _like_source(given, source, [*pads.categories, label], columns)
        table, labels, left_out = _labelled(table, label, classes, task)
        subsets[role] = table, labels, _own_groups(table, labels, pads, columns, ties, task)
        notes += [*given.notes, *left_out, *_shared_groups(role, table, subsets["train"][0], ties)]
    rows, gaps = _encoded(subsets, pads)

    size = counted(len(pads.categories), "feature")
    size += f" on {len(pads.inputs)} pads" if len(pads.inputs) != len(pads.categories) else ""
    unnamed = [] if source.named else ["no header, so the columns are x0, x1, ..."]
    notes = [*unnamed, *source.notes, *notes, *gaps, *_repeats_of_training(rows)]
    return Dataset(
        rows["train"],
        rows["validation"],
        rows["test"],
        inputs=pads.inputs,
        classes=classes,
        features=tuple(pads.categories),
        label=label,
        columns={name: pads.categories.get(name, ()) for name in source.names},
        ranges=dict(pads.ranges),
        table_format=task.data.for_new_rows(),
        notes=(*summary(rows, classes, size), *notes),
    )


def _labelled(
    table: Table, label: str, classes: tuple[str, ...], task: Task
) -> tuple[Table, np.ndarray, list[str]]:
    """The rows that have one of the classes, their labels, and notes on the other rows."""
    labels, notes = classify_rows(table, label, classes, task.data.classes)
    return table.rows(labels >= 0), labels[labels >= 0], notes


def _like_source(given: Table, source: Table, needed: list[str], columns: Columns) -> Table:
    """A held-out table under the source's column names, with any group and clock columns."""
    names = given.names if given.named or len(given.names) != len(source.names) else source.names
    ties = [name for name in (*columns.groups, *columns.clocks) if positions([name], names) != [-1]]
    return aligned(given, list(dict.fromkeys(needed + ties)), [source.names])


def _own_groups(
    table: Table, labels: np.ndarray, pads: Pads, columns: Columns, ties: Ties, task: Task
) -> np.ndarray | None:
    """The groups of a table that is held out whole."""
    own = Columns(
        sensors={name: None if c else table.numbers(name) for name, c in pads.categories.items()},
        clocks=[name for name in columns.clocks if name in table.names],
    )
    by = ties.by if {*ties.by} <= {*table.names} else ()
    return find_ties(table, labels, own, by, task).groups_among(np.ones(len(labels), bool), labels)


def _shared_groups(role: str, table: Table, train: Table, ties: Ties) -> list[str]:
    if not ties.by or not {*ties.by} <= {*table.names}:
        return []
    shared = np.isin(group_keys(table, ties.by), group_keys(train, ties.by)).sum()
    note = (
        f"{shared:,} of {len(table):,} {role} rows share their {listed(ties.by)} with training rows"
    )
    return [f"{note}, so they do not show how a new one fares"] if shared else []


def _repeats_of_training(rows: Mapping[str, Rows]) -> list[str]:
    known = row_keys(rows["train"].values.T)
    repeats = {role: pd.Index(row_keys(rows[role].values.T)).isin(known) for role in HELD_OUT}
    return [
        f"{same.sum():,} of {len(same):,} {role} rows are copies of training rows"
        for role, same in repeats.items()
        if same.any()
    ]


def _encoded(subsets: Mapping[str, Subset], pads: Pads) -> tuple[dict[str, Rows], list[str]]:
    """Each set as values, and notes on what became of missing values and unknown categories."""
    rows, notes = {}, []
    missing: Counter[str] = Counter()
    for role, (table, labels, groups) in subsets.items():
        values, absent, odd = pads.values(table)
        rows[role] = Rows(values, labels, groups)
        missing += Counter(absent)
        notes += odd
    fates = {
        pad.feature: "pads low" if pad.fill is None else f"as {pad.fill:.4g}" for pad in pads.inputs
    }
    gaps = [f"{missing[name]:,} in {name!r} ({fates[name]})" for name in fates if missing[name]]
    filled = f"missing values, numbers filled with the training median: {abridged(gaps)}"
    return rows, [*dict.fromkeys(notes), filled if gaps else "no missing values"]


def _image_dataset(source: images.Images, task: Task, drive: Range) -> Dataset:
    """All pixels share one scale, so that an image keeps its look."""
    for key in ("features", "ignore", "keep", "categorical", "group", "order", "volts"):
        if getattr(task.data, key):
            raise task.error(
                f"data.{key}", "applies to tables, and the source is images; remove it"
            )
    names = list(images.pixel_names(source.shape))
    INPUTS.enforce(len(names), f"{task.data.source}, without data.resize")
    sets = _image_sets(source, task)
    tables = {role: from_frame({"label": y}, task.data.source) for role, (_, y) in sets.items()}
    classes, notes = find_classes(tables["train"], "label", task)

    rows: dict[str, Rows] = {}
    for role, (pixels, _) in sets.items():
        labels, left_out = classify_rows(tables[role], "label", classes, task.data.classes)
        pixels, labels = pixels[labels >= 0], labels[labels >= 0]
        copies = find_copies(list(pixels.T))
        ties = Ties() if copies is None else Ties(copies, notes=[copies_note(copies)])
        masks, how = {role: np.ones(len(labels), bool)}, list[str]()
        if role == "train":
            most = _MOST_VALIDATION_IMAGES if "test" in sets else None
            masks, how = split_rows(labels, ties, sets, task, most)
        for name, mask in masks.items():
            groups = ties.groups_among(mask, labels)
            rows[name] = Rows(pixels[mask].astype(float), labels[mask], groups)
        notes += left_out + how
    notes += _repeats_of_training(rows)

    used = (np.ptp(rows["train"].values, axis=0) > 0) | task.network.keeps_blank_pixels
    if not used.any():
        raise task.error("data.source", "all the training images are the same")
    if not used.all():
        notes.append(f"left out {counted((~used).sum(), 'pixel')} that no training image changes")
        rows = {role: replace(part, values=part.values[:, used]) for role, part in rows.items()}
    line = line_through((0.0, 1.0), drive)
    pads = zip(port_names("in", names), names, used, strict=True)
    inputs = tuple(Input(port=port, feature=name, **line) for port, name, keep in pads if keep)
    return Dataset(
        rows["train"],
        rows["validation"],
        rows["test"],
        inputs=inputs,
        classes=classes,
        features=tuple(names),
        image_shape=source.shape,
        white=source.white,
        columns=dict.fromkeys(names, ()),
        notes=(*summary(rows, classes, "{}×{} pixels".format(*source.shape)), *notes),
    )


def _image_sets(source: images.Images, task: Task) -> dict[str, tuple[np.ndarray, Any]]:
    """Pixels and labels of the source, and of each set that it or the task holds out."""
    sets = {"train": (source.pixels[: source.test_from], source.labels[: source.test_from])}
    if source.test_from is not None:
        sets["test"] = (source.pixels[source.test_from :], source.labels[source.test_from :])
    for role in HELD_OUT:
        if (written := getattr(task.data, role)) is None:
            continue
        if not images.is_images(written, task.folder):
            raise task.error(f"data.{role}", "is no folder of images, as the source is")
        other = images.read_images(written, task.folder, task.data.resize)
        if other.shape != source.shape:
            raise task.error(f"data.{role}", "has images of another size; set data.resize")
        sets[role] = (other.pixels, other.labels)
    return sets
