"""Reads new images for a design that is already built."""

import math
from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd

from circuitc.data import images
from circuitc.data.frames import from_frame, with_labels
from circuitc.data.messages import fault
from circuitc.data.numerals import read_numbers
from circuitc.data.table import Table


def from_pictures(path: Path, shape: images.Shape) -> Table | None:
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
    return with_labels(_named(labelled.pixels, shape, str(path)), labelled.labels)[0]


def from_pixel_rows(table: Table, shape: images.Shape, white: float) -> Table:
    """Rows of pixels, scaled and pooled as the training images were. 0..1 needs no scaling."""
    columns = [name for name in table.names if name != "label"]
    values = np.nan_to_num(np.column_stack([read_numbers(table, name) for name in columns]))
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
        pooled = with_labels(pooled, table.column("label"))[0]
    return replace(pooled, notes=table.notes)


def _named(pixels: np.ndarray, shape: images.Shape, place: str) -> Table:
    return from_frame(pd.DataFrame(pixels, columns=images.pixel_names(shape)), place)
