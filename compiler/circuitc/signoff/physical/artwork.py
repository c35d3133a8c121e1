"""A GDS file as KLayout reads it: flat, merged regions in nanometres, and the labels."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import klayout.db as kdb

from circuitc.process.geometry import (
    BRIDGE,
    DATABASE_UNIT,
    DESIGNATOR,
    ELECTROLYTE,
    GATE,
    INSULATOR,
    METAL,
    OUTLINE,
    PAD,
    SEMICONDUCTOR,
    Geometry,
)

MAX_SHAPES = 5_000_000
MICRONS = DATABASE_UNIT * 1e6
"""The database unit, as KLayout takes it."""

Found = Iterator[tuple[str, kdb.Region | kdb.EdgePairs]]
"""Design rules, each with the places that break it."""


class UnreadableError(Exception):
    """The file holds no layout that can be checked."""


@dataclass(frozen=True)
class Artwork:
    cell: str
    geometry: Geometry
    regions: dict[str, kdb.Region]
    """By layer name. Layers that the kit does not know are named by their numbers."""
    pads: list[kdb.Text]
    designators: list[kdb.Text]

    @property
    def printed(self) -> dict[str, kdb.Region]:
        return {layer: self.regions[layer] for layer in self.geometry.layers}

    @property
    def bounds(self) -> kdb.Box:
        return sum((region.bbox() for region in self.regions.values()), kdb.Box())

    @cached_property
    def on_metal(self) -> dict[str, kdb.Region]:
        """Where each film or wiring layer overlaps the metal."""
        layers = (*self.geometry.inks, SEMICONDUCTOR, BRIDGE, GATE)
        return {layer: self.regions[layer] & self.regions[METAL] for layer in layers}

    @cached_property
    def contacts(self) -> dict[str, kdb.Region]:
        """Where each of them touches bare metal, whether or not it was meant to."""
        shields = {BRIDGE: self.regions[INSULATOR], GATE: self.regions[ELECTROLYTE]}
        return self.on_metal | {layer: self.on_metal[layer] - by for layer, by in shields.items()}

    @cached_property
    def by_outline(self) -> dict[str, list[kdb.Region]]:
        """Each printed layer's shapes that touch the circuit's outline, and those that do not."""
        outline = self.regions[OUTLINE]
        return {layer: on.split_interacting(outline) for layer, on in self.printed.items()}

    def labels(self, copies: Iterable[kdb.Vector] = (kdb.Vector(),)) -> list[tuple[str, int, int]]:
        """Each text with its place, for each copy, in an order that no GDS writer changes."""
        texts = [(text.string, text.x, text.y) for text in (*self.pads, *self.designators)]
        return sorted((text, x + at.x, y + at.y) for at in copies for text, x, y in texts)


def nanometres(metres: float) -> int:
    return round(metres / DATABASE_UNIT)


def place(point: kdb.Point) -> str:
    return f"({point.x / 1e6:.3f}, {point.y / 1e6:.3f}) mm"


def indexed(shapes: kdb.Region | kdb.Edges | kdb.Texts) -> kdb.Shapes:
    """In a container that finds what touches a box without looking at the rest."""
    index = kdb.Shapes()
    index.insert(shapes)
    return index


def read_artwork(path: Path, geometry: Geometry) -> Artwork:
    try:
        return parse_artwork(path.read_bytes(), geometry)
    except OSError as error:
        raise UnreadableError(error.strerror) from None


def parse_artwork(content: bytes, geometry: Geometry) -> Artwork:
    layout = read_layout(content, kdb.LoadLayoutOptions(), "GDS")
    top = layout.top_cell()
    names = {(number, 0): name for name, number in geometry.gds_numbers.items()}
    regions = {name: kdb.Region() for name in names.values()}
    texts: dict[str, list[kdb.Text]] = {PAD: [], DESIGNATOR: []}
    scale = kdb.ICplxTrans(layout.dbu * 1e-6 / DATABASE_UNIT)
    for index, info in zip(layout.layer_indexes(), layout.layer_infos(), strict=True):
        name = names.get((info.layer, info.datatype), f"{info.layer}/{info.datatype}")
        # A region or a text made straight from a cell points into the layout, which is freed.
        copied = kdb.Region()
        copied.insert(top.begin_shapes_rec(index), scale)
        regions[name] = copied.merged()
        labels = kdb.Texts(top.begin_shapes_rec(index), scale)
        texts[name] = [kdb.Text(label.string, label.trans) for label in labels.each()]
    return Artwork(top.name, geometry, regions, texts[PAD], texts[DESIGNATOR])


def read_layout(content: bytes, options: kdb.LoadLayoutOptions, kind: str) -> kdb.Layout:
    """With one top cell, and small enough to flatten."""
    layout = kdb.Layout()
    options.warn_level = 0
    try:
        layout.read_bytes(content, options)
        tops = layout.top_cells()
    except (RuntimeError, UnicodeError):
        raise UnreadableError(f"is empty, cut short or no {kind} file") from None
    if len(tops) != 1:
        raise UnreadableError(f"has {len(tops)} top cells, and needs one")
    if dangling := [cell.name for cell in layout.each_cell() if cell.is_ghost_cell()]:
        raise UnreadableError(f"refers to a cell {dangling[0]!r} that it does not hold")
    if _flat_size(layout)[tops[0].cell_index()] > MAX_SHAPES:
        raise UnreadableError(f"holds more than {MAX_SHAPES:,} shapes")
    return layout


def _flat_size(layout: kdb.Layout) -> dict[int, int]:
    """Shapes and placements under each cell, counted without unfolding its arrays."""
    sizes: dict[int, int] = {}
    for index in layout.each_cell_bottom_up():
        cell = layout.cell(index)
        sizes[index] = 1 + sum(cell.shapes(layer).size() for layer in layout.layer_indexes())
        sizes[index] += sum(each.size() * sizes[each.cell_index] for each in cell.each_inst())
    return sizes
