"""What a pNN design answers, and whether the answer counts."""

import numpy as np

from circuitc.circuit.design import Design
from circuitc.sim.bench import Bench
from circuitc.sim.prints import draw

AGREEMENT = 1e-3
"""Volts within which two solutions of one circuit must agree."""
_SCORING_STREAM = 2**31
"""Keeps the instances that score a design apart from those that trained it."""


def bench(design: Design) -> Bench:
    return Bench(design.circuit, design.kit, design.conditions)


def respond(design: Design, drive: np.ndarray) -> np.ndarray:
    """The nominal output volts for each row of input volts."""
    return bench(design).measure(drive).volts


def decide(design: Design, outputs: np.ndarray) -> np.ndarray:
    """The class whose output leads every other by the margin, or -1 where none does."""
    second, first = np.moveaxis(np.sort(outputs, axis=-1)[..., -2:], -1, 0)
    return np.where(first - second >= design.margin, outputs.argmax(axis=-1), -1)


def accuracy(design: Design, outputs: np.ndarray, labels: np.ndarray) -> float:
    return float(np.mean(decide(design, outputs) == labels))


def monte_carlo(
    design: Design, drive: np.ndarray, count: int, age: float | None = None
) -> np.ndarray:
    """Output volts [instance, row, output] of so many prints. A failed solve stays in, as NaN."""
    rng = np.random.default_rng([design.seed, _SCORING_STREAM])
    instances = draw(design.circuit, design.kit, design.conditions, count, rng, age)
    if noise := design.conditions.sensor_noise:
        drive = drive + noise * rng.standard_normal((count, *drive.shape), np.float32)
    return bench(design).measure_prints(drive, instances).volts


def ambiguous_rows(design: Design, drive: np.ndarray) -> np.ndarray:
    """Where the circuit has no operating point, or one that depends on where its nodes start."""
    setup, rng = bench(design), np.random.default_rng(0)
    top = max(design.circuit.supplies.values(), key=abs)
    nodes = np.arange(len(setup.plan.nodes))
    scattered = top * np.array([nodes % 2, rng.integers(2, size=len(nodes))])
    starts = [0.0, top, *scattered, *(top - scattered)]
    volts = np.array([setup.measure(drive, start=start).volts for start in starts])
    return ~(np.ptp(volts, axis=0).max(axis=1) < AGREEMENT)
