"""How long a pNN takes to settle after its inputs jump, from a transient with gate capacitance."""

import numpy as np

from circuitc.circuit.design import Design
from circuitc.circuit.parts import Transistor
from circuitc.sim.bench import Bench
from circuitc.sim.dc import LANES, Effort, Equations
from circuitc.sim.pnn import AGREEMENT

_FIRST_STEP = 1e-7
_GROWTH = 1.04
"""Steps grow with the time so far, which keeps backward Euler within a few per cent."""
_LONGEST = 100.0


def settling_time(design: Design, drive: np.ndarray) -> float:
    """The longest that outputs take to stay within half the margin of their final volts.

    It covers 64 jumps, each from one of an even sample of the rows to the next.
    """
    pairs, farads = _capacitors(design)
    bench = Bench(design.circuit, design.kit, design.conditions, pairs)
    program, nominal = bench.plan.program, bench.as_drawn
    ends = np.array([bench.plan.rows(pair) for pair in pairs], np.intp).reshape(-1, 2).T
    by_lane = np.ones((1, bench.values(nominal).shape[1], LANES))
    conductances = by_lane[0, len(program.branches) - len(pairs) : len(program.branches)]
    currents = by_lane[0, by_lane.shape[1] - len(pairs) :]
    equations = Equations(bench.plan, bench.shape, bench.values(nominal), by_lane)

    rows = drive[np.linspace(0, len(drive), LANES, endpoint=False).astype(int)]
    rows = rows[np.random.default_rng(0).permutation(LANES)]
    sources = bench.sources(rows[None], nominal.supply)
    conductances[:] = currents[:] = 0
    final = equations.solve(sources).volts
    volts = np.roll(final, 1, axis=3)
    band = max(design.margin / 2, AGREEMENT)
    time = settled = 0.0
    step = _FIRST_STEP
    while time < _LONGEST:
        conductances[:] = farads[:, None] / step
        currents[:] = conductances * (volts[0, 0, ends[1]] - volts[0, 0, ends[0]])
        volts = equations.solve(sources, volts[:, :, : program.unknowns], Effort(1e-4)).volts
        time, step = time + step, step * _GROWTH
        error = np.abs(volts - final)[0, 0]
        if error[bench.outputs].max() > band:
            settled = time + step
        elif error.max() < AGREEMENT:
            break
    return settled


def _capacitors(design: Design) -> tuple[tuple[tuple[str, str], ...], np.ndarray]:
    """Each gate's capacitance to its source, and the meter's on each output."""
    per_area = design.kit.transistor.gate_capacitance if design.kit.transistor else 0.0
    transistors, outputs = design.circuit.all(Transistor), design.circuit.port_names("output")
    pairs = [part.nets[1:] for part in transistors] + [
        (port, design.kit.ground) for port in outputs
    ]
    farads = [per_area * part.width * part.length for part in transistors]
    return tuple(pairs), np.array(farads + [design.conditions.meter_capacitance] * len(outputs))
