"""Time as a list of implicit stages. An operating point is a list of one.

Each stage solves  currents(v) + rate · C · (v − history) = 0,  where the history is a blend of the
volts after the two stages before it.
"""

from typing import NamedTuple

import numpy as np

_GAMMA = 1 - 0.5**0.5


class Schedule(NamedTuple):
    stages: np.ndarray
    """The rate, and the history's share of the stage before the last."""
    rows: np.ndarray
    """The row of the inputs that holds in a stage, and the row of the readings that it writes."""


OPERATING_POINT = Schedule(np.zeros((1, 2)), np.zeros((1, 2), np.intp))


def transient(steps: np.ndarray, samples: np.ndarray, readings: np.ndarray) -> Schedule:
    """Steps of so many seconds. Each holds a sample of the inputs, and ends with a reading.

    The method is the L-stable SDIRK of second order, which needs no restart where an input jumps.
    """
    rates = np.repeat(1 / (_GAMMA * np.asarray(steps, float)), 2)
    older = np.tile([0, 1 - (1 - _GAMMA) / _GAMMA], len(steps))
    rows = np.column_stack([samples, readings]).repeat(2, axis=0)
    return Schedule(np.column_stack([rates, older]), rows.astype(np.intp))
