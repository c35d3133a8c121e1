"""Reads the printers' files back, by code that shares nothing with their writers.

Each function takes a file and the shapes that it should print, in nanometres, and yields what is
wrong. What a reader does not understand it refuses, since a printer might act on it.
"""

import re
import struct
from collections.abc import Callable, Iterator
from dataclasses import dataclass

import klayout.db as kdb
import numpy as np

from circuitc.signoff.physical.artwork import UnreadableError, place, read_layout

_GERBER_HEADER = re.compile(
    r"(?:%TF\.(?:GenerationSoftware|FileFunction),[^%*]*\*%)*%TF\.FilePolarity,Positive\*%"
    r"%FSLAX46Y46\*%%MOMM\*%%LPD\*%%ADD10C,[\d.]+\*%D10\*G01\*"
)
_GERBER_REGION = re.compile(r"G36\*X\d{1,10}Y\d{1,10}D02\*(?:X\d{1,10}Y\d{1,10}D01\*)++G37\*")
_BMP_HEADER = struct.Struct("<2s8xIIiiHHIIii8x3sx3sx")
_BLACK, _WHITE = b"\0\0\0", b"\xff\xff\xff"


@dataclass(frozen=True)
class Pattern:
    """One layer of one die, and where the sheet repeats it."""

    shapes: kdb.Region
    copies: list[kdb.Vector]
    size: kdb.Vector
    """Of the whole sheet."""
    drop: int


def shape_faults(found: kdb.Region, die: kdb.Region, copies: list[kdb.Vector]) -> Iterator[str]:
    expected = kdb.Region()
    for corner in copies:
        expected.insert(die.moved(corner))
    difference = found ^ expected
    if not difference.is_empty():
        yield _differs(difference[0].bbox().center())


def _differs(point: kdb.Point) -> str:
    return f"differs from layout.gds, as at {place(point)}"


def dxf_faults(content: bytes, pattern: Pattern) -> Iterator[str]:
    if re.findall(rb"\$INSUNITS\s+70\s+(\d+)", content) != [b"4"]:
        yield "does not give its units as millimetres"
    options = kdb.LoadLayoutOptions()
    options.dxf_unit, options.dxf_dbu = 1000, 0.001
    options.dxf_polyline_mode = 2  # a closed polyline is a polygon
    layout = read_layout(content, options, "DXF")
    top, printed = layout.top_cell(), kdb.Region()
    for layer in layout.layer_indexes():
        printed.insert(top.begin_shapes_rec(layer))
    # KLayout passes over what has no area, and a laser would still cut along it.
    entities = re.findall(rb"\n *0\r?\n([A-Z3][A-Z_]+)(?=\r?\n)", content.partition(b"ENTITIES")[2])
    if set(entities) - {b"POLYLINE", b"VERTEX", b"SEQEND", b"ENDSEC", b"EOF"}:
        yield "holds more than polylines"
    elif entities.count(b"POLYLINE") != pattern.shapes.count() * len(pattern.copies):
        yield "holds another number of outlines than layout.gds"
    yield from shape_faults(printed, pattern.shapes, pattern.copies)


def gerber_faults(content: bytes, pattern: Pattern) -> Iterator[str]:
    text = content.decode("ascii", errors="replace").replace("\r", "").replace("\n", "")
    if not (header := _GERBER_HEADER.match(text)):
        raise UnreadableError("is no positive Gerber file in millimetres, with six decimals")
    printed, at = kdb.Region(), header.end()
    while region := _GERBER_REGION.match(text, at):
        points = [(int(x), int(y)) for x, y in re.findall(r"X(\d+)Y(\d+)", region[0])]
        if points[0] != points[-1] or max(map(max, points)) >= 2**31:
            raise UnreadableError("has a region that is not closed, or far off the sheet")
        printed.insert(kdb.Polygon([kdb.Point(x, y) for x, y in points]))
        at = region.end()
    if text[at:] != "M02*":
        raise UnreadableError("is cut short, or holds more than filled regions")
    yield from shape_faults(printed, pattern.shapes, pattern.copies)


def bitmap_faults(content: bytes, pattern: Pattern) -> Iterator[str]:
    """Rectilinear shapes are equal if their corners are, so corners are compared, not pixels."""
    black = _black_bits(content, pattern)
    drawn = [(p.x, p.y) for shape in pattern.shapes.each() for p in _outline(shape)]
    offsets = np.array([(corner.x, corner.y) for corner in pattern.copies])
    expected = (np.array(drawn) + offsets[:, None]).reshape(-1, 2)
    corners = np.vstack([_corners(black, 2 * len(expected)) * pattern.drop, expected])
    places, counts = np.unique(corners @ [1, 2**32], return_counts=True)
    if len(unpaired := places[counts % 2 == 1]):
        y, x = divmod(int(unpaired[0]), 2**32)
        yield _differs(kdb.Point(x, y))


def _outline(shape: kdb.Polygon) -> Iterator[kdb.Point]:
    return (edge.p1 for edge in shape.each_edge())


def _black_bits(content: bytes, pattern: Pattern) -> np.ndarray:
    """Rows from the bottom up, eight pixels to a byte, with a white margin to the right."""
    fields = _BMP_HEADER.unpack_from(content.ljust(_BMP_HEADER.size))
    magic, start, header, width, height, _, depth, packing, _, *per_metre, zero, one = fields
    if (magic, header, depth, packing, {zero, one}) != (b"BM", 40, 1, 0, {_BLACK, _WHITE}):
        raise UnreadableError("is no plain black and white BMP file")
    if any(abs(pixels - 1e9 / pattern.drop) > 1 for pixels in per_metre):
        raise UnreadableError(f"does not have a pixel for each drop of {pattern.drop / 1e3:g} µm")
    wide, high = (-(-side // pattern.drop) for side in (pattern.size.x, pattern.size.y))
    if (width, height) != (wide, high):
        raise UnreadableError(f"has {width} × {height} pixels, and the sheet {wide} × {high}")
    stride = (width + 31) // 32 * 4
    if len(content) < start + height * stride:
        raise UnreadableError("is cut short")
    bits = np.frombuffer(content, np.uint8, height * stride, start).reshape(height, stride)
    inside = np.packbits(np.arange(8 * (stride + 1)) < width)
    return np.pad(bits if one == _BLACK else ~bits, ((0, 0), (0, 1))) & inside


def _corners(black: np.ndarray, most: int) -> np.ndarray:
    """The x and y of each point between pixels where one or three of its four are black."""
    rows = np.pad(black, ((1, 1), (0, 0)))
    level = rows[1:] ^ rows[:-1]
    turns = level ^ (level >> 1)
    turns[:, 1:] ^= level[:, :-1] << 7
    if np.count_nonzero(turns) > most:
        raise UnreadableError("differs from layout.gds, and has far more corners")
    y, byte = np.nonzero(turns)
    which, bit = np.nonzero(np.unpackbits(turns[y, byte][:, None], axis=1))
    return np.column_stack([8 * byte[which] + bit, y[which]])


READERS: dict[str, Callable[[bytes, Pattern], Iterator[str]]] = {
    ".dxf": dxf_faults,
    ".gbr": gerber_faults,
    ".bmp": bitmap_faults,
}
