"""How long a pNN takes to settle after its inputs jump, from a transient with gate capacitance."""

import numpy as np

from circuitc.circuit.design import Design
from circuitc.sim.nodal.schedule import transient
from circuitc.sim.pnn import AGREEMENT, bench

_JUMPS = 64
_TIMES = np.geomspace(1e-7, 100, 430)
"""Each step is 5% of the time so far."""


def settling_time(design: Design, drive: np.ndarray) -> float:
    """The longest that outputs take to stay within half the margin of their final volts.

    It covers 64 jumps, each from one of an even sample of the rows to the next.
    """
    setup, rows = bench(design), np.linspace(0, len(drive), _JUMPS, endpoint=False).astype(int)
    inputs = drive[np.random.default_rng(0).permutation(rows)]
    final = setup.measure(inputs, list(setup.plan.nodes)).volts
    order = np.arange(len(_TIMES))
    schedule = transient(np.diff(_TIMES, prepend=0), 0 * order, order)
    outputs = design.circuit.port_names("output")
    volts = setup.waveforms(inputs[:, None], schedule, outputs, np.roll(final, 1, axis=0))
    error = np.abs(volts - final[:, None, setup.outputs]).max(axis=(0, 2))
    astray = np.flatnonzero(~(error <= max(design.margin / 2, AGREEMENT)))
    return float(_TIMES[min(astray[-1] + 1, len(_TIMES) - 1)]) if len(astray) else 0.0
