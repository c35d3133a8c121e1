"""Finds each kind of printed device in the geometry, and measures it.

A device is a film where it lies off the metal. Its terminals are the edges where the two meet.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

import klayout.db as kdb

from circuitc.devices import Device, Resistor, Transistor
from circuitc.kit import Kit
from circuitc.process.geometry import DATABASE_UNIT, ELECTROLYTE, GATE, METAL, SEMICONDUCTOR
from circuitc.process.printable import resistance
from circuitc.signoff.physical.artwork import Artwork, indexed
from circuitc.spec.units import pretty

_TOLERANCE = 1e-3

T = TypeVar("T")


@dataclass(frozen=True)
class ExtractedPart:
    """A part as it is drawn. Sizes are in metres."""

    kind: type[Device]
    values: dict[str, float]
    """Under the names that its device gives them."""
    name: str
    """The designator written on it; empty if there is none."""
    width: float
    length: float
    centre: kdb.Point
    terminals: tuple[kdb.Point, ...]
    """Points on the metal, in one of the `orientations` of its device's terminals."""
    flaw: str = ""
    """Why it is no proper device."""
    ink: str | None = None

    @property
    def position(self) -> tuple[float, float]:
        return self.centre.x * DATABASE_UNIT, self.centre.y * DATABASE_UNIT

    @property
    def ohms(self) -> float | None:
        return self.values.get("ohms")

    def agrees_with(self, part: Device) -> bool:
        return isinstance(part, self.kind) and all(
            math.isclose(value, self.values[name], rel_tol=_TOLERANCE)
            for name, value in part.values.items()
        )


def orientations(terminals: Sequence[T]) -> list[Sequence[T]]:
    """The orders in which terminals are equivalent: a track or a channel has no direction."""
    return [terminals, terminals[::-1]]


def describe(kind: type[Device], values: dict[str, float]) -> str:
    if kind is Transistor:
        return f"a {pretty(values['width'], 'm')} / {pretty(values['length'], 'm')} channel"
    sizes = ", ".join(f"{values[name]:.6g} {unit}" for name, unit in kind.units.items())
    return sizes or f"a {kind.__name__.lower()}"


def extract_parts(artwork: Artwork, kit: Kit) -> list[ExtractedPart]:
    parts = [*_resistors(artwork, kit), *_transistors(artwork)]
    return sorted(parts, key=lambda part: part.centre)


def _resistors(artwork: Artwork, kit: Kit) -> Iterator[ExtractedPart]:
    for name, ink in kit.inks.items():
        for body, film in _films(artwork, name, Resistor):
            ohms = resistance(ink, film.width, film.length, corners=(body.num_points() - 4) // 2)
            yield replace(film, values={"ohms": ohms}, ink=name)


def _transistors(artwork: Artwork) -> Iterator[ExtractedPart]:
    gates = indexed(artwork.regions[GATE].interacting(artwork.regions[ELECTROLYTE]))
    contacts = indexed(artwork.contacts[GATE])
    for body, film in _films(artwork, SEMICONDUCTOR, Transistor):
        above = (gate.bbox() for gate in gates.each_overlapping(body.bbox()))
        found = [c.bbox().center() for gate in above for c in contacts.each_overlapping(gate)]
        yield replace(
            film,
            values={"width": film.width, "length": film.length},
            terminals=(*film.terminals[:1], *found, *film.terminals[1:]),
            flaw=film.flaw or ("" if len(found) == 1 else f"has {len(found)} gate contacts"),
        )


def _films(
    artwork: Artwork, layer: str, kind: type[Device]
) -> Iterator[tuple[kdb.Polygon, ExtractedPart]]:
    """Each stretch of a layer between metal, as a part with its size and ends but no values."""
    metal, labels = artwork.regions[METAL], indexed(kdb.Texts(artwork.designators))
    bodies = artwork.regions[layer].interacting(metal) - metal
    borders = indexed(bodies.edges() & metal)
    for body in bodies.each():
        box = body.bbox()
        ends = [shape.edge for shape in borders.each_touching(box)]
        width, length, flaw = _measured(body, ends)
        terminals = tuple(sorted(end.bbox().center() for end in ends))
        names = [shape.text_string for shape in labels.each_touching(box)]
        name = names[0] if len(names) == 1 else ""
        yield body, ExtractedPart(kind, {}, name, width, length, box.center(), terminals, flaw)


def _measured(body: kdb.Polygon, ends: list[kdb.Edge]) -> tuple[float, float, str]:
    """Width and centre-line length. Area and perimeter agree on them only for an even track."""
    width = max((end.length() for end in ends), default=1) or 1
    length = body.area() / width
    flaw = ""
    if len(ends) != 2:
        flaw = f"meets metal along {len(ends)} edges instead of 2"
    elif ends[0].length() != ends[1].length() or body.perimeter() != 2 * (length + width):
        flaw = "is of uneven width"
    return width * DATABASE_UNIT, length * DATABASE_UNIT, flaw
