"""A first sizing for any cell, found by trying many against the curve that its job calls for."""

from typing import NamedTuple

import numpy as np

from circuitc.frontend.pnn.problem import Problem
from circuitc.frontend.pnn.solver import by_circuit
from circuitc.middle.pnn.topology import cell_topology
from circuitc.process.cells import Cell
from circuitc.process.conditions import Conditions
from circuitc.sim.bench import Bench
from circuitc.sim.dc import LANES, Equations

ORDER_GAP = 1.1
"""Ordered values stay this far apart, so that the print grid cannot swap them."""

_TRIALS = 255
_REACHES = (0.5, 0.3, 0.15, 0.08)
"""Each round of the search looks this far around the best so far."""
_SWEEP = np.linspace(0, 1, LANES)
_LEAST_SWING = 0.75
_POWER_WEIGHT = 0.03
_NUDGE = 0.01
_CALM = 2.0
"""A value that moves the curve by more swings than this, across its range, learns more slowly."""


class FirstSizing(NamedTuple):
    places: np.ndarray
    """Of each value in its range, from 0 to 1 in log scale."""
    paces: np.ndarray
    """A factor on each value's learning rate."""


def first_sizing(problem: Problem, cell: Cell, trip: float, slope: float) -> FirstSizing:
    """A frugal sizing that trips at a share of the inputs' swing, with about this much gain."""
    rig, rng = _Rig(problem, cell), np.random.default_rng(0)
    direction = -1 if len(cell.stages) % 2 else 1
    wanted = _normalised(np.tanh(2 * direction * slope * (_SWEEP - trip)))
    best = np.full(len(rig.topology.limits), 0.5)
    for reach in _REACHES:
        places = np.vstack(
            [best, rng.uniform(best - reach, best + reach, (_TRIALS, len(best)))]
        ).clip(0, 1)
        curves, watts, droop = rig.sweep(places)
        misfit = np.sqrt(np.mean((_normalised(curves) - wanted) ** 2, axis=1))
        misfit += (_LEAST_SWING - np.ptp(curves, axis=1)).clip(min=0)
        misfit += _POWER_WEIGHT * np.log(np.abs(watts)) + droop
        small, large = rig.values(places).T[rig.topology.ordered.T]
        best = places[np.where((ORDER_GAP * small < large).all(axis=0), misfit, np.inf).argmin()]

    curves = rig.sweep(np.vstack([best, best + _NUDGE * np.eye(len(best))]))[0]
    sensitivity = np.sqrt(np.mean((curves[1:] - curves[0]) ** 2, axis=1)) / _NUDGE
    return FirstSizing(best, _CALM / np.maximum(sensitivity, _CALM))


def _normalised(curves: np.ndarray) -> np.ndarray:
    above = curves - curves.min(axis=-1, keepdims=True)
    return above / (above.max(axis=-1, keepdims=True) + 1e-9)


class _Rig:
    """One cell driving a typical crossbar resistor."""

    def __init__(self, problem: Problem, cell: Cell) -> None:
        assert problem.kit.crossbar
        self._swing, self._crossbar = problem.swing, problem.kit.crossbar.resistance
        self.topology, _ = cell_topology(problem.kit, cell)
        load = Conditions(meter_resistance=np.sqrt(np.prod(self._crossbar)))
        self._bench = Bench(self.topology.template, problem.kit, load)

    def values(self, places: np.ndarray) -> np.ndarray:
        least, most = self.topology.limits.T
        return least * (most / least) ** places

    def sweep(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each sizing's curve in swings, its power, and how far its input pulls a column."""
        bench, swing = self._bench, np.ptp(self._swing)
        nominal = by_circuit(self.topology, bench, self.values(places))
        by_lane = bench.factors(bench.as_drawn)[..., None].repeat(LANES, 2).astype(np.float32)
        inputs = np.interp(_SWEEP, (0, 1), self._swing)[None, :, None]
        sources = bench.sources(inputs, bench.as_drawn.supply)
        found = Equations(bench.plan, bench.shape, nominal, by_lane).solve(sources)
        watts = (sources * found.supplied).sum(axis=2).mean(axis=(1, 2))
        droop = np.abs(found.supplied[:, 0, 0]).mean(axis=1) * self._crossbar[0]
        return found.volts[:, 0, bench.outputs[0]] / swing, watts, droop / swing
