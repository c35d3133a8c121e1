"""Runs a few rows in ngspice, and looks closer at those where it differs."""

from dataclasses import replace

import numpy as np

from circuitc.backends.onn_bench import NgspiceBench, sampled_rows
from circuitc.circuit.graph import Circuit
from circuitc.circuit.vectors import Vectors
from circuitc.signoff.onn.agreement import agreement, in_doubt, is_locked
from circuitc.signoff.verdict import Check, Verdict
from circuitc.sim import ngspice
from circuitc.sim.onn import Bench, decide
from circuitc.sim.onn.bench import Reading


def confirmed(
    bench: Bench, vectors: Vectors, reading: Reading, circuit: Circuit | None, name: str
) -> Verdict:
    """The circuit is the netlist's, or the layout's with its wires."""
    if circuit is None or not ngspice.available():
        cause = ngspice.MISSING if circuit else "needs a layout that passes LVS"
        return Verdict({name: Check("skipped", cause)}, {"accuracy": {name: None}})
    design, rows = bench.design, sampled_rows(bench.design, vectors)
    if name == "after_layout":
        # The wires make ngspice five times slower, so it gets the row that locks soonest.
        rows = rows[[reading.periods_to_lock[rows].max(axis=1).argmin()]]
    ours, locked = reading.phases[rows], is_locked(bench, reading)[rows]
    spice, drive, start = NgspiceBench(bench, circuit), vectors.inputs[rows], bench.power_up(rows)
    theirs, remarks = spice.phases(drive, start, wanted=np.ones_like(locked)), []
    right = decide(design, theirs) == vectors.labels[rows]

    def again(doubtful: np.ndarray, finer: int, how: str) -> np.ndarray:
        phases = spice.phases(drive, start, doubtful, finer)
        ran = doubtful | np.isfinite(phases)
        theirs[ran] = phases[ran]
        remarks.append(f"{doubtful.any(axis=1).sum()} run again {how}")
        return ran

    # At its usual step ngspice detunes a ring slightly, which shows in one that is weakly held.
    if (doubtful := in_doubt(design, ours, theirs, locked)).any():
        again(doubtful, 2, "at half the step")
    # Power-up is chaotic, so two solvers may reach different ones of a circuit's locked states.
    if (doubtful := in_doubt(design, ours, theirs, locked)).any():
        later, holds = ours.copy(), locked.copy()
        for at in np.flatnonzero(doubtful.any(axis=1)):
            start[at] = bench.final_volts(drive[at], start[at])
            # A phase may still be creeping, or may only have paused.
            onward = bench.measure_from(drive[at], start[at])
            later[at], holds[at] = onward.phases[0], is_locked(bench, onward)[0]
        ran = again(doubtful, 4, "from the locked state")
        ours[ran], locked[ran] = later[ran], holds[ran]

    who = "ngspice" if name == "ngspice" else "ngspice with the layout's wires"
    check = agreement(bench, ours, theirs, locked, rows, who)
    return Verdict(
        {name: replace(check, summary="; ".join([check.summary, *remarks]))},
        {"accuracy": {name: float(right.mean())}, "rows": {name: len(rows)}},
    )
