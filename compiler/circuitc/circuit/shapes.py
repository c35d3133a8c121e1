"""Gives a resistor the shape that prints it."""

from circuitc.circuit.parts import ResistorShape
from circuitc.process.kit import Kit
from circuitc.process.printable import printable_resistors


def draw_resistors(kit: Kit, ohms: list[float], ink: str) -> list[tuple[float, ResistorShape]]:
    """The nearest drawable value to each of these, with its shape."""
    table = printable_resistors(kit, ink)
    return [
        (
            float(table.ohms[row]),
            ResistorShape(
                ink=ink, width=table.width[row], length=table.length[row], legs=int(table.legs[row])
            ),
        )
        for row in table.nearest(ohms)
    ]


def draw_resistor(kit: Kit, ohms: float, ink: str) -> tuple[float, ResistorShape]:
    """The same for one resistor."""
    return draw_resistors(kit, [ohms], ink)[0]
