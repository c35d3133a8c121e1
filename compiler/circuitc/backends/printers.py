"""One layer of the whole sheet, in the format that its tool takes. All share one origin."""

import struct

import numpy as np

from circuitc.backends.polygons import polygons
from circuitc.layout import Layout
from circuitc.rendering import render

_NANOMETRE = 1e-9


def dxf(layout: Layout, layer: str) -> bytes:
    """Closed polylines in millimetres."""
    return render("lab/layer.dxf.j2", layer=layer, outlines=_outlines(layout, layer)).encode()


def gerber(layout: Layout, layer: str) -> bytes:
    return render("lab/layer.gbr.j2", layer=layer, outlines=_outlines(layout, layer)).encode()


def bitmap(layout: Layout, layer: str) -> bytes:
    """A 1-bit BMP with a black pixel for each drop. An inkjet layer's edges are on whole drops."""
    drop, die = layout.rules.drop, layout.drawing.bounds
    width, height = -(-die.right // drop), -(-die.top // drop)
    black = np.zeros((height, width), bool)
    for left, bottom, right, top in (layout.drawing.on(layer) // drop).tolist():
        black[bottom:top, left:right] = True
    corners = np.array(layout.copies) // drop
    if corners.any():
        sheet = np.zeros(corners.max(axis=0)[::-1] + black.shape, bool)
        for x, y in corners.tolist():
            sheet[y : y + height, x : x + width] = black
        black = sheet
    return _bmp(black, round(1 / layout.rules.geometry.drop_spacing))


def _bmp(black: np.ndarray, pixels_per_metre: int) -> bytes:
    """Rows go from the bottom up. Pillow takes five times as long to pack a large sheet."""
    height, width = black.shape
    rows = ~np.packbits(black, axis=1)
    pixels = np.pad(rows, ((0, 0), (0, -rows.shape[1] % 4))).tobytes()
    info = (width, height, 1, 1, 0, len(pixels), pixels_per_metre, pixels_per_metre, 2, 2)
    header = struct.pack("<IiiHHIIiiIIII", 40, *info, 0x000000, 0xFFFFFF)
    start = 14 + len(header)
    return struct.pack("<2sI4xI", b"BM", start + len(pixels), start) + header + pixels


FORMATS = {
    "laser": ("dxf", dxf),
    "mask": ("dxf", dxf),
    "dispenser": ("gbr", gerber),
    "inkjet": ("bmp", bitmap),
}
"""For each tool, the suffix and the writer of its files."""


def _outlines(layout: Layout, layer: str) -> list[list[list[int]]]:
    """In nanometres."""
    scale, shapes = round(layout.rules.geometry.grid / _NANOMETRE), polygons(layout, layer)
    return [((points + corner) * scale).tolist() for corner in layout.copies for points in shapes]
