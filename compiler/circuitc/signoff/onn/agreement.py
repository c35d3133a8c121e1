"""Judges whether ngspice, and the written vectors, give the phases of the built-in solver."""

from collections.abc import Iterator

import numpy as np

from circuitc.circuit.design import Design
from circuitc.signoff.tables import VECTORS
from circuitc.signoff.verdict import Check, judged
from circuitc.sim.onn.readout import leads, wrapped
from circuitc.spec.units import counted

AGREEMENT = np.radians(5)


def agreement(
    design: Design,
    rows: np.ndarray,
    ours: np.ndarray,
    answers: np.ndarray,
    theirs: np.ndarray,
    who: str,
) -> Check:
    """Holds their phases [row, output] to what we claim for these rows of the vectors.

    We make no claim where our phase is NaN or our answer is -1.
    """
    assert design.oscillation
    claimed, decided, solved = ~np.isnan(ours), answers >= 0, np.isfinite(theirs).all(axis=1)
    error = np.where(claimed & solved[:, None], abs(wrapped(ours - theirs)), 0)
    # A lead near the margin may count in one solver alone, but the same class must lead in both.
    differ = decided & solved & (leads(design.oscillation, theirs)[0] != answers)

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
                f"{VECTORS}:{rows[row] + 2}: {design.outputs[output].port} is at {both[0]:.1f}° "
                f"in {who} and at {both[1]:.1f}° in the built-in solver"
            )
        yield from (f"{VECTORS}:{row + 2}: {who} gives another answer" for row in rows[differ])

    phases = f"{claimed.sum():,} of {claimed.size:,} phases"
    compared = f"{counted(int(decided.sum()), 'answer')} and {phases} compared"
    worst = np.degrees(error.max())
    return judged(f"{counted(len(rows), 'row')}: {compared}, within {worst:.1f}°", findings())
