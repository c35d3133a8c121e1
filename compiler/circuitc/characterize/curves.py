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
    """Output volts [sizing, point] for evenly spaced input volts. A failed sweep is NaN."""
    alone, _ = cell_topology(kit, cell)
    starts = range(0, len(sizings), _PER_DECK)
    jobs = (delayed(_sweep)(kit, alone, sizings[i : i + _PER_DECK], volts) for i in starts)
    curves = []
    for found in Parallel(n_jobs=-1, prefer="threads", return_as="generator")(jobs):
        curves.append(found)
        progress("Sweeping in ngspice", len(curves), len(starts))
    return np.concatenate(curves)


def _sweep(kit: Kit, alone: Topology, sizings: np.ndarray, volts: np.ndarray) -> np.ndarray:
    cell = alone.template
    parts = [
        *zip(cell.all(Resistor), alone.conductances, strict=True),
        *zip(cell.all(Transistor), alone.widths, strict=True),
    ]
    sweep = {"volts": volts, "step": volts[1] - volts[0]}
    deck = render("characterize.sp.j2", kit=kit, cell=cell, parts=parts, sizings=sizings, **sweep)
    numbers = ngspice.run(deck).get("curves.raw", b"").partition(b"Binary:\n")[2]
    if len(numbers) == 8 * len(volts) * (len(sizings) + 1):
        return np.frombuffer(numbers).reshape(len(volts), -1)[:, 1:].T
    if len(sizings) == 1:
        return np.full((1, len(volts)), np.nan)
    return np.concatenate([_sweep(kit, alone, half, volts) for half in np.array_split(sizings, 2)])
