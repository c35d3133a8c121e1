"""The circuit's equations stepped through time, and their exact adjoint.

    dv/dt = stage(v) + matrix · [v, 1, sines]

Time counts in steps. The method is third-order Adams-Bashforth: one evaluation a step samples
the inverters' sharp edges more evenly than Runge-Kutta does for the same work. It starts with an
empty history, which puts state n at time n + 1/2.
"""

from typing import NamedTuple

import numpy as np
from numpy import float32 as f32

from circuitc.process.fastmath import kernel, vectorised
from circuitc.process.transistor import Shape, drain_current
from circuitc.sim.onn.lanes import LANES, Lanes, accumulate, load, spread, store, tanh

NOW, LAST, BEFORE = 23 / 12, -16 / 12, 5 / 12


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
def _entry(values: np.ndarray, at: int) -> Lanes:
    return spread(values[at, 0]) if values.shape[1] == 1 else load(values, at)


@kernel
def _transistors(stages: Stages, volts: np.ndarray, out: np.ndarray) -> None:
    """Each stage's rate, and its derivatives by the gate and by the drain, into `out`."""
    gates, strength, _, threshold, softness, shape = stages
    for node in range(len(gates)):
        store(out[0], node, load(volts, gates[node]) - load(threshold, node))
    rate, by_gate, by_drain = out[0].ravel(), out[1].ravel(), out[2].ravel()
    drain, scale, soft = volts.ravel(), strength.ravel(), softness.ravel()
    for i in range(len(gates) * LANES):
        current, gm, gds = drain_current(rate[i], drain[i], soft[i], shape)
        rate[i], by_gate[i], by_drain[i] = scale[i] * current, scale[i] * gm, scale[i] * gds


@kernel
def advance(
    stages: Stages,
    matrix: Matrix,
    sines: Sines,
    steps: tuple[int, int],
    history: np.ndarray,
    owed: np.ndarray,
    scratch: np.ndarray,
    probes: np.ndarray,
    trace: np.ndarray,
) -> None:
    """Take the steps of a range, and write what each leaves on the probes to `trace`.

    State n lives in `history[n % len(history)]`. `owed` holds what earlier rates add to
    each node's next two steps.
    """
    starts, columns, values = matrix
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
            coupled = spread(0)
            for at in range(starts[node], starts[node + 1]):
                coupled += _entry(values, at) * load(volts, columns[at])
            rate += coupled
            store(following, node, load(volts, node) + NOW * rate + load(owed, 2 * node))
            store(owed, 2 * node, LAST * rate + load(owed, 2 * node + 1))
            store(owed, 2 * node + 1, BEFORE * rate)
        for i in range(len(probes)):
            store(trace, (step - steps[0]) * len(probes) + i, load(following, probes[i]))


@kernel
def retreat(
    stages: Stages,
    matrix: Matrix,
    steps: tuple[int, int],
    history: np.ndarray,
    adjoints: np.ndarray,
    scratch: np.ndarray,
    probes: np.ndarray,
    by_trace: np.ndarray,
    by_values: np.ndarray,
) -> None:
    """Undo `advance` for a loss: add its gradient by the matrix's values to `by_values`.

    The gradient by state n lives in `adjoints[n % 4]`.
    """
    starts, columns, values = matrix
    gates, strength, gain = stages[:3]
    nodes = len(gates)
    for step in range(steps[1] - 1, steps[0] - 1, -1):
        volts, now = history[step % len(history)], adjoints[step % 4]
        next1, next2, next3 = (
            adjoints[(step + 1) % 4],
            adjoints[(step + 2) % 4],
            adjoints[(step + 3) % 4],
        )
        for i in range(len(probes)):
            accumulate(next1, probes[i], load(by_trace, (step - steps[0]) * len(probes) + i))
        for row in range(len(now)):
            store(now, row, load(next1, row))
        if not gain:
            _transistors(stages, volts, scratch)
        for node in range(nodes):
            by_rate = NOW * load(next1, node) + LAST * load(next2, node)
            by_rate += BEFORE * load(next3, node)
            if gain:
                level = tanh(gain * load(volts, gates[node]))
                slope = gain * _entry(strength, node) * (1 - level * level)
            else:
                slope = load(scratch, nodes + node)
                accumulate(now, node, by_rate * load(scratch, 2 * nodes + node))
            accumulate(now, gates[node], by_rate * slope)
            for at in range(starts[node], starts[node + 1]):
                accumulate(now, columns[at], by_rate * _entry(values, at))
                accumulate(by_values, at, by_rate * load(volts, columns[at]))
