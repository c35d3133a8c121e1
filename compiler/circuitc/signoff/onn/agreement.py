"""Whether ngspice, and the written vectors, give the phases of the built-in solver."""

from collections.abc import Iterator

import numpy as np

from circuitc.circuit.design import Design
from circuitc.circuit.oscillation import WINDOW
from circuitc.signoff.tables import VECTORS
from circuitc.signoff.verdict import Check, judged
from circuitc.sim.onn import Bench, decide
from circuitc.sim.onn.bench import Reading
from circuitc.sim.onn.readout import wrapped
from circuitc.spec.units import counted

AGREEMENT = np.radians(5)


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

    worst, held = np.degrees(error.max()), f"{locked.sum():,} of {locked.size:,} phases locked"
    return judged(f"{counted(len(rows), 'row')}, {held}, within {worst:.1f}°", findings())


def in_doubt(
    design: Design, ours: np.ndarray, theirs: np.ndarray, locked: np.ndarray
) -> np.ndarray:
    """The outputs that differ, and all those of a row whose answer does."""
    differ = _answers_differ(design, ours, theirs, locked)
    return (_errors(ours, theirs, locked) > AGREEMENT) | differ[:, None]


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
