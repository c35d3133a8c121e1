"""A layout's rectangles, merged into the polygons that every file format is written from."""

from collections import defaultdict
from functools import lru_cache

import klayout.db as kdb
import numpy as np

from circuitc.layout import Layout
from circuitc.layout.drawing import Drawing


def polygons(layout: Layout, layer: str) -> list[np.ndarray]:
    """Rows of x and y in grid units for each polygon, in an order that depends only on shape."""
    shapes = _merged(layout.drawing)[layer].each()
    outlines = (shape.to_simple_polygon().each_point() for shape in shapes)
    return [np.array(points) for points in sorted([(p.x, p.y) for p in o] for o in outlines)]


def covered_area(layout: Layout, layer: str) -> float:
    """What a layer covers of one die, in m²."""
    return _merged(layout.drawing)[layer].area() * layout.rules.geometry.grid**2


@lru_cache(maxsize=1)
def _merged(drawing: Drawing) -> dict[str, kdb.Region]:
    """Cached, since the GDS, the print files and the lab sheet all ask for one drawing."""
    regions: dict[str, kdb.Region] = defaultdict(kdb.Region)
    for layer, boxes in drawing.boxes.items():
        region = regions[layer]
        for box in boxes.tolist():
            region.insert(kdb.Box(*box))
        region.merge()
    return regions
