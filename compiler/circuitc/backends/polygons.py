"""A layout's rectangles, merged into the polygons that every file format is written from."""

import klayout.db as kdb
import numpy as np

from circuitc.layout import Layout


def polygons(layout: Layout, layer: str) -> list[np.ndarray]:
    """Rows of x and y in grid units for each polygon, in an order that depends only on shape."""
    region = kdb.Region()
    for box in layout.drawing.boxes.get(layer, np.empty((0, 4))).tolist():
        region.insert(kdb.Box(*box))
    outlines = (shape.to_simple_polygon().each_point() for shape in region.merged().each())
    return [np.array(points) for points in sorted([(p.x, p.y) for p in o] for o in outlines)]
