"""What power, area and settling time cost in loss. A limit raises its price until it is met."""

import numpy as np

from circuitc.frontend.pnn.problem import Problem

_HEADROOM = 0.92
"""Test rows draw a little more or less than training rows."""
_URGENCY = 0.3
_ADAPTATION = 0.06
_DEAREST = 1.0


class Prices:
    """An augmented Lagrangian on the logarithms of the costs, with multipliers for each network."""

    def __init__(self, problem: Problem, count: int) -> None:
        recipe = problem.recipe
        self.base = np.array([recipe.power_price, recipe.area_price, recipe.settling_price])
        self.limits = problem.limits
        self._multipliers = np.tile(self.base, (count, 1))
        self._corrections = np.full((count, 3), np.nan)

    @property
    def has_limits(self) -> bool:
        return bool(np.isfinite(self.limits).any())

    def calibrate(self, estimates: np.ndarray, measured: np.ndarray) -> None:
        """Learn how far each network's smooth estimates are from its real costs."""
        self._corrections = np.log(np.maximum(measured, 1e-30) / estimates)

    def excess(self, estimates: np.ndarray) -> np.ndarray:
        """In logarithms; negative within a limit, or where there is none."""
        excess = np.log(estimates / (_HEADROOM * self.limits)) + self._corrections
        return np.nan_to_num(excess, nan=-1).clip(-1, 1)

    def adapt(self, estimates: np.ndarray) -> np.ndarray:
        """The prices for the next step."""
        if not self.has_limits:
            return self._multipliers
        excess = self.excess(estimates)
        self._multipliers = (self._multipliers * np.exp(_ADAPTATION * excess)).clip(
            self.base, _DEAREST
        )
        return self._multipliers + _URGENCY * excess.clip(min=0)

    def penalty(self, estimates: np.ndarray) -> np.ndarray:
        """What the costs add to each network's loss when networks are compared."""
        return np.log(estimates) @ self.base + _URGENCY * self.excess(estimates).clip(min=0).sum(
            axis=1
        )

    def keep(self, networks: np.ndarray) -> None:
        self._multipliers, self._corrections = (
            self._multipliers[networks],
            self._corrections[networks],
        )
