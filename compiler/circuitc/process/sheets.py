"""Random numbers for a batch of prints, each on a sheet of its own."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from circuitc.process.conditions import Conditions


@dataclass(frozen=True)
class Sheets:
    """Arrays have a row for each sheet.

    An effect of size zero still takes its numbers from `rng`, so that effects can be compared on
    the same prints.
    """

    conditions: Conditions
    count: int
    rng: np.random.Generator
    fixed_age: float | None = None

    def uniform(self, low: float, high: float, columns: int) -> np.ndarray:
        return low + (high - low) * self.rng.random((self.count, columns))

    def within(self, tolerance: float, columns: int) -> np.ndarray:
        return self.uniform(1 - tolerance, 1 + tolerance, columns)

    def normal(self, deviation: float, columns: int) -> np.ndarray:
        return deviation * self.rng.standard_normal((self.count, columns))

    @cached_property
    def age(self) -> np.ndarray:
        """In seconds: the fixed age, or else any up to the lifetime."""
        if self.fixed_age is None:
            return self.uniform(0, self.conditions.lifetime, 1)
        return self.uniform(self.fixed_age, self.fixed_age, 1)
