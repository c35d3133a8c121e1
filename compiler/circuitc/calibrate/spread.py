"""Splits the scatter of measured parts into that within a sheet and that between sheets."""

from typing import NamedTuple

import numpy as np
import pandas as pd

LEAST_PARTS = 8
LEAST_SHEETS = 4
"""With fewer degrees of freedom, or fewer sheets, the kit's own figure is the better estimate."""


class Spread(NamedTuple):
    """Standard deviations, or None where there are too few measurements to tell."""

    within: float | None
    between: float | None


def spread(deviations: np.ndarray, sheets: np.ndarray, fitted: int = 0) -> Spread:
    """Pooled over the sheets, after `fitted` slopes were taken from the deviations."""
    groups = pd.Series(deviations).groupby(sheets)
    freedom = len(deviations) - groups.ngroups - fitted
    if freedom < LEAST_PARTS:
        return Spread(None, None)
    within = float(((deviations - groups.transform("mean")) ** 2).sum() / freedom)
    if groups.ngroups < LEAST_SHEETS:
        return Spread(within**0.5, None)
    # This includes some within-sheet variance; subtracting it would often give zero.
    return Spread(within**0.5, float(groups.mean().std()))
