"""What a pNN's accuracy and power depend on: bench effects, single faults, and single parts."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors, evenly
from circuitc.devices import KINDS, Device, Resistor
from circuitc.process.conditions import Conditions
from circuitc.sim import pnn as sim
from circuitc.sim.nodal import THOROUGH
from circuitc.sim.pnn.probes import named, power_by_part

_EFFECT_ROWS, _FAULT_ROWS, _INSTANCES, _MOST_PARTS, _LISTED = 256, 128, 50, 400, 10
"""Every check measures these again, so together they take less time than its Monte Carlo."""
_SHORT_OHMS, _OPEN = 1.0, 1e-9
_FIXTURES = {"meter_resistance", "source_resistance"}
"""The conditions that the nominal circuit is measured under."""
_EFFECTS = {
    "tolerance": ("tolerance",),
    "meter load": ("meter_resistance",),
    "threshold spread": ("threshold",),
    "soft turn-on": ("softest",),
    "sheet shift": ("sheet_threshold", "sheet_current", "sheet_ink"),
    "aging": ("lifetime",),
    "gate leak": ("gate_leak",),
    "sensor noise": ("sensor_noise",),
    "source resistance": ("source_resistance",),
    "supply tolerance": ("supply",),
}

Change = tuple[str, int, float]
"""A coefficient's name, a part's position among those of its kind, and a factor on it."""


def diagnose(design: Design, vectors: Vectors) -> dict[str, Any]:
    sample, fewer = vectors.sample(_EFFECT_ROWS), vectors.sample(_FAULT_ROWS)
    return {
        "effects": effects(design, sample),
        "faults": faults(design, fewer),
        "sensitivity": sensitivity(design, fewer),
        "power_by_part": power_by_part(design, sample),
        "rows": {"effects": len(sample.labels), "faults": len(fewer.labels)},
    }


def effects(design: Design, vectors: Vectors) -> list[dict[str, Any]]:
    """Accuracy with each effect alone, then with all, and its cost against the nominal circuit.

    An effect that the task leaves out is shown at the kit's size, since a print meets it anyway.
    """
    own = design.conditions.model_dump(exclude_defaults=True)
    fixtures = {key: size for key, size in own.items() if key in _FIXTURES}
    sizes = design.kit.variation.model_dump() | own
    present = {
        name: keys
        for name, keys in _EFFECTS.items()
        if any(sizes[key] and key not in fixtures for key in keys)
    }

    def accuracy(keys: Sequence[str]) -> float:
        conditions = Conditions(
            **fixtures, **{key: sizes[key] for key in keys if key not in fixtures}
        )
        changed = design.model_copy(update={"conditions": conditions})
        return sim.accuracy(
            design, sim.monte_carlo(changed, vectors.inputs, _INSTANCES), vectors.labels
        )

    everything = [key for keys in present.values() for key in keys]
    found = {name: accuracy(keys) for name, keys in (present | {"all": everything}).items()}
    nominal = sim.accuracy(design, sim.respond(design, vectors.inputs), vectors.labels)
    return [{"name": name, "accuracy": x, "cost": nominal - x} for name, x in found.items()]


def faults(design: Design, vectors: Vectors) -> dict[str, Any]:
    """Nominal accuracy with one part open or shorted at a time."""
    cases = [
        (part, fault, at) for part, at in _positions(design) for fault in ("open", *part.shorts)
    ]
    cases = [cases[i] for i in evenly(len(cases), 2 * _MOST_PARTS)]
    # Each short is a resistor that is always there, and conducts only in its own case.
    resistors, bridges, changes = (
        len(design.circuit.all(Resistor)),
        list[Resistor](),
        list[Change](),
    )
    for part, fault, at in cases:
        if fault == "open":
            changes.append((part.elements[0].coefficient, at, _OPEN))
            continue
        changes.append(("conductance", resistors + len(bridges), 1 / _OPEN**2))
        a, b = map(part.net, part.shorts[fault])
        name = f"R_short{len(bridges)}"
        bridges.append(Resistor(name=name, nets=(a, b), ohms=_SHORT_OHMS / _OPEN**2))
    bridged = design.circuit.model_copy(update={"parts": (*design.circuit.parts, *bridges)})
    volts = _one_at_a_time(design.model_copy(update={"circuit": bridged}), vectors, changes)
    intact, *broken = (sim.accuracy(design, outputs, vectors.labels) for outputs in volts)
    worst = [
        named(cases[i][0]) | {"fault": cases[i][1], "accuracy": broken[i]}
        for i in np.argsort(broken, kind="stable")[:_LISTED]
    ]
    harmless = float(np.mean(np.array(broken) >= intact - 0.01))
    return {
        "mean": float(np.mean(broken)),
        "count": len(cases),
        "harmless": harmless,
        "worst": worst,
    }


def sensitivity(design: Design, vectors: Vectors) -> list[dict[str, Any]]:
    """The parts that move the right output's lead most when they alone are off by the tolerance."""
    cases = _positions(design)
    cases = [cases[i] for i in evenly(len(cases), _MOST_PARTS)]
    error = design.conditions.tolerance or design.kit.variation.tolerance
    changes = [(p.elements[0].coefficient, at, 1 + x) for p, at in cases for x in (-error, error)]
    volts = _one_at_a_time(design, vectors, changes)
    right = np.arange(len(design.classes)) == vectors.labels[:, None]
    leads = np.nan_to_num(volts[:, right] - np.where(right, -np.inf, volts).max(axis=2))
    moves = np.abs(leads[1:] - leads[0]).reshape(len(cases), -1).mean(axis=1)
    accuracies = (leads[1:] >= design.margin).mean(axis=1).reshape(-1, 2).min(axis=1)
    return [
        named(cases[i][0]) | {"lead_v": float(moves[i]), "accuracy": float(accuracies[i])}
        for i in np.lexsort((-moves, accuracies))[:_LISTED]
    ]


def _positions(design: Design) -> list[tuple[Device, int]]:
    """Each part, with its position among those of its kind."""
    return [(part, at) for kind in KINDS for at, part in enumerate(design.circuit.all(kind))]


def _one_at_a_time(design: Design, vectors: Vectors, changes: list[Change]) -> np.ndarray:
    """Output volts of the nominal circuit, then with each change alone."""
    bench = sim.bench(design)
    prints = {name: factors.repeat(len(changes) + 1, 0) for name, factors in bench.as_drawn.items()}
    for instance, (name, column, factor) in enumerate(changes, 1):
        prints[name][instance, column] *= factor
    return bench.measure_prints(vectors.inputs, prints, THOROUGH).volts
