"""One layer of the whole sheet, in the format that its tool takes. All share one origin."""

import io

import numpy as np
from PIL import Image

from circuitc.backends.polygons import polygons
from circuitc.layout import Layout
from circuitc.rendering import render

_INCH = 0.0254
_NANOMETRE = 1e-9


def dxf(layout: Layout, layer: str) -> bytes:
    """Closed polylines in millimetres."""
    return render("lab/layer.dxf.j2", layer=layer, outlines=_outlines(layout, layer)).encode()


def gerber(layout: Layout, layer: str) -> bytes:
    return render("lab/layer.gbr.j2", layer=layer, outlines=_outlines(layout, layer)).encode()


def bitmap(layout: Layout, layer: str) -> bytes:
    """A 1-bit BMP with a black pixel for each drop. An inkjet layer's edges are on whole drops."""
    drop, die = layout.rules.drop, layout.drawing.bounds
    image = Image.new("1", (-(-die.right // drop), -(-die.top // drop)), "white")
    for left, bottom, right, top in (layout.drawing.on(layer) // drop).tolist():
        image.paste(0, (left, image.height - top, right, image.height - bottom))
    corners = np.array(layout.copies) // drop
    sheet = Image.new("1", tuple((corners.max(axis=0) + image.size).tolist()), "white")
    for x, y in corners.tolist():
        sheet.paste(image, (x, sheet.height - image.height - y))
    file, dpi = io.BytesIO(), _INCH / layout.rules.geometry.drop_spacing
    sheet.save(file, "BMP", dpi=(dpi, dpi))
    return file.getvalue()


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
