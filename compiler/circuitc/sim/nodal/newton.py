"""Newton's method through a schedule, and its adjoint.

A job is one block of lanes of one circuit. Arrays are indexed by circuit, block, row and lane, and
an axis of length one serves all. A lane's coefficients are `scale[circuit]` times `factors[block]`.
"""

from typing import NamedTuple

import numpy as np

from circuitc.compute.jit import inlined, kernel
from circuitc.compute.lanes import (
    LANES,
    Lanes,
    accumulate,
    if_negative,
    least,
    load,
    most,
    store,
    total,
)
from circuitc.sim.nodal.plan import Branches, Channels, Sparsity
from circuitc.sim.nodal.schedule import Schedule
from circuitc.sim.nodal.sparse import factor, substitute, substitute_transposed
from circuitc.sim.nodal.stamps import (
    add_flows,
    bias_channels,
    clear,
    pull_back_channels,
    stamp_branches,
    stamp_channels,
)

_PATIENCE = 16
"""Iterations before each reach is restored: it dwindles where the Jacobian changes its sign."""


class Work(NamedTuple):
    """A thread's scratch arrays."""

    values: np.ndarray
    linear: np.ndarray
    """The Jacobian's linear part or, in the adjoint, the gradient by the values."""
    matrix: np.ndarray
    points: np.ndarray
    flows: np.ndarray
    by_node: np.ndarray
    """Six more arrays with a row for each node."""


@inlined
def _first_row(array: np.ndarray, circuit: int, block: int) -> int:
    """Of a job, counting through all axes but the lanes."""
    circuits, blocks = array.shape[0], array.shape[1]
    rows = array.size // (circuits * blocks * LANES)
    return (circuit % circuits * blocks + block % blocks) * rows


@inlined
def _set_values(
    scale: np.ndarray, factors: np.ndarray, circuit: int, block: int, values: np.ndarray
) -> None:
    own, first = circuit % len(scale), block % len(factors) * len(values)
    for row in range(len(values)):
        store(values, row, scale[own, row] * load(factors, first + row))


@inlined
def _limited(node: int, step: Lanes, longest: float, taken: np.ndarray, reach: np.ndarray) -> Lanes:
    """A node's step within its own reach, which shrinks whenever the node turns back."""
    limit = least(load(reach, node) * if_negative(step * load(taken, node), 0.7, 1.3), longest)
    step = least(most(step, 0 - limit), limit)
    store(reach, node, limit)
    store(taken, node, step)
    return step


@kernel
def solve_jobs(
    jobs: tuple[int, int],
    conductances: Branches,
    capacitances: Branches,
    channels: Channels,
    sparsity: Sparsity,
    work: Work,
    schedule: Schedule,
    scale: np.ndarray,
    factors: np.ndarray,
    start: np.ndarray,
    inputs: np.ndarray,
    probes: np.ndarray,
    effort: tuple[float, int, float],
    readings: np.ndarray,
) -> None:
    """Write the probes' volts, then the sources' power, then 1 where a stage stayed unsolved."""
    values, linear, matrix, points, flows, by_node = work
    volts, history, older = by_node[0], by_node[1], by_node[2]
    change, taken, reach = by_node[3], by_node[4], by_node[5]
    tolerance, iterations, longest = effort
    nodes, unknowns, signals = len(flows), len(sparsity.diagonal), inputs.shape[3]
    for job in range(jobs[0], jobs[1]):
        circuit, block = divmod(job, readings.shape[1])
        _set_values(scale, factors, circuit, block, values)
        first, given = _first_row(start, circuit, block), _first_row(inputs, circuit, block)
        for node in range(nodes):
            store(volts, node, load(start, first + node))
            store(older, node, 0)
        failed = unsolved = zero = load(older, 0)
        for stage in range(len(schedule.stages)):
            rate, share = schedule.stages[stage, 0], schedule.stages[stage, 1]
            for node in range(nodes):
                last = load(volts, node)
                store(history, node, last + share * (load(older, node) - last))
                store(older, node, last)
                if node >= unknowns + signals:
                    store(volts, node, load(values, len(values) - nodes + node))
                elif node >= unknowns:
                    sample = given + schedule.rows[stage, 0] * signals
                    store(volts, node, load(inputs, sample + node - unknowns))
            clear(linear[: len(matrix)])
            for kind in range(2 if rate else 1):
                branches, weight = (capacitances, rate) if kind else (conductances, 1.0)
                stamp_branches(branches, weight, values, sparsity.diagonal, linear)

            afresh = 0
            for iteration in range(iterations):
                if iteration == afresh:
                    afresh += _PATIENCE + iteration // 4  # Even spells could repeat for ever.
                    for node in range(nodes):
                        store(taken, node, 0)
                        store(reach, node, longest)
                bias_channels(channels, values, volts, points)
                clear(flows)
                add_flows(conductances, 1.0, values, volts, flows)
                if rate:
                    for node in range(nodes):
                        store(change, node, load(volts, node) - load(history, node))
                    add_flows(capacitances, rate, values, change, flows)
                for entry in range(len(matrix)):
                    store(matrix, entry, load(linear, entry))
                stamp_channels(channels.rows, values, points, flows, matrix)
                factor(sparsity, matrix, change)
                substitute(sparsity, matrix, flows)
                error = zero
                for node in range(unknowns):
                    step = load(flows, node)
                    accumulate(volts, node, 0 - _limited(node, step, longest, taken, reach))
                    error += step * step
                # In a long solve, rounding must not undo the verdict on a lane that waits.
                is_far = if_negative(error - tolerance * tolerance, 0.0, 1.0)
                unsolved = least(unsolved, is_far) if iteration > _PATIENCE else is_far
                if total(unsolved) == 0:
                    break

            failed, watts = most(failed, unsolved), zero
            for node in range(unknowns, nodes):
                watts += load(volts, node) * load(flows, node)
            row = (job * readings.shape[2] + schedule.rows[stage, 1]) * readings.shape[3]
            for probe in range(len(probes)):
                store(readings, row + probe, load(volts, probes[probe]))
            store(readings, row + len(probes), watts)
            store(readings, row + len(probes) + 1, failed)


@inlined
def _add_branch_gradient(
    branches: Branches, weight: float, volts: np.ndarray, weights: np.ndarray, gradient: np.ndarray
) -> None:
    """Add the derivative of Σ weight·flow by each branch's coefficient."""
    starts, rows = branches
    for node in range(len(volts)):
        near, pull = load(volts, node), weight * load(weights, node)
        for at in range(starts[node], starts[node + 1]):
            accumulate(gradient, rows[at, 1], pull * (near - load(volts, rows[at, 0])))


@kernel
def adjoint_jobs(
    jobs: tuple[int, int],
    conductances: Branches,
    capacitances: Branches,
    channels: Channels,
    sparsity: Sparsity,
    work: Work,
    schedule: Schedule,
    scale: np.ndarray,
    factors: np.ndarray,
    start: np.ndarray,
    states: np.ndarray,
    gradient: np.ndarray,
    scale_gradient: np.ndarray,
) -> None:
    """Carry a loss's gradient back through `states`, the readings of every node at every stage.

    `gradient` has their shape. It comes with the derivatives by the volts and the power, and
    leaves with those by the sources' volts in the sources' rows.
    """
    values, value_gradient, matrix, points, flows, by_node = work
    volts, change, weights, pulled = by_node[0], by_node[1], by_node[2], by_node[3]
    owed, owed_later = by_node[4], by_node[5]
    nodes, unknowns, rows = len(flows), len(sparsity.diagonal), channels.rows
    stages, stride = states.shape[2], states.shape[3]
    for job in range(jobs[0], jobs[1]):
        circuit, block = divmod(job, states.shape[1])
        _set_values(scale, factors, circuit, block, values)
        clear(value_gradient)
        clear(owed)
        clear(owed_later)
        first = _first_row(start, circuit, block)
        for stage in range(stages - 1, -1, -1):
            rate, share = schedule.stages[stage, 0], schedule.stages[stage, 1]
            row = (job * stages + stage) * stride
            watts_gradient = load(gradient, row + nodes)
            for node in range(nodes):
                now = load(states, row + node)
                initial = load(start, first + node)
                last = load(states, row - stride + node) if stage else initial
                older = load(states, row - 2 * stride + node) if stage > 1 else initial
                store(volts, node, now)
                store(change, node, now - last - share * (older - last))
                store(weights, node, now * (0 if node < unknowns else 1) * watts_gradient)
            bias_channels(channels, values, volts, points)
            clear(flows)
            clear(matrix)
            for kind in range(2 if rate else 1):
                branches, weight = (capacitances, rate) if kind else (conductances, 1.0)
                stamp_branches(branches, weight, values, sparsity.diagonal, matrix)
                add_flows(branches, weight, values, change if kind else volts, flows)
            stamp_channels(rows, values, points, flows, matrix)
            factor(sparsity, matrix, pulled)

            # The first pass finds the unknown nodes' weights; the second, the sources' gradient.
            for is_second in range(2):
                for node in range(nodes):
                    store(pulled, node, load(gradient, row + node) + load(owed, node))
                for kind in range(2 if rate else 1):
                    branches, weight = (capacitances, rate) if kind else (conductances, 1.0)
                    add_flows(branches, weight, values, weights, pulled)
                pull_back_channels(rows, values, points, weights, pulled)
                if not is_second:
                    for node in range(unknowns):
                        store(weights, node, 0 - load(pulled, node))
                    substitute_transposed(sparsity, matrix, weights)
            for node in range(unknowns, nodes):
                store(gradient, row + node, load(pulled, node) + watts_gradient * load(flows, node))

            for kind in range(2 if rate else 1):
                branches, weight = (capacitances, rate) if kind else (conductances, 1.0)
                drops = change if kind else volts
                _add_branch_gradient(branches, weight, drops, weights, value_gradient)
            for i in range(len(rows)):
                pull = load(weights, rows[i, 0]) - load(weights, rows[i, 2])
                accumulate(value_gradient, rows[i, 3], pull * load(points, 3 * i))
            if rate:
                clear(pulled)
                add_flows(capacitances, -rate, values, weights, pulled)
                for node in range(nodes):
                    history = load(pulled, node)
                    store(owed, node, load(owed_later, node) + (1 - share) * history)
                    store(owed_later, node, share * history)

        first = block % len(factors) * len(values)
        for slot in range(len(values)):
            by_lane = load(value_gradient, slot) * load(factors, first + slot)
            scale_gradient[circuit, block, slot] = total(by_lane)
