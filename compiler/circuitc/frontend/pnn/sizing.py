"""A first sizing for any cell, found by trying many against the curve that its job calls for."""

from typing import NamedTuple

import numpy as np

from circuitc.circuit.draft import Draft, cell_alone
from circuitc.compute.lanes import LANES, in_blocks
from circuitc.kit import Kit
from circuitc.kit.cells import Cell
from circuitc.process.conditions import Conditions
from circuitc.sim.bench import Bench
from circuitc.sim.nodal import Effort
from circuitc.spec.units import Range

ORDER_GAP = 1.1
"""Ordered values stay this far apart, so that the print grid cannot swap them."""

_TRIALS = 255
_REACHES = (0.5, 0.3, 0.15, 0.08)
"""Each round of the search looks this far around the best so far."""
_SWEEP = np.linspace(0, 1, 4 * LANES)
_LEAST_SWING = 0.75
_POWER_WEIGHT = 0.03
_NUDGE = 0.01
_MOST_SENSITIVITY = 2.0
"""A value that moves the curve by more swings than this, across its range, learns more slowly."""


class FirstSizing(NamedTuple):
    """In the order of the cell's `ranges`."""

    places: np.ndarray
    """Of each value in its range, from 0 to 1 in log scale."""
    paces: np.ndarray
    """A factor on each value's learning rate."""
    inverts: bool


def ordered_pairs(draft: Draft) -> np.ndarray:
    """The positions of the resistances that must be larger, over those that must be smaller."""
    at = draft.circuit.value_positions()
    pairs = [(name, small) for name, own in draft.freedoms.items() for small in own.smaller]
    return np.array([[at[name, "ohms"] for name in pair] for pair in pairs], int).reshape(-1, 2).T


def first_sizing(kit: Kit, cell: Cell, swing: Range, trip: float, slope: float) -> FirstSizing:
    """A frugal sizing that trips at a share of the inputs' swing, with about this much gain."""
    rig, rng = _Rig(kit, cell, swing), np.random.default_rng(0)
    rising = _normalised(np.tanh(2 * slope * (_SWEEP - trip)))
    best = np.full(len(cell.ranges), 0.5)
    for reach in _REACHES:
        trials = rng.uniform(best - reach, best + reach, (_TRIALS, len(best)))
        places = np.vstack([best, trials]).clip(0, 1)
        curves, watts, droop = rig.sweep(places)
        wanted = np.where(curves[:, -1:] < curves[:, :1], 1 - rising, rising)
        misfit = np.sqrt(np.mean((_normalised(curves) - wanted) ** 2, axis=1))
        misfit += (_LEAST_SWING - np.ptp(curves, axis=1)).clip(min=0)
        misfit += _POWER_WEIGHT * np.log(np.abs(watts) + 1e-12) + droop
        large, small = rig.logs(places).T[rig.ordered]
        is_ordered = (small + np.log(ORDER_GAP) < large).all(axis=0)
        best = places[np.where(is_ordered, misfit, np.inf).argmin()]

    curves = rig.sweep(np.vstack([best, best + _NUDGE * np.eye(len(best))]))[0]
    sensitivity = np.sqrt(np.mean((curves[1:] - curves[0]) ** 2, axis=1)) / _NUDGE
    paces = _MOST_SENSITIVITY / np.maximum(sensitivity, _MOST_SENSITIVITY)
    return FirstSizing(best, paces, bool(curves[0, -1] < curves[0, 0]))


def _normalised(curves: np.ndarray) -> np.ndarray:
    above = curves - curves.min(axis=-1, keepdims=True)
    return above / (above.max(axis=-1, keepdims=True) + 1e-9)


class _Rig:
    """One cell between a strong crossbar resistor and a typical one."""

    def __init__(self, kit: Kit, cell: Cell, swing: Range) -> None:
        assert kit.crossbar
        draft, (strong, weak) = cell_alone(kit, cell), kit.crossbar.resistance
        loads = Conditions(source_resistance=strong, meter_resistance=np.sqrt(strong * weak))
        self._bench, self._swing = Bench(draft.circuit, kit, loads), swing
        self._least, self._most = np.log(list(cell.ranges.values())).T
        self.ordered = ordered_pairs(draft)

    def logs(self, places: np.ndarray) -> np.ndarray:
        return self._least + (self._most - self._least) * places

    def sweep(self, places: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        """Each sizing's curve in swings, its power, and how far its input pulls a column."""
        bench, swing, inputs = (
            self._bench,
            np.ptp(self._swing),
            np.interp(_SWEEP, (0, 1), self._swing),
        )
        factors = in_blocks(bench.elements.factors(bench.as_drawn)).astype(np.float32)
        found = bench.equations(factors, bench.elements.scale(self.logs(places))).solve(
            in_blocks(inputs[:, None])[None, :, None],
            bench.plan.rows(["vout", "vin"]),
            effort=Effort(tolerance=1e-3, iterations=50),
        )
        curves, pad = np.moveaxis(found.volts[:, :, 0], 2, 0).reshape(2, len(places), -1)
        droop = np.abs(pad - inputs).mean(axis=1)
        return curves / swing, found.watts.mean(axis=(1, 2, 3)), droop / swing
