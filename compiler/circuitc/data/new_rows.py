"""Reads new rows for a design that is already built."""

import os
import warnings
from pathlib import Path
from typing import Any

import numpy as np

from circuitc.circuit.design import Design, Input
from circuitc.data.classes import classify_rows
from circuitc.data.columns import aligned
from circuitc.data.dataset import Rows
from circuitc.data.encoding import pad_values
from circuitc.data.files import read_table
from circuitc.data.frames import from_frame, with_labels
from circuitc.data.messages import abridged
from circuitc.data.new_images import from_pictures, from_pixel_rows
from circuitc.data.table import Table
from circuitc.spec.data import Reading
from circuitc.spec.units import counted


def read_inputs(design: Design, source: Any, reading: Reading | None = None) -> np.ndarray:
    """One row of values for each row of a file, data frame or array; a column for each input.

    Columns are found by name. Without names they must stand as in the training data: all its
    columns, all but the label, or the features alone.
    """
    return _values(design, _open(design, source, reading))


def read_labelled(design: Design, source: Any, labels: Any = None) -> Rows:
    """Rows to score on. Without `labels`, the source must have the design's label column."""
    table = _open(design, source, None)
    if labels is None:
        label = design.label or "label"
        answers = aligned(table, [label], [list(design.columns)])
    else:
        answers, label = with_labels(table, labels)
    known, notes = classify_rows(answers, label, design.classes)
    _warn(notes)
    return Rows(_values(design, table.rows(known >= 0)), known[known >= 0])


def far_from_training(design: Design, values: np.ndarray) -> np.ndarray:
    """Which rows have a reading far outside the range that training saw."""
    return _far_readings(design, values).any(axis=1)


def _far_readings(design: Design, values: np.ndarray) -> np.ndarray:
    low, high = np.array([_plausible_range(design, pad) for pad in design.inputs]).T
    return (values < low) | (values > high)


def _plausible_range(design: Design, pad: Input) -> tuple[float, float]:
    """The training range, with as much again on each side."""
    if design.ranges and pad.feature in design.ranges:
        (low, high), room = design.ranges[pad.feature], 1
    elif pad.fill is not None and pad.gain:
        # Format 1 has only the median and the pad's range, which training may have narrowed.
        ends = [(volts - pad.offset) / pad.gain for volts in (pad.min, pad.max)]
        low, high, room = min(*ends, pad.fill), max(*ends, pad.fill), 20
    else:
        return -np.inf, np.inf
    return low - room * (high - low), high + room * (high - low)


def _open(design: Design, source: Any, reading: Reading | None) -> Table:
    shape = design.image_shape
    if isinstance(source, str | os.PathLike):
        if shape and (pictures := from_pictures(Path(source), shape)):
            return pictures
        table = read_table(Path(source), reading or Reading(), list(design.columns))
    elif shape and isinstance(source, np.ndarray) and source.ndim == 3:
        table = from_frame(source.reshape(len(source), -1), "images")
    else:
        table = from_frame(source, "rows")
    return from_pixel_rows(table, shape, design.white or 1) if shape else table


def _values(design: Design, table: Table) -> np.ndarray:
    columns = list(design.columns)
    layouts = [design.features, [name for name in columns if name != design.label], columns]
    used = list(dict.fromkeys(pad.feature for pad in design.inputs))
    values, missing, unknown = pad_values(
        aligned(table, used, layouts), design.inputs, design.columns
    )
    gaps = [f"{count:,} in {name!r}" for name, count in missing.items() if count]
    filled = [f"{table.place}: filled missing values: {abridged(gaps)}"] if gaps else []
    far = [
        f"{table.line(rows.argmax())}: {pad.feature!r} is {column[rows.argmax()]:g}, far outside "
        f"the training range, as in {counted(rows.sum(), 'row')} in all; readings beyond the "
        "pads' range were clipped, so check the column's unit"
        for pad, column, rows in zip(
            design.inputs, values.T, _far_readings(design, values).T, strict=True
        )
        if rows.any()
    ]
    _warn([*table.notes, *filled, *unknown, *far])
    return values


def _warn(notes: list[str]) -> None:
    for note in notes:
        warnings.warn(note, stacklevel=4)
