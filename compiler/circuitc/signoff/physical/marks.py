"""Design rules for alignment marks, which are found by their shape alone."""

import klayout.db as kdb

from circuitc.process.geometry import METAL, OUTLINE
from circuitc.signoff.physical.artwork import Artwork, Found

_CROSS_CORNERS = 12


def mark_rules(artwork: Artwork) -> Found:
    """Each layer needs a whole mark on either side of the circuit, and the two sets are alike."""
    circuit, die, offsets = artwork.regions[OUTLINE].bbox(), artwork.bounds, []
    candidates = {
        layer: [shape.dup() for shape in outside.each() if shape.num_points() == _CROSS_CORNERS]
        for layer, (_, outside) in artwork.by_outline.items()
    }
    frames = kdb.Region([kdb.Polygon(s.bbox()) for shapes in candidates.values() for s in shapes])
    nearby = {layer: region.interacting(frames) for layer, region in artwork.printed.items()}
    for layer, shapes in candidates.items():
        marks = [shape.bbox() for shape in shapes if _is_mark(nearby, layer, shape)]
        left = [mark for mark in marks if mark.right <= circuit.left]
        right = [mark for mark in marks if mark.left >= circuit.right]
        for side, found, corner in (("lower left", left, die.p1), ("upper right", right, die.p2)):
            if len(found) != 1:
                marker = kdb.Region(kdb.Box(corner, corner).enlarged(100_000))
                yield f"the {side} alignment mark of {layer} is missing or damaged", marker
        if len(left) == len(right) == 1:
            offsets.append(right[0].p1 - left[0].p1)
            if left[0].moved(offsets[0]) != right[0]:
                yield f"the two alignment marks of {layer} are unlike", kdb.Region(right[0])


def _is_mark(printed: dict[str, kdb.Region], layer: str, shape: kdb.Polygon) -> bool:
    """A cross with nothing else near it, but for four metal squares on layers after the metal."""
    box = shape.bbox()
    frame, cross = kdb.Region(box), kdb.Region(shape)
    if box.width() != box.height() or not _are_corner_squares(frame - cross, box):
        return False
    near = {name: region.interacting(frame) for name, region in printed.items()}
    if near.pop(layer).count() != 1:
        return False
    if layer != METAL and not _are_corner_squares(near.pop(METAL), box):
        return False
    return all(region.is_empty() for region in near.values())


def _are_corner_squares(shapes: kdb.Region, box: kdb.Box) -> bool:
    if shapes.count() != 4:
        return False
    side = shapes[0].bbox().width()
    between = kdb.Region(box.enlarged(-side, 0)) + kdb.Region(box.enlarged(0, -side))
    return (shapes ^ (kdb.Region(box) - between)).is_empty()
