"""Each element's share of Kirchhoff's current law and of its Jacobian, for a block of lanes."""

import numpy as np

from circuitc.compute.jit import inlined
from circuitc.compute.lanes import accumulate, load, single, store
from circuitc.devices import channel_current
from circuitc.sim.nodal.plan import Branches, Channels


@inlined
def clear(array: np.ndarray) -> None:
    for row in range(len(array)):
        store(array, row, 0)


@inlined
def stamp_branches(
    branches: Branches, weight: float, values: np.ndarray, pivots: np.ndarray, matrix: np.ndarray
) -> None:
    """Add `weight` times the branches to the Jacobian, whose diagonal is at `pivots`."""
    (starts, rows), unknowns = branches, len(pivots)
    for node in range(unknowns):
        diagonal = load(matrix, pivots[node])
        for at in range(starts[node], starts[node + 1]):
            siemens = weight * load(values, rows[at, 1])
            diagonal += siemens
            if rows[at, 0] < unknowns:
                accumulate(matrix, rows[at, 2], 0 - siemens)
        store(matrix, pivots[node], diagonal)


@inlined
def add_flows(
    branches: Branches, weight: float, values: np.ndarray, volts: np.ndarray, flows: np.ndarray
) -> None:
    """Add `weight` times the current that leaves each node through the branches."""
    starts, rows = branches
    for node in range(len(flows)):
        near = load(volts, node)
        flow = near * 0
        for at in range(starts[node], starts[node + 1]):
            flow += load(values, rows[at, 1]) * (near - load(volts, rows[at, 0]))
        accumulate(flows, node, weight * flow)


@inlined
def bias_channels(
    channels: Channels, values: np.ndarray, volts: np.ndarray, points: np.ndarray
) -> None:
    """Write each channel's current and its two slopes, all before its coefficient."""
    rows, c = channels
    for i in range(len(rows)):
        common = load(volts, rows[i, 2])
        current, gm, gds = channel_current(
            rows[i, 6],
            single(load(volts, rows[i, 1]) - common),
            single(load(volts, rows[i, 0]) - common),
            single(load(values, rows[i, 4])),
            single(load(values, rows[i, 5])),
            (c[i, 0], c[i, 1], c[i, 2], c[i, 3], c[i, 4]),
        )
        store(points, 3 * i, current)
        store(points, 3 * i + 1, gm)
        store(points, 3 * i + 2, gds)


@inlined
def stamp_channels(
    rows: np.ndarray, values: np.ndarray, points: np.ndarray, flows: np.ndarray, matrix: np.ndarray
) -> None:
    """Add the channels to the currents that leave each node, and to the Jacobian."""
    spare = len(matrix) - 1
    for i in range(len(rows)):
        strength = load(values, rows[i, 3])
        for side in range(2):
            accumulate(flows, rows[i, 2 * side], strength * load(points, 3 * i))
            gm, gds = strength * load(points, 3 * i + 1), strength * load(points, 3 * i + 2)
            first = 7 + 3 * side
            if rows[i, first + 2 * side] != spare:
                accumulate(matrix, rows[i, first], gds)
                accumulate(matrix, rows[i, first + 1], gm)
                accumulate(matrix, rows[i, first + 2], 0 - gm - gds)
            strength = 0 - strength


@inlined
def pull_back_channels(
    rows: np.ndarray, values: np.ndarray, points: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None:
    """Add the channels' share of the derivative of Σ weight·flow by each node's voltage."""
    for i in range(len(rows)):
        pull = (load(weights, rows[i, 0]) - load(weights, rows[i, 2])) * load(values, rows[i, 3])
        gm, gds = pull * load(points, 3 * i + 1), pull * load(points, 3 * i + 2)
        accumulate(out, rows[i, 0], gds)
        accumulate(out, rows[i, 1], gm)
        accumulate(out, rows[i, 2], 0 - gm - gds)
