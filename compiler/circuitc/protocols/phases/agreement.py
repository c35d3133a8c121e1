"""Runs a few rows in ngspice, and judges whether other phases are those of the built-in solver."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from circuitc.checks import Check, judged
from circuitc.circuit.graph import Circuit
from circuitc.circuit.vectors import VECTORS, Vectors
from circuitc.goals.base import Goal, Trial
from circuitc.protocols.phases.bench import POWER_UPS, PhaseBench, PhaseReading
from circuitc.protocols.phases.deck import ngspice_phases, sampled_rows
from circuitc.protocols.phases.readout import wrapped
from circuitc.spec.units import counted

AGREEMENT = np.radians(5)


@dataclass(frozen=True)
class SpiceRuns:
    """What ngspice gave for a few rows, beside the built-in solver's claims for the same runs."""

    trial: Trial
    phases: np.ndarray
    our_phases: np.ndarray
    our_answers: np.ndarray


def run_in_ngspice(
    bench: PhaseBench, vectors: Vectors, reading: PhaseReading, circuit: Circuit, is_wired: bool
) -> SpiceRuns:
    """Each run happens once, from power-up. The circuit is the netlist's, or has its wires too."""
    rows, power_ups = runs_for(reading, sampled_rows(bench, vectors), is_wired)
    theirs = ngspice_phases(bench, circuit, vectors.inputs[rows], bench.power_ups[power_ups])
    answers = np.where(reading.depends_on_power_up[rows], -1, bench.goal.decide(theirs))
    ours = np.where(reading.steady[rows], reading.runs[rows, power_ups], np.nan)
    return SpiceRuns(Trial(rows, answers), theirs, ours, reading.answers[rows])


def runs_for(
    reading: PhaseReading, rows: np.ndarray, is_wired: bool
) -> tuple[np.ndarray, np.ndarray]:
    """The row and the power-up of each run. The rows take the power-ups in turn."""
    comparable = reading.steady.sum(axis=1) > 0
    if comparable.any() and not comparable[rows].any():
        rows = np.append(rows, comparable.argmax())
    power_ups = np.arange(len(rows)) % POWER_UPS
    if not is_wired:
        return rows, power_ups
    # Wires make ngspice five times slower, so it runs only the row that is slowest to lock.
    locking = np.where(reading.steady[rows], reading.periods_to_lock[rows].max(axis=1), 0)
    hardest = [locking.max(axis=1).argmax()]
    return rows[hardest], power_ups[hardest]


def agreement(
    goal: Goal,
    rows: np.ndarray,
    ours: np.ndarray,
    answers: np.ndarray,
    theirs: np.ndarray,
    who: str,
) -> Check:
    """Holds their phases [row, output] to what we claim for these rows of the vectors.

    We make no claim where our phase is NaN or our answer is -1.
    """
    outputs = goal.design.outputs
    claimed, decided, solved = ~np.isnan(ours), answers >= 0, np.isfinite(theirs).all(axis=1)
    error = np.where(claimed & solved[:, None], abs(wrapped(ours - theirs)), 0)
    # A lead near the margin may count in one solver alone, but the same class must lead in both.
    differ = decided & solved & (goal.leading(theirs) != answers)

    def findings() -> Iterator[str]:
        if not claimed.any():
            yield (
                "no phase could be compared, as no output locks to one phase from every power-up; "
                "raise `network.time` or `network.tuning_steps`"
            )
        yield from (f"{VECTORS}:{row + 2}: {who} gives no phases" for row in rows[~solved])
        for row, output in np.argwhere(error > AGREEMENT):
            both = np.degrees([theirs[row, output], ours[row, output]])
            yield (
                f"{VECTORS}:{rows[row] + 2}: {outputs[output].port} is at {both[0]:.1f}° "
                f"in {who} and at {both[1]:.1f}° in the built-in solver"
            )
        yield from (f"{VECTORS}:{row + 2}: {who} gives another answer" for row in rows[differ])

    phases = f"{claimed.sum():,} of {claimed.size:,} phases"
    compared = f"{counted(int(decided.sum()), 'answer')} and {phases} compared"
    worst = np.degrees(error.max())
    return judged(f"{counted(len(rows), 'row')}: {compared}, within {worst:.1f}°", findings())
