"""Fits an ink's sheet and contact resistance to straight bars of several lengths."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import nnls

from circuitc.calibrate.spread import Spread, spread
from circuitc.data.messages import fault
from circuitc.process.inks import Ink
from circuitc.process.printable import resistance

_LEAST_BARS = 3
_DEFECT = 3.0
"""A bar this many times off the others' ohms per square is open or shorted."""


@dataclass(frozen=True)
class InkFit:
    ink: Ink
    bars: pd.DataFrame
    dropped: list[int]
    """Lines of the table."""
    spread: Spread
    """Of the ratio of measured to fitted ohms."""


def ohms(ink: Ink, bars: pd.DataFrame) -> np.ndarray:
    return resistance(ink, bars["width"].to_numpy(), bars["length"].to_numpy(), corners=0)


def fit_ink(bars: pd.DataFrame, start: Ink, place: str) -> InkFit:
    """A contact resistance under two standard errors is taken as zero."""
    per_square = bars["resistance"] * bars["width"] / bars["length"]
    usual = per_square.median()
    sound = bars[(per_square > usual / _DEFECT) & (per_square < usual * _DEFECT)]
    if len(sound) < _LEAST_BARS or sound["length"].nunique() < 2:
        cause = f"{len(sound)} sound bars of the ink {bars['ink'].iloc[0]!r} are too few"
        raise fault(place, cause, f"measure at least {_LEAST_BARS}, of two lengths or more")
    measured = sound["resistance"].to_numpy()
    terms = np.column_stack([ohms(_ink(start, *unit), sound) for unit in np.eye(2)])
    # Errors are ratios. Weighing by the measured value itself would favour the low readings.
    expected = usual * terms[:, 0]
    for _ in range(3):
        values, _ = nnls(terms / expected[:, None], measured / expected)
        expected = terms @ values
    deviations, relative = measured / expected - 1, terms / expected[:, None]
    scatter = spread(deviations, sound["sheet"].to_numpy(), fitted=1)
    noise = scatter.within or np.sqrt(np.sum(deviations**2) / (len(sound) - 2))
    if values[1] < 2 * noise * np.sqrt(np.linalg.inv(relative.T @ relative)[1, 1]):
        values = np.array([np.mean(measured / terms[:, 0]), 0.0])
    if values[0] <= 0:
        cause = f"the ohms of the ink {bars['ink'].iloc[0]!r} do not grow with length"
        raise fault(place, cause, "check the `length` column, and measure with four wires")
    return InkFit(_ink(start, *values), sound, list(bars.index.difference(sound.index)), scatter)


def _ink(start: Ink, sheet: float, contact: float) -> Ink:
    return start.model_copy(
        update={"sheet_resistance": float(sheet), "contact_resistance": float(contact)}
    )
