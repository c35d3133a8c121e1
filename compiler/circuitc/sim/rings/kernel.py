"""The circuit's equations stepped through time, and their exact adjoint.

    dv/dt = stage(v) + matrix · [v, 1, sines]

Time counts in steps. The method is third-order Adams-Bashforth: one evaluation a step samples
the inverters' sharp edges more evenly than Runge-Kutta does for the same work. It starts with an
empty history, which puts state n at time n + 1/2.
"""

from typing import NamedTuple

import numpy as np

from circuitc.compute.jit import inlined, kernel
from circuitc.compute.lanes import Lanes, accumulate, load, single, store
from circuitc.devices import channel_current
from circuitc.devices.base import Constants

NOW, LAST, BEFORE = 23 / 12, -16 / 12, 5 / 12
GATHERED = 4
"""Steps over which the gradient of the matrix is summed in registers, before it goes to memory."""


class Stages(NamedTuple):
    """The channel that drives each node."""

    gates: np.ndarray
    law: int
    coefficients: np.ndarray
    """[3, node, lane]: volts in a step for a unit of the law's current; the law's parameters."""
    constants: Constants


class Matrix(NamedTuple):
    """In compressed rows. Values have one column, or one for each lane."""

    starts: np.ndarray
    columns: np.ndarray
    values: np.ndarray


class Sines(NamedTuple):
    """The phase of each driven port."""

    cos: np.ndarray
    sin: np.ndarray
    radians_per_step: float


@inlined
def _entry(values: np.ndarray, at: int | np.intp) -> Lanes:
    return single(values[np.uintp(at), 0]) if values.shape[1] == 1 else load(values, at)


@inlined
def _product(matrix: Matrix, row: int, vectors: np.ndarray) -> Lanes:
    """A row times a vector in each lane, as four sums that need not wait for each other."""
    starts, columns, values = matrix
    at, end = np.intp(starts[row]), np.intp(starts[row + 1])
    a = b = c = d = single(0)
    while at + 4 <= end:
        a += _entry(values, at) * load(vectors, columns[np.uintp(at)])
        b += _entry(values, at + 1) * load(vectors, columns[np.uintp(at + 1)])
        c += _entry(values, at + 2) * load(vectors, columns[np.uintp(at + 2)])
        d += _entry(values, at + 3) * load(vectors, columns[np.uintp(at + 3)])
        at += 4
    while at < end:
        a += _entry(values, at) * load(vectors, columns[np.uintp(at)])
        at += 1
    return (a + b) + (c + d)


@inlined
def _blended(rate: Lanes, pending: np.ndarray, node: int) -> Lanes:
    """This step's share of the last three rates. `pending` keeps the shares of the next two."""
    share = NOW * rate + load(pending, 2 * node)
    store(pending, 2 * node, LAST * rate + load(pending, 2 * node + 1))
    store(pending, 2 * node + 1, BEFORE * rate)
    return share


@inlined
def _stage(stages: Stages, volts: np.ndarray, node: int) -> tuple[Lanes, Lanes, Lanes]:
    """A stage's share of its node's rate, with the derivatives by its gate and by the node."""
    gates, law, coefficients, constants = stages
    first, second = load(coefficients, len(gates) + node), load(coefficients, 2 * len(gates) + node)
    control, across = load(volts, gates[node]), load(volts, node)
    current, gm, gds = channel_current(law, control, across, first, second, constants)
    strength = load(coefficients, node)
    return strength * current, strength * gm, strength * gds


@kernel
def advance(
    stages: Stages,
    matrix: Matrix,
    sines: Sines,
    steps: tuple[int, int],
    history: np.ndarray,
    pending: np.ndarray,
    probes: np.ndarray,
    trace: np.ndarray,
) -> None:
    """Take the steps of a range, and write what each leaves on the probes to `trace`.

    State n lives in `history[n % len(history)]`.
    """
    nodes, sine_cos, sine_sin = len(stages.gates), sines.cos, sines.sin
    for step in range(*steps):
        volts, following = history[step % len(history)], history[(step + 1) % len(history)]
        angle = sines.radians_per_step * (step + 0.5)
        cos, sin = single(np.cos(angle)), single(np.sin(angle))
        store(volts, nodes, 1)
        for i in range(len(sine_cos)):
            store(volts, nodes + 1 + 2 * i, sin * load(sine_cos, i) + cos * load(sine_sin, i))
            store(volts, nodes + 2 + 2 * i, cos * load(sine_cos, i) - sin * load(sine_sin, i))
        for node in range(nodes):
            rate = _stage(stages, volts, node)[0] + _product(matrix, node, volts)
            store(following, node, load(volts, node) + _blended(rate, pending, node))
        for i in range(len(probes)):
            store(trace, (step - steps[0]) * len(probes) + i, load(following, probes[i]))


class Adjoint(NamedTuple):
    """The state of backpropagation through time."""

    grad_volts: np.ndarray
    pending: np.ndarray
    grad_rates: np.ndarray
    """Of up to `GATHERED` steps."""
    grad_values: np.ndarray


@kernel
def backward(
    stages: Stages,
    matrix: Matrix,
    transposed: Matrix,
    steps: tuple[int, int],
    history: np.ndarray,
    adjoint: Adjoint,
    probes: np.ndarray,
    grad_trace: np.ndarray,
) -> None:
    """Backpropagate through `advance`, from a loss's gradient with respect to the trace."""
    grad_volts, pending, grad_rates, _ = adjoint
    gates, nodes = stages.gates, len(stages.gates)
    for step in range(steps[1] - 1, steps[0] - 1, -1):
        volts, grad_rate = history[step % len(history)], grad_rates[step % GATHERED]
        for i in range(len(probes)):
            accumulate(grad_volts, probes[i], load(grad_trace, (step - steps[0]) * len(probes) + i))
        for node in range(nodes):
            store(grad_rate, node, _blended(load(grad_volts, node), pending, node))
        for node in range(nodes):
            _, d_gate, d_node = _stage(stages, volts, node)
            own = load(grad_rate, node)
            accumulate(grad_volts, node, _product(transposed, node, grad_rate) + own * d_node)
            accumulate(grad_volts, gates[node], own * d_gate)
        if step % GATHERED == 0 or step == steps[0]:
            _gather(matrix, history, step - step % GATHERED, adjoint)


@inlined
def _gather(matrix: Matrix, history: np.ndarray, first: int, adjoint: Adjoint) -> None:
    """Add four steps' gradient with respect to the matrix to `grad_values`; clear `grad_rates`."""
    starts, columns, _ = matrix
    grad_rates, grad_values = adjoint.grad_rates, adjoint.grad_values
    nodes, length = grad_rates.shape[1], len(history)
    v0, v1 = history[first % length], history[(first + 1) % length]
    v2, v3 = history[(first + 2) % length], history[(first + 3) % length]
    for node in range(nodes):
        r0, r1 = load(grad_rates, node), load(grad_rates, nodes + node)
        r2, r3 = load(grad_rates, 2 * nodes + node), load(grad_rates, 3 * nodes + node)
        for at in range(starts[node], starts[node + 1]):
            far = columns[at]
            early = r0 * load(v0, far) + r1 * load(v1, far)
            accumulate(grad_values, at, early + (r2 * load(v2, far) + r3 * load(v3, far)))
        for step in range(GATHERED):
            store(grad_rates, step * nodes + node, 0)
