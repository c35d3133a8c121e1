"""The layout as GDSII: one flat cell, in micrometres, on a nanometre database unit."""

import re
from datetime import datetime
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import TYPE_CHECKING

import numpy as np

from circuitc.backends.polygons import polygons
from circuitc.errors import InputError
from circuitc.layout import Layout
from circuitc.process.geometry import DATABASE_UNIT

if TYPE_CHECKING:
    import gdstk  # Imported where it is used, since sign-off has no need of it.

_USER_UNIT = 1e-6
_TIMESTAMP = datetime(2000, 1, 1)


def gds(layout: Layout) -> bytes:
    return _written(layout.name, [_die(layout)])


def sheet_gds(layout: Layout) -> bytes:
    """Every copy of the die, as references to it."""
    import gdstk

    die, scale = _die(layout), _scale(layout)
    sheet = gdstk.Cell("SHEET")
    sheet.add(*(gdstk.Reference(die, (x * scale, y * scale)) for x, y in layout.copies))
    return _written(layout.name, [sheet, die])


def _die(layout: Layout) -> "gdstk.Cell":
    import gdstk

    _refuse_unwritable(layout)
    cell, scale = gdstk.Cell(layout.name), _scale(layout)
    numbers = layout.rules.geometry.gds_numbers
    for layer, number in numbers.items():
        cell.add(*(gdstk.Polygon(points * scale, number) for points in polygons(layout, layer)))
    for layer, text, x, y in layout.drawing.labels:
        cell.add(gdstk.Label(text, (x * scale, y * scale), layer=numbers[layer]))
    return cell


def _scale(layout: Layout) -> float:
    return layout.rules.geometry.grid / _USER_UNIT


def _refuse_unwritable(layout: Layout) -> None:
    """gdstk would wrap, zero or round these without a word."""
    if not re.fullmatch(r"[a-z0-9_]{1,32}", layout.name):
        raise InputError(f'"{layout.name}" cannot name a GDS cell; use 1 to 32 of a-z, 0-9 and _')
    limit = 2**31 * DATABASE_UNIT / layout.rules.geometry.grid
    for layer, boxes in layout.drawing.boxes.items():
        if not ((np.abs(boxes) < limit) & (boxes == np.round(boxes))).all():
            raise InputError(f"{layer} has a corner off the grid, or beyond what GDS can hold")


def _written(name: str, cells: list["gdstk.Cell"]) -> bytes:
    import gdstk

    library = gdstk.Library(name, unit=_USER_UNIT, precision=DATABASE_UNIT)
    library.add(*cells)
    with TemporaryDirectory() as folder:
        path = Path(folder, "layout.gds")
        library.write_gds(path, max_points=4000, timestamp=_TIMESTAMP)
        return path.read_bytes()
