"""Unloaded transfer curves of many sizings of one cell, from ngspice."""

import numpy as np
from joblib import Parallel, delayed

from circuitc.circuit.parts import Resistor, Transistor
from circuitc.middle.pnn.topology import Topology, cell_topology
from circuitc.process.cells import Cell
from circuitc.process.kit import Kit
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
    alone, _ = cell_topology(kit, cell)
    volts = np.broadcast_to(volts, (len(sizings), volts.shape[-1]))
    decks = [slice(i, i + _PER_DECK) for i in range(0, len(sizings), _PER_DECK)]
    jobs = (delayed(_sweep)(kit, alone, sizings[deck], volts[deck]) for deck in decks)
    curves = []
    for found in Parallel(n_jobs=-1, prefer="threads", return_as="generator")(jobs):
        curves.append(found)
        progress(f"Sweeping {volts.shape[1]} points in ngspice", len(curves), len(decks))
    return np.concatenate(curves)


def _sweep(kit: Kit, alone: Topology, sizings: np.ndarray, volts: np.ndarray) -> np.ndarray:
    cell, (count, points) = alone.template, volts.shape
    parts = [
        *zip(cell.all(Resistor), alone.conductances, strict=True),
        *zip(cell.all(Transistor), alone.widths, strict=True),
    ]
    deck = render(
        "characterize.sp.j2", kit=kit, cell=cell, parts=parts, sizings=sizings, volts=volts
    )
    numbers = ngspice.run(deck).get("curves.raw", b"").partition(b"Binary:\n")[2]
    if len(numbers) == 8 * points * (count + 1):
        return np.frombuffer(numbers).reshape(points, -1)[:, 1:].T
    if count == 1:
        return np.full(volts.shape, np.nan)
    halves = (slice(count // 2), slice(count // 2, None))
    return np.concatenate([_sweep(kit, alone, sizings[half], volts[half]) for half in halves])
