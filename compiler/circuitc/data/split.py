"""Deals rows into training, validation and test rows."""

from collections.abc import Collection

import numpy as np

from circuitc.spec.task import Task
from circuitc.spec.units import counted

HELD_OUT = ("validation", "test")

_TRAINING_SHARES = 3
"""Against one share for each set that is held out: 60/20/20, or 75/25."""


def deal(
    labels: np.ndarray, given: Collection[str], task: Task, most: int | None = None
) -> dict[str, np.ndarray]:
    """A mask of rows for "train" and for each held-out set that is not `given`.

    Every class is dealt in the same proportions and keeps a training row. Label -1 goes nowhere.
    A held-out set gets at `most` so many rows.
    """
    held_out = [role for role in HELD_OUT if role not in given]
    counts = np.bincount(labels[labels >= 0])
    shares = np.rint(counts / (_TRAINING_SHARES + len(held_out))).astype(int)
    if most and shares.sum() > most:
        shares = shares * most // shares.sum()
    if counts.sum() < 2 * len(counts) or (held_out and not shares.any()):
        cause = f"{counted(counts.sum(), 'row')} in {len(counts)} classes are too few"
        raise task.error("data.label", f"{cause}; check that it names classes, or add rows")
    seed = task.seed if task.data.seed is None else task.data.seed
    shuffled = np.random.default_rng(seed).permutation(len(labels))
    roles = np.where(labels < 0, -1, len(held_out))
    for label, share in enumerate(shares):
        rows = shuffled[labels[shuffled] == label]
        for role in range(len(held_out)):
            roles[rows[role * share : (role + 1) * share]] = role
    return {name: roles == role for role, name in enumerate([*held_out, "train"])}
