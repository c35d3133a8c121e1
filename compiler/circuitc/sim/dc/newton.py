"""Newton's method and its adjoint, vectorised over blocks of lanes.

Arrays are indexed by circuit, block, row and lane. A lane's element values are the product of
`by_circuit[circuit]` and `by_lane[block]`. A job is one block of one circuit.
"""

import numpy as np
from numpy import float32 as f32

from circuitc.process.fastmath import kernel
from circuitc.process.transistor import Shape
from circuitc.sim.dc import elements
from circuitc.sim.dc.plan import Program
from circuitc.sim.dc.sparse import factor, substitute

_LONGEST_STEP = f32(0.5)


@kernel
def _scale(by_circuit: np.ndarray, by_lane: np.ndarray, values: np.ndarray) -> None:
    for row in range(len(values)):
        nominal = by_circuit[row]
        for lane in range(values.shape[1]):
            values[row, lane] = nominal * by_lane[row, lane]


@kernel
def _copy(source: np.ndarray, target: np.ndarray) -> None:
    for row in range(len(source)):
        for lane in range(source.shape[1]):
            target[row, lane] = source[row, lane]


@kernel
def _advance(
    wanted: np.ndarray, taken: np.ndarray, reach: np.ndarray, volts: np.ndarray, error: np.ndarray
) -> None:
    """Step each node within its own reach, which shrinks whenever the node turns back."""
    error.fill(0)
    for node in range(len(taken)):
        for lane in range(volts.shape[1]):
            step = wanted[node, lane]
            turned = step * taken[node, lane] < 0
            limit = min(reach[node, lane] * (f32(0.7) if turned else f32(1.3)), _LONGEST_STEP)
            reach[node, lane] = limit
            taken[node, lane] = min(max(step, -limit), limit)
        for lane in range(volts.shape[1]):
            volts[node, lane] -= taken[node, lane]
            error[lane] += wanted[node, lane] * wanted[node, lane]


@kernel
def solve_jobs(
    jobs: np.ndarray,
    program: Program,
    shape: Shape,
    by_circuit: np.ndarray,
    by_lane: np.ndarray,
    volts: np.ndarray,
    supplied: np.ndarray,
    solved: np.ndarray,
    tolerance: float,
    iterations: int,
    stragglers: int,
) -> None:
    """Refine `volts` until all but `stragglers` lanes of each block move by under `tolerance`."""
    _, blocks, nodes, lanes = volts.shape
    unknowns, kind = program.unknowns, volts.dtype
    values = np.empty(by_lane.shape[1:], kind)
    linear, matrix = np.empty((2, program.entries, lanes), kind)
    taken, reach = np.empty((2, unknowns, lanes), kind)
    points = np.empty((len(program.channels), 3, lanes), f32)
    flows, error = np.empty((nodes, lanes), kind), np.empty(lanes, kind)
    for job in jobs:
        circuit, block = divmod(job, blocks)
        state = volts[circuit, block]
        _scale(by_circuit[circuit], by_lane[block], values)
        elements.stamp_branches(program, values, linear)
        taken.fill(0)
        reach.fill(_LONGEST_STEP)
        for _ in range(iterations):
            elements.bias_channels(program, shape, values, state, points)
            elements.branch_flows(program, values, state, flows)
            elements.other_flows(program, values, points, flows)
            _copy(linear, matrix)
            elements.stamp_channels(program, values, points, matrix)
            factor(program, matrix)
            substitute(program, matrix, flows, False)
            _advance(flows, taken, reach, state, error)
            unsolved = 0
            for lane in range(lanes):
                solved[circuit, block, lane] = error[lane] < tolerance * tolerance
                unsolved += not solved[circuit, block, lane]
            if unsolved <= stragglers:
                break
        _copy(flows[unknowns:], supplied[circuit, block])


@kernel
def adjoint_jobs(
    jobs: np.ndarray,
    program: Program,
    shape: Shape,
    by_circuit: np.ndarray,
    by_lane: np.ndarray,
    volts: np.ndarray,
    gradient: np.ndarray,
    by_value: np.ndarray,
) -> None:
    """Differentiate through solved circuits.

    `gradient` comes with a loss's derivatives by unknown voltages and by source currents. It leaves
    with those by source voltages in the sources' rows, and `by_value` with those by `by_circuit`'s
    conductances and W/L.
    """
    _, blocks, nodes, lanes = volts.shape
    unknowns, kind = program.unknowns, volts.dtype
    branches, channels = program.branches, program.channels
    values = np.empty(by_lane.shape[1:], kind)
    matrix = np.empty((program.entries, lanes), kind)
    points = np.empty((len(channels), 3, lanes), f32)
    weights, pulled = np.empty((2, nodes, lanes), kind)
    for job in jobs:
        circuit, block = divmod(job, blocks)
        state, given, scale = volts[circuit, block], gradient[circuit, block], by_lane[block]
        _scale(by_circuit[circuit], scale, values)
        elements.bias_channels(program, shape, values, state, points)
        elements.stamp_branches(program, values, matrix)
        elements.stamp_channels(program, values, points, matrix)
        factor(program, matrix)

        weights.fill(0)
        _copy(given[unknowns:], weights[unknowns:])
        elements.pull_back(program, values, points, weights, pulled)
        for node in range(unknowns):
            for lane in range(lanes):
                weights[node, lane] = -given[node, lane] - pulled[node, lane]
        substitute(program, matrix, weights, True)
        elements.pull_back(program, values, points, weights, given)

        for branch in range(len(branches)):
            a, b = branches[branch, 0], branches[branch, 1]
            total = f32(0)
            for lane in range(lanes):
                drop = state[a, lane] - state[b, lane]
                total += (weights[a, lane] - weights[b, lane]) * drop * scale[branch, lane]
            by_value[circuit, block, branch] = total
        for channel in range(len(channels)):
            a, b, row = channels[channel, 0], channels[channel, 2], len(branches) + channel
            total = f32(0)
            for lane in range(lanes):
                current = points[channel, 0, lane] * scale[row, lane]
                total += (weights[a, lane] - weights[b, lane]) * current
            by_value[circuit, block, row] = total
