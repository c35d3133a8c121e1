"""Draws printed instances of a circuit."""

from dataclasses import dataclass

import numpy as np

from circuitc.circuit.graph import Circuit
from circuitc.circuit.parts import Resistor, Transistor
from circuitc.process.conditions import Conditions
from circuitc.process.kit import Kit


@dataclass(frozen=True)
class Instances:
    """A row for each instance; a column for each resistor, transistor or supply, in order."""

    conductance: np.ndarray
    width: np.ndarray
    length: np.ndarray
    current: np.ndarray
    supply: np.ndarray
    """These five are factors on the nominal values."""
    threshold: np.ndarray
    softness: np.ndarray
    leak: np.ndarray
    """These three are the values themselves."""


def draw(
    circuit: Circuit,
    kit: Kit,
    conditions: Conditions,
    count: int,
    rng: np.random.Generator,
    age: float | None = None,
) -> Instances:
    """Independent prints, each on its own sheet, at `age` or else any age up to the lifetime.

    The same generator gives the same luck under any conditions, so that effects can be compared.
    """
    inks = [part.shape.ink if part.shape else "" for part in circuit.all(Resistor)]
    ink_names, ink_of = np.unique(inks, return_inverse=True)
    resistors, transistors = len(inks), len(circuit.all(Transistor))

    def uniform(low: float, high: float, columns: int) -> np.ndarray:
        return low + (high - low) * rng.random((count, columns))

    def within(tolerance: float, columns: int) -> np.ndarray:
        return uniform(1 - tolerance, 1 + tolerance, columns)

    def normal(deviation: float, columns: int) -> np.ndarray:
        return deviation * rng.standard_normal((count, columns))

    resistance = within(conditions.tolerance, resistors)
    resistance *= within(conditions.sheet_ink, len(ink_names))[:, ink_of]
    ages = uniform(0, conditions.lifetime, 1) if age is None else uniform(age, age, 1)
    kept: np.ndarray | float = 1.0
    if kit.aging:
        loss, time = uniform(*kit.aging.loss, resistors), uniform(*kit.aging.time, resistors)
        kept = 1 - loss + loss * np.exp(-ages / time)
    model = kit.transistor
    threshold, softness = (model.threshold, model.softness) if model else (0.0, 0.0)
    shifts = normal(conditions.threshold, transistors) + normal(conditions.sheet_threshold, 1)
    return Instances(
        conductance=kept / resistance,
        width=within(conditions.tolerance, transistors),
        length=within(conditions.tolerance, transistors),
        current=within(conditions.sheet_current, 1).repeat(transistors, 1),
        supply=within(conditions.supply, len(circuit.supplies)),
        threshold=threshold + shifts,
        softness=uniform(softness, max(softness, conditions.softest), 1).repeat(transistors, 1),
        leak=uniform(0, conditions.gate_leak, transistors),
    )


def nominal(circuit: Circuit, kit: Kit) -> Instances:
    """The one instance that comes out exactly as drawn."""
    return draw(circuit, kit, Conditions(), 1, np.random.default_rng(0))
