"""What accuracy and power depend on: the bench's effects, single faults, and single parts."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING

import numpy as np

from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit, Port
from circuitc.circuit.vectors import Vectors, evenly
from circuitc.devices import KINDS, Device, Resistor
from circuitc.process.conditions import Conditions
from circuitc.sim.bench import Bench
from circuitc.sim.elements import dissipation
from circuitc.sim.nodal import THOROUGH

if TYPE_CHECKING:
    from circuitc.protocols.levels import SteadyLevels

FIXTURES = ("meter_resistance", "source_resistance")
"""The conditions that the nominal circuit is measured under."""
_EFFECT_ROWS, _FAULT_ROWS, _LEAST_ROWS = 256, 128, 32
_PRINTS, _LEAST_PRINTS = 50, 16
FULL_EFFORT = 400
"""Parts. In a larger circuit, fewer rows, prints and parts are tried, in proportion."""
_LEAST_PARTS, _LISTED = 32, 10
_SHORT_OHMS, _OPEN = 1.0, 1e-9
_SWEPT = "swept_input_of_every_cell"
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


@dataclass(frozen=True)
class Effect:
    name: str
    accuracy: float
    cost: float


@dataclass(frozen=True)
class _OfPart:
    part: str
    role: str
    group: str


@dataclass(frozen=True)
class Fault(_OfPart):
    fault: str
    accuracy: float


@dataclass(frozen=True)
class Faults:
    mean: float
    count: int
    harmless: float
    worst: list[Fault]


@dataclass(frozen=True)
class Sensitivity(_OfPart):
    lead_v: float
    accuracy: float


@dataclass(frozen=True)
class Dissipation(_OfPart):
    watts: float


@dataclass(frozen=True)
class Curve:
    group: str
    role: str
    vin: list[float]
    vout: list[float]


def scaled(design: Design, full: int, least: int) -> int:
    """A count that shrinks in a large circuit, so that the time stays about the same."""
    return max(least, min(full, full * FULL_EFFORT // len(design.circuit.parts)))


def samples(design: Design, vectors: Vectors) -> tuple[Vectors, Vectors]:
    """The rows for effects, and the fewer for faults and sensitivity."""
    some, fewer = (scaled(design, rows, _LEAST_ROWS) for rows in (_EFFECT_ROWS, _FAULT_ROWS))
    return vectors.sample(some), vectors.sample(fewer)


def effects(protocol: "SteadyLevels", vectors: Vectors) -> list[Effect]:
    """Accuracy with each effect alone, then with all, and its cost against the nominal circuit.

    An effect that the task leaves out is shown at the kit's size, since a print meets it anyway.
    """
    design, goal = protocol.design, protocol.goal
    own = design.conditions.model_dump(exclude_defaults=True)
    fixtures = {key: size for key, size in own.items() if key in FIXTURES}
    sizes = design.kit.variation.model_dump() | own
    present = {
        name: keys
        for name, keys in _EFFECTS.items()
        if any(sizes[key] and key not in fixtures for key in keys)
    }
    count = scaled(design, _PRINTS, _LEAST_PRINTS)

    def accuracy(keys: Sequence[str]) -> float:
        conditions = Conditions(**{key: sizes[key] for key in keys} | fixtures)
        volts = protocol.monte_carlo(vectors.inputs, count, conditions=conditions)
        return goal.mean_score(volts, vectors.labels)

    everything = [key for keys in present.values() for key in keys]
    found = {name: accuracy(keys) for name, keys in (present | {"all": everything}).items()}
    nominal = goal.mean_score(protocol.respond(vectors.inputs).outputs, vectors.labels)
    return [Effect(name, score, nominal - score) for name, score in found.items()]


def faults(protocol: "SteadyLevels", vectors: Vectors) -> Faults:
    """Nominal accuracy with one part open or shorted at a time."""
    design, goal, circuit = protocol.design, protocol.goal, protocol.design.circuit
    cases = [(p, fault, at) for p, at in _positions(circuit) for fault in ("open", *p.shorts)]
    cases = [cases[i] for i in evenly(len(cases), 2 * scaled(design, FULL_EFFORT, _LEAST_PARTS))]
    # Each short is a resistor that is always there, and conducts only in its own case.
    resistors, bridges, changes = len(circuit.all(Resistor)), list[Resistor](), list[Change]()
    for part, fault, at in cases:
        if fault == "open":
            changes.append((part.elements[0].coefficient, at, _OPEN))
            continue
        changes.append(("conductance", resistors + len(bridges), 1 / _OPEN**2))
        a, b = map(part.net, part.shorts[fault])
        name = f"R_short{len(bridges)}"
        bridges.append(Resistor(name=name, nets=(a, b), ohms=_SHORT_OHMS / _OPEN**2))
    bridged = circuit.model_copy(update={"parts": (*circuit.parts, *bridges)})
    volts = _one_at_a_time(Bench(bridged, design.kit, design.conditions), vectors, changes)
    scores = goal.score(goal.decide(volts), vectors.labels)
    intact, broken = scores[0], scores[1:]
    worst = [
        Fault(*_named(cases[i][0]), cases[i][1], float(broken[i]))
        for i in np.argsort(broken, kind="stable")[:_LISTED]
    ]
    return Faults(float(broken.mean()), len(cases), float(np.mean(broken >= intact - 0.01)), worst)


def sensitivity(protocol: "SteadyLevels", vectors: Vectors) -> list[Sensitivity]:
    """The parts that move the right output's lead most when they alone are off by the tolerance."""
    design, cases = protocol.design, _positions(protocol.design.circuit)
    cases = [cases[i] for i in evenly(len(cases), scaled(design, FULL_EFFORT, _LEAST_PARTS))]
    error = design.conditions.tolerance or design.kit.variation.tolerance
    changes = [(p.elements[0].coefficient, at, 1 + x) for p, at in cases for x in (-error, error)]
    volts = _one_at_a_time(protocol.bench, vectors, changes)
    right = np.arange(len(design.classes)) == vectors.labels[:, None]
    leads = np.nan_to_num(volts[:, right] - np.where(right, -np.inf, volts).max(axis=2))
    moves = np.abs(leads[1:] - leads[0]).reshape(len(cases), -1).mean(axis=1)
    accuracies = (leads[1:] >= design.margin).mean(axis=1).reshape(-1, 2).min(axis=1)
    return [
        Sensitivity(*_named(cases[i][0]), float(moves[i]), float(accuracies[i]))
        for i in np.lexsort((-moves, accuracies))[:_LISTED]
    ]


def power_by_part(design: Design, net_volts: np.ndarray) -> list[Dissipation]:
    """Mean dissipation for volts [row, net], the largest first. The meters take the rest."""
    parts, columns = design.circuit.parts, {net: i for i, net in enumerate(design.circuit.nets)}
    volts = np.nan_to_num(net_volts[evenly(len(net_volts), _EFFECT_ROWS)])
    watts = dissipation(parts, design.kit, columns, volts)
    found = [Dissipation(*_named(part), watts[part.name]) for part in parts]
    return sorted(found, key=lambda entry: -entry.watts)


def cell_curves(design: Design) -> list[Curve]:
    """Each cell's unloaded output against its input."""
    circuit, members = design.circuit, design.circuit.members()
    # An edited netlist may have lost a cell's output.
    nets = {name: {net for part in parts for net in part.nets} for name, parts in members.items()}
    cells = [c for c in circuit.instances if c.input and nets.get(c.name, set()) & {*c.outputs[:1]}]
    if not cells:
        return []
    # Every cell is cut loose from its input, and all are driven from one net.
    parts = [
        part.model_copy(update={"nets": tuple(_SWEPT if n == cell.input else n for n in part.nets)})
        for cell in cells
        for part in members[cell.name]
    ]
    ports = [Port(name=_SWEPT, kind="input"), *(p for p in circuit.ports if p.kind == "supply")]
    alone = Circuit(name="cells", ports=tuple(ports), parts=tuple(parts))
    sweep = np.linspace(min(i.min for i in design.inputs), max(i.max for i in design.inputs), 64)
    outputs = [cell.outputs[0] for cell in cells]
    curves = Bench(alone, design.kit, Conditions()).measure(sweep[:, None], outputs).volts.T
    return [
        Curve(cell.name, cell.role, sweep.round(4).tolist(), curve)
        for cell, curve in zip(cells, np.nan_to_num(curves).round(4).tolist(), strict=True)
    ]


def _named(part: Device) -> tuple[str, str, str]:
    return part.name, part.role, part.group


def _positions(circuit: Circuit) -> list[tuple[Device, int]]:
    """Each part, with its position among those of its kind."""
    return [(part, at) for kind in KINDS for at, part in enumerate(circuit.all(kind))]


def _one_at_a_time(bench: Bench, vectors: Vectors, changes: list[Change]) -> np.ndarray:
    """Output volts of the nominal circuit, then with each change alone."""
    prints = {name: factors.repeat(len(changes) + 1, 0) for name, factors in bench.as_drawn.items()}
    for instance, (name, column, factor) in enumerate(changes, 1):
        prints[name][instance, column] *= factor
    return bench.measure_prints(vectors.inputs, prints, THOROUGH).volts
