"""Splits the scatter of measured parts into that within a sheet and that between sheets."""

from typing import NamedTuple

import numpy as np
import pandas as pd

LEAST_PARTS = 8
LEAST_SHEETS = 4
"""Fewer parts to spare, or fewer sheets, say less about a spread than the kit's own figure."""


class Spread(NamedTuple):
    """Standard deviations, or None where there are too few measurements to tell."""

    within: float | None
    between: float | None


def spread(deviations: np.ndarray, sheets: np.ndarray, fitted: int = 0) -> Spread:
    """Pooled over the sheets, after `fitted` slopes were taken from the deviations."""
    groups = pd.Series(deviations).groupby(sheets)
    spare = len(deviations) - groups.ngroups - fitted
    if spare < LEAST_PARTS:
        return Spread(None, None)
    within = float(((deviations - groups.transform("mean")) ** 2).sum() / spare)
    if groups.ngroups < LEAST_SHEETS:
        return Spread(within**0.5, None)
    # This keeps a share of the scatter within a sheet. Taking that out can leave a rash zero.
    return Spread(within**0.5, float(groups.mean().std()))
