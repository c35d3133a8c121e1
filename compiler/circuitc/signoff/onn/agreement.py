"""Whether ngspice, and the written vectors, give the phases of the built-in solver."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from circuitc.backends.onn_bench import ngspice_phases, sampled_rows
from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit
from circuitc.circuit.oscillation import WINDOW
from circuitc.circuit.vectors import Vectors
from circuitc.signoff.tables import VECTORS
from circuitc.signoff.verdict import Check, Verdict, judged
from circuitc.sim import ngspice
from circuitc.sim.onn import Bench, decide
from circuitc.sim.onn.bench import Reading
from circuitc.sim.onn.readout import wrapped

AGREEMENT = np.radians(5)


def confirmed(
    bench: Bench, vectors: Vectors, reading: Reading, circuit: Circuit | None, name: str
) -> Verdict:
    """Runs a few rows in ngspice: the netlist, or the layout's circuit with its wires."""
    if circuit is None or not ngspice.available():
        cause = ngspice.MISSING if circuit else "needs a layout that passes LVS"
        return Verdict({name: Check("skipped", cause)}, {"accuracy": {name: None}})
    rows = sampled_rows(bench.design, vectors)
    if name == "after_layout":
        # The wires make ngspice five times slower, so it gets the row that locks soonest.
        rows = rows[[reading.periods_to_lock[rows].max(axis=1).argmin()]]
    ours, locked = reading.phases[rows], is_locked(bench, reading)[rows]
    drive, start = vectors.inputs[rows], bench.power_up(rows)
    phases = ngspice_phases(bench, circuit, drive, start, wanted=np.ones_like(locked))
    right = decide(bench.design, phases) == vectors.labels[rows]
    figures = {"accuracy": {name: float(right.mean())}, "rows": {name: len(rows)}}

    def in_doubt() -> np.ndarray:
        differ = _answers_differ(bench.design, ours, phases, locked)
        return (_errors(ours, phases, locked) > AGREEMENT) | differ[:, None]

    # Power-up is chaotic, so two solvers may reach different ones of a circuit's locked states.
    # And at its usual step ngspice detunes a ring slightly, which shows in one that is weakly held.
    repeated = np.flatnonzero(in_doubt().any(axis=1))
    later = ours.copy()
    for at in repeated:
        start[at] = bench.final_volts(drive[at], start[at])
        later[at] = bench.phases_from(drive[at], start[at])  # a phase may still be creeping
    for finer in (2, 4):
        if (doubtful := in_doubt()).any():
            again = ngspice_phases(bench, circuit, drive, start, doubtful, finer)
            ran = doubtful | np.isfinite(again)
            ours[ran], phases[ran] = later[ran], again[ran]
    who = "ngspice" if name == "ngspice" else "ngspice with the layout's wires"
    check = agreement(bench, ours, phases, locked, rows, who)
    if len(repeated):
        remark = f"{len(repeated)} run again from the locked state"
        check = replace(check, summary=f"{check.summary}; {remark}")
    return Verdict({name: check}, figures)


def agreement(
    bench: Bench,
    ours: np.ndarray,
    theirs: np.ndarray,
    locked: np.ndarray,
    rows: np.ndarray,
    who: str,
) -> Check:
    error = _errors(ours, theirs, locked)

    def findings() -> Iterator[str]:
        if not locked.any():
            yield "no output has locked by the readout; raise `network.time`"
        for row, output in np.argwhere(~(error <= AGREEMENT)):
            both = np.degrees([theirs[row, output], ours[row, output]])
            yield (
                f"{VECTORS}:{rows[row] + 2}: {bench.meters[output + 1]} is at {both[0]:.1f}° "
                f"in {who} and at {both[1]:.1f}° in the built-in solver"
            )
        differ = _answers_differ(bench.design, ours, theirs, locked)
        yield from (f"{VECTORS}:{row + 2}: {who} gives another answer" for row in rows[differ])

    worst, counted = np.degrees(error.max()), f"{locked.sum():,} of {locked.size:,} phases locked"
    return judged(f"{len(rows):,} rows, {counted}, within {worst:.1f}°", findings())


def _errors(ours: np.ndarray, theirs: np.ndarray, locked: np.ndarray) -> np.ndarray:
    """A phase that still drifts has no one value, so only those that have locked are compared."""
    return np.where(locked | np.isnan(theirs), abs(wrapped(ours - theirs)), 0)


def _answers_differ(
    design: Design, ours: np.ndarray, theirs: np.ndarray, locked: np.ndarray
) -> np.ndarray:
    answers = np.array([decide(design, phases) for phases in (ours, theirs)])
    return (answers[0] != answers[1]) & (answers >= 0).all(axis=0) & locked.all(axis=1)


def is_locked(bench: Bench, reading: Reading) -> np.ndarray:
    """Through the readout and the last eighth of the run, so that a slow drift shows."""
    periods = bench.oscillation.periods
    return reading.periods_to_lock <= periods - max(WINDOW, periods // 8)
