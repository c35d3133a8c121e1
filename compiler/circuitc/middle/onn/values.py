"""The nearest part that a kit can make."""

import numpy as np

from circuitc.circuit.parts import ResistorShape
from circuitc.process.cells import Range
from circuitc.process.kit import Kit
from circuitc.process.printable import printable_resistors


def printable(
    kit: Kit, ohms: np.ndarray, ends: Range
) -> tuple[np.ndarray, list[ResistorShape | None]]:
    """Ohms within a range, and their shapes. With no geometry, a value has three figures."""
    ohms = np.clip(ohms, *ends)
    if not kit.geometry:
        return np.array([float(f"{value:.3g}") for value in ohms]), [None] * len(ohms)
    ink = kit.ink_for(ends)
    table = printable_resistors(kit, ink)
    rows = table.nearest(list(ohms))
    return table.ohms[rows], [
        ResistorShape(ink=ink, width=table.width[i], length=table.length[i], legs=table.legs[i])
        for i in rows
    ]
