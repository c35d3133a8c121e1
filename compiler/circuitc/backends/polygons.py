"""A layout's rectangles, merged into the polygons that every file format is written from."""

import klayout.db as kdb
import numpy as np

from circuitc.layout import Layout


def polygons(layout: Layout, layer: str) -> list[np.ndarray]:
    """Rows of x and y in grid units for each polygon, in an order that depends only on shape."""
    outlines = (shape.to_simple_polygon().each_point() for shape in _merged(layout, layer).each())
    return [np.array(points) for points in sorted([(p.x, p.y) for p in o] for o in outlines)]


def covered_area(layout: Layout, layer: str) -> float:
    """What a layer covers of one die, in m²."""
    return _merged(layout, layer).area() * layout.rules.geometry.grid**2


def _merged(layout: Layout, layer: str) -> kdb.Region:
    region = kdb.Region()
    for box in layout.drawing.on(layer).tolist():
        region.insert(kdb.Box(*box))
    return region.merged()
