"""Unloaded transfer curves of many sizings of one cell, from ngspice."""

import itertools

import numpy as np

from circuitc.circuit.draft import cell_alone
from circuitc.circuit.graph import Circuit
from circuitc.compute.threads import on_all_cores
from circuitc.kit import Kit
from circuitc.kit.cells import Cell
from circuitc.progress import Progress, silent
from circuitc.rendering import render
from circuitc.sim import ngspice

_PER_DECK = 40  # fewer spend their time starting ngspice; more wait for each other's Newton steps


def transfer_curves(
    kit: Kit, cell: Cell, sizings: np.ndarray, volts: np.ndarray, progress: Progress = silent
) -> np.ndarray:
    """Output volts [sizing, point]. A failed sweep is NaN.

    Input volts are evenly spaced, and given once or for each sizing.
    """
    alone = cell_alone(kit, cell).circuit
    volts = np.broadcast_to(volts, (len(sizings), volts.shape[-1]))
    decks = [slice(i, i + _PER_DECK) for i in range(0, len(sizings), _PER_DECK)]
    done = itertools.count(1)

    def sweep(deck: slice) -> np.ndarray:
        curves = _sweep(kit, alone, sizings[deck], volts[deck])
        progress(f"Sweeping {volts.shape[1]} points in ngspice", next(done), len(decks))
        return curves

    return np.concatenate(on_all_cores(sweep, decks))


def _sweep(kit: Kit, alone: Circuit, sizings: np.ndarray, volts: np.ndarray) -> np.ndarray:
    count, points = volts.shape
    sized = [
        [
            part.model_copy(update={name: next(values) for name in part.units})
            for part in alone.parts
        ]
        for values in map(iter, sizings.tolist())
    ]
    deck = render("characterize.sp.j2", kit=kit, cell=alone, sizings=sized, volts=volts)
    numbers = ngspice.run(deck).get("curves.raw", b"").partition(b"Binary:\n")[2]
    if len(numbers) == 8 * points * (count + 1):
        return np.frombuffer(numbers).reshape(points, -1)[:, 1:].T
    if count == 1:
        return np.full(volts.shape, np.nan)
    halves = (slice(count // 2), slice(count // 2, None))
    return np.concatenate([_sweep(kit, alone, sizings[half], volts[half]) for half in halves])
