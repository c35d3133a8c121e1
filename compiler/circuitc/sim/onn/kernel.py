"""The circuit's equations stepped through time, and their exact adjoint.

    dv/dt = stage(v) + matrix · [v, 1, sines]

Time counts in steps. The method is third-order Adams-Bashforth: one evaluation a step samples
the inverters' sharp edges more evenly than Runge-Kutta does for the same work. It starts with an
empty history, which puts state n at time n + 1/2.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32 as f32

from circuitc.process.fastmath import stepper, vectorised
from circuitc.process.transistor import Shape, drain_current
from circuitc.sim.onn.lanes import LANES, Lanes, accumulate, load, spread, store, tanh

NOW, LAST, BEFORE = 23 / 12, -16 / 12, 5 / 12
GATHERED = 4
"""Steps over which the gradient of the matrix is summed in registers, before it goes to memory."""


class Stages(NamedTuple):
    """The inverter that drives each node."""

    gates: np.ndarray
    strength: np.ndarray
    """For transistors, a column for each lane."""
    gain: f32
    """Of a behavioural inverter; zero for transistors, which use the fields below."""
    threshold: np.ndarray
    softness: np.ndarray
    shape: Shape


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


@vectorised
def _entry(values: np.ndarray, at: int | np.intp) -> Lanes:
    return spread(values[np.uintp(at), 0]) if values.shape[1] == 1 else load(values, at)


@vectorised
def _product(matrix: Matrix, row: int, vectors: np.ndarray) -> Lanes:
    """A row times a vector in each lane, as four sums that need not wait for each other."""
    starts, columns, values = matrix
    at, end = np.intp(starts[row]), np.intp(starts[row + 1])
    a = b = c = d = spread(0)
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


@vectorised
def _blended(rate: Lanes, pending: np.ndarray, node: int) -> Lanes:
    """This step's share of the last three rates. `pending` keeps the shares of the next two."""
    share = NOW * rate + load(pending, 2 * node)
    store(pending, 2 * node, LAST * rate + load(pending, 2 * node + 1))
    store(pending, 2 * node + 1, BEFORE * rate)
    return share


@vectorised
def _transistors(stages: Stages, volts: np.ndarray, out: np.ndarray) -> None:
    """Each stage's rate, and its derivatives by the gate and by the drain, into `out`."""
    gates, strength, _, threshold, softness, shape = stages
    for node in range(len(gates)):
        store(out[0], node, load(volts, gates[node]) - load(threshold, node))
    rate, d_gate, d_drain = out[0].flat, out[1].flat, out[2].flat
    drain, scale, soft = volts.flat, strength.flat, softness.flat
    for i in range(len(gates) * LANES):
        current, gm, gds = drain_current(rate[i], drain[i], soft[i], shape)
        rate[i], d_gate[i], d_drain[i] = scale[i] * current, scale[i] * gm, scale[i] * gds


@stepper
def advance(
    stages: Stages,
    matrix: Matrix,
    sines: Sines,
    steps: tuple[int, int],
    history: np.ndarray,
    pending: np.ndarray,
    scratch: np.ndarray,
    probes: np.ndarray,
    trace: np.ndarray,
) -> None:
    """Take the steps of a range, and write what each leaves on the probes to `trace`.

    State n lives in `history[n % len(history)]`.
    """
    gates, strength, gain = stages[:3]
    nodes, sine_cos, sine_sin = len(gates), sines.cos, sines.sin
    for step in range(*steps):
        volts, following = history[step % len(history)], history[(step + 1) % len(history)]
        angle = sines.radians_per_step * (step + 0.5)
        cos, sin = spread(np.cos(angle)), spread(np.sin(angle))
        store(volts, nodes, 1)
        for i in range(len(sine_cos)):
            store(volts, nodes + 1 + 2 * i, sin * load(sine_cos, i) + cos * load(sine_sin, i))
            store(volts, nodes + 2 + 2 * i, cos * load(sine_cos, i) - sin * load(sine_sin, i))
        if not gain:
            _transistors(stages, volts, scratch)
        for node in range(nodes):
            if gain:
                rate = _entry(strength, node) * tanh(gain * load(volts, gates[node]))
            else:
                rate = load(scratch, node)
            rate += _product(matrix, node, volts)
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


@stepper
def backward(
    stages: Stages,
    matrix: Matrix,
    transposed: Matrix,
    steps: tuple[int, int],
    history: np.ndarray,
    adjoint: Adjoint,
    scratch: np.ndarray,
    probes: np.ndarray,
    grad_trace: np.ndarray,
) -> None:
    """Backpropagate through `advance`, from a loss's gradient with respect to the trace."""
    grad_volts, pending, grad_rates, _ = adjoint
    gates, strength, gain = stages[:3]
    nodes = len(gates)
    for step in range(steps[1] - 1, steps[0] - 1, -1):
        volts, grad_rate = history[step % len(history)], grad_rates[step % GATHERED]
        for i in range(len(probes)):
            accumulate(grad_volts, probes[i], load(grad_trace, (step - steps[0]) * len(probes) + i))
        for node in range(nodes):
            store(grad_rate, node, _blended(load(grad_volts, node), pending, node))
        if not gain:
            _transistors(stages, volts, scratch)
        for node in range(nodes):
            grad_node = _product(transposed, node, grad_rate)
            if gain:
                level = tanh(gain * load(volts, gates[node]))
                slope = gain * _entry(strength, node) * (1 - level * level)
            else:
                slope = load(scratch, nodes + node)
                grad_node += load(grad_rate, node) * load(scratch, 2 * nodes + node)
            accumulate(grad_volts, node, grad_node)
            accumulate(grad_volts, gates[node], load(grad_rate, node) * slope)
        if step % GATHERED == 0 or step == steps[0]:
            _gather(matrix, history, step - step % GATHERED, adjoint)


@vectorised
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
