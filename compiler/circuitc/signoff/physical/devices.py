"""Finds resistors and transistors in the geometry, and measures them.

A device is a film where it lies off the metal. Its terminals are the edges where the two meet.
"""

from dataclasses import dataclass

import klayout.db as kdb

from circuitc.kit import Kit
from circuitc.process.geometry import DATABASE_UNIT, ELECTROLYTE, GATE, METAL, SEMICONDUCTOR
from circuitc.process.printable import resistance
from circuitc.signoff.physical.artwork import Artwork, indexed


@dataclass(frozen=True)
class Device:
    """A part as it is drawn. Sizes are in metres."""

    name: str
    """The designator written on it; empty if there is none."""
    ink: str | None
    ohms: float | None
    """Both are absent for a transistor."""
    width: float
    length: float
    centre: kdb.Point
    terminals: tuple[kdb.Point, ...]
    """Points on the metal: one end, then a transistor's gate, then the other end."""
    flaw: str = ""
    """Why it is no proper device."""

    @property
    def position(self) -> tuple[float, float]:
        return self.centre.x * DATABASE_UNIT, self.centre.y * DATABASE_UNIT


def gate_contacts(artwork: Artwork) -> kdb.Region:
    regions = artwork.regions
    return (regions[GATE] & regions[METAL]) - regions[ELECTROLYTE]


def find_devices(artwork: Artwork, kit: Kit) -> list[Device]:
    regions, metal = artwork.regions, artwork.regions[METAL]
    labels = indexed(kdb.Texts(artwork.designators))
    gates = indexed(regions[GATE].interacting(regions[ELECTROLYTE]))
    contacts = indexed(gate_contacts(artwork))
    devices = []
    for layer in (*kit.inks, SEMICONDUCTOR):
        bodies = regions[layer].interacting(metal) - metal
        borders = indexed(bodies.edges() & metal)
        for body in bodies.each():
            box = body.bbox()
            ends = [shape.edge for shape in borders.each_touching(box)]
            width, length, flaw = _measured(body, ends)
            terminals = sorted(end.bbox().center() for end in ends)
            names = [shape.text_string for shape in labels.each_touching(box)]
            ink = ohms = None
            if layer == SEMICONDUCTOR:
                above = (gate.bbox() for gate in gates.each_overlapping(box))
                found = [
                    c.bbox().center() for gate in above for c in contacts.each_overlapping(gate)
                ]
                terminals[1:1] = found
                flaw = flaw or ("" if len(found) == 1 else f"has {len(found)} gate contacts")
            else:
                corners = (body.num_points() - 4) // 2
                ink, ohms = layer, resistance(kit.inks[layer], width, length, corners)
            name = names[0] if len(names) == 1 else ""
            devices.append(
                Device(name, ink, ohms, width, length, box.center(), tuple(terminals), flaw)
            )
    return sorted(devices, key=lambda device: device.centre)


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
