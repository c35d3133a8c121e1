"""Runs a few rows in ngspice, each once and from power-up."""

from dataclasses import replace

import numpy as np

from circuitc.backends.onn_bench import ngspice_phases, sampled_rows
from circuitc.circuit.graph import Circuit
from circuitc.circuit.vectors import Vectors
from circuitc.signoff.onn.agreement import agreement
from circuitc.signoff.verdict import Check, Verdict
from circuitc.sim import ngspice
from circuitc.sim.onn import PhaseBench, PhaseReading, decide
from circuitc.sim.onn.bench import POWER_UPS


def confirmed(
    bench: PhaseBench, vectors: Vectors, reading: PhaseReading, circuit: Circuit | None, name: str
) -> Verdict:
    """The circuit is the netlist's, or the layout's with its wires."""
    if circuit is None or not ngspice.available():
        cause = ngspice.MISSING if circuit else "needs a layout that passes LVS"
        return Verdict({name: Check("skipped", cause)}, {"accuracy": {name: None}})
    design = bench.design
    rows, power_ups = _runs(reading, sampled_rows(design, vectors), name == "after_layout")
    theirs = ngspice_phases(bench, circuit, vectors.inputs[rows], bench.power_ups[power_ups])

    ours = np.where(reading.steady[rows], reading.runs[rows, power_ups], np.nan)
    who = "ngspice" if name == "ngspice" else "ngspice with the layout's wires"
    check = agreement(design, rows, ours, reading.answers[rows], theirs, who)
    if several := reading.has_several_states.sum():
        remark = f"several locked states on {several:,} of {len(reading.runs):,} test rows"
        check = replace(check, summary=f"{check.summary}; {remark}")
    right = (decide(design, theirs) == vectors.labels[rows]) & ~reading.depends_on_power_up[rows]
    return Verdict(
        {name: check}, {"accuracy": {name: float(right.mean())}, "rows": {name: len(rows)}}
    )


def _runs(reading: PhaseReading, rows: np.ndarray, is_wired: bool) -> tuple[np.ndarray, np.ndarray]:
    """The row and the power-up of each run. The rows take the power-ups in turn."""
    comparable = reading.steady.sum(axis=1) > 0
    if comparable.any() and not comparable[rows].any():
        rows = np.append(rows, comparable.argmax())
    power_ups = np.arange(len(rows)) % POWER_UPS
    if not is_wired:
        return rows, power_ups
    # Wires make ngspice five times slower, so one row runs: the last to lock is the weakest held.
    locking = np.where(reading.steady[rows], reading.periods_to_lock[rows].max(axis=1), 0)
    hardest = [locking.max(axis=1).argmax()]
    return rows[hardest], power_ups[hardest]
