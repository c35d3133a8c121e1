"""Reads new rows and images for a design that is already built."""

import math
import os
import warnings
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from circuitc.circuit.design import Design, Input
from circuitc.data import images
from circuitc.data.columns import classify_rows
from circuitc.data.dataset import Rows
from circuitc.data.files import read_table
from circuitc.data.messages import abridged, fault
from circuitc.data.pads import Pads
from circuitc.data.table import Table, aligned, from_frame, with_labels
from circuitc.spec.data import TableFormat
from circuitc.spec.units import counted


def read_inputs(design: Design, source: Any) -> np.ndarray:
    """One row of values for each row of a file, data frame or array; a column for each input.

    Columns are found by name. Without names they must stand as in the training data: all its
    columns, all but the label, or the features alone.
    """
    return _values(design, _open(design, source))


def read_labelled(design: Design, source: Any, labels: Any = None) -> Rows:
    """Rows to score on. Without `labels`, the source must have the design's label column."""
    table = _open(design, source)
    if labels is None:
        label = design.label or "label"
        answers = aligned(table, [label], [list(design.columns)])
    else:
        answers = with_labels(table, labels)
        label = answers.names[-1]
    known, notes = classify_rows(answers, label, design.classes)
    _warn(notes)
    return Rows(_values(design, table.rows(known >= 0)), known[known >= 0])


def far_from_training(design: Design, values: np.ndarray) -> np.ndarray:
    """Which rows have a reading far outside the range that training saw."""
    return np.asarray(_far_readings(design, values).any(axis=1))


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


def _open(design: Design, source: Any) -> Table:
    shape, form = design.image_shape, design.table_format or TableFormat()
    if isinstance(source, str | os.PathLike):
        if shape and (pictures := _from_pictures(Path(source), shape)):
            return pictures
        table = read_table(Path(source), form, list(design.columns))
        if form.separator and len(table.names) == 1 < len(design.features):
            unseparated = form.model_copy(update={"separator": None})
            table = read_table(Path(source), unseparated, list(design.columns))
    elif shape and isinstance(source, np.ndarray) and source.ndim == 3:
        table = from_frame(source.reshape(len(source), -1), "images")
    else:
        table = from_frame(source, "rows")
    # This file may come from elsewhere than the task's, so a mark that it shows beyond doubt wins.
    table = replace(table, decimal=table.decimal or form.decimal, missing=form.missing or ())
    return _from_pixel_rows(table, shape, design.white or 1) if shape else table


def _values(design: Design, table: Table) -> np.ndarray:
    columns = list(design.columns)
    layouts = [design.features, [name for name in columns if name != design.label], columns]
    used = list(dict.fromkeys(pad.feature for pad in design.inputs))
    sentinels = not design.table_format or design.table_format.missing != ()
    pads = Pads(design.inputs, design.columns, design.ranges or {}, sentinels)
    values, missing, unknown = pads.values(aligned(table, used, layouts))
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


def _from_pictures(path: Path, shape: images.Shape) -> Table | None:
    """The pixels of an image file, a folder of them, or a labelled set. None for other files."""
    folder = path if path.is_dir() else path.parent
    files = [file for file in images.image_files(folder) if path in (folder, file)]
    if files:
        return _named(images.read_image_files(files, shape), shape, str(path))
    if not path.is_dir():
        return None
    labelled = images.read_images(".", path, shape[0] if shape[0] == shape[1] else None)
    if labelled.shape != shape:
        raise fault(str(path), "its images have another size", f"the design takes {shape}")
    return with_labels(_named(labelled.pixels, shape, str(path)), labelled.labels)


def _from_pixel_rows(table: Table, shape: images.Shape, white: float) -> Table:
    """Rows of pixels, scaled and pooled as the training images were. 0..1 needs no scaling."""
    columns = [name for name in table.names if name != "label"]
    values = np.nan_to_num(np.column_stack([table.numbers(name) for name in columns]))
    side = math.isqrt(len(columns))
    given = shape if len(columns) == math.prod(shape) else (side, side)
    if math.prod(given) != len(columns) or given < shape:
        cause = f"{len(columns)} columns are not the pixels of an image"
        raise fault(
            table.place, cause, "give {}×{} pixels a row, or a larger square".format(*shape)
        )
    if values.max() > white:
        cause = f"a pixel is {values.max():g}, and white was {white:g} in training"
        raise fault(table.place, cause, "scale the pixels to that, or to 0..1")
    white = white if values.max() > 1 else 1
    pooled = _named(images.pool(values.reshape(-1, *given), shape) / white, shape, table.place)
    if "label" in table.names:
        pooled = with_labels(pooled, table.column("label"))
    return replace(pooled, notes=table.notes)


def _named(pixels: np.ndarray, shape: images.Shape, place: str) -> Table:
    return from_frame(pd.DataFrame(pixels, columns=images.pixel_names(shape)), place)
