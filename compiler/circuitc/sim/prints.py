"""Printed instances of a circuit, as factors on its devices' coefficients."""

import numpy as np

from circuitc.circuit.graph import Circuit
from circuitc.devices import KINDS
from circuitc.kit import Kit
from circuitc.process.conditions import Conditions
from circuitc.process.sheets import Sheets

SUPPLY = "supply"

Prints = dict[str, np.ndarray]
"""By the name of a coefficient, or `SUPPLY`: a row for each print, a column for each part."""


def draw(
    circuit: Circuit,
    kit: Kit,
    conditions: Conditions,
    count: int,
    rng: np.random.Generator,
    age: float | None = None,
) -> Prints:
    """Independent prints, each on its own sheet, at `age` or else any age up to the lifetime."""
    sheets, prints = Sheets(conditions, count, rng, age), Prints()
    for kind in KINDS:
        if parts := circuit.all(kind):
            prints |= kind.vary(parts, kit, sheets)
    return prints | {SUPPLY: sheets.within(conditions.supply, len(circuit.supplies))}


def nominal(circuit: Circuit, kit: Kit) -> Prints:
    """The one print that comes out exactly as drawn."""
    return draw(circuit, kit, Conditions(), 1, np.random.default_rng(0))
