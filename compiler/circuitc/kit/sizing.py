"""The sizings that a cell allows. A sizing lists its values in the order of its `ranges`."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from circuitc.kit.cells import Cell

Pair = tuple[int, int]


@dataclass(frozen=True)
class SizingSpace:
    slots: tuple[tuple[str, str], ...]
    """The part and the name of each value."""
    least: np.ndarray
    most: np.ndarray
    larger: tuple[Pair, ...]
    """Positions of two resistors, of which the first must be the larger."""
    aspects: tuple[Pair, ...]
    """Positions of each transistor's width and length."""

    @classmethod
    def of(cls, cell: Cell) -> Self:
        slots = tuple(cell.ranges)
        least, most = np.array(list(cell.ranges.values())).T
        at = slots.index
        larger = [(at((a, "ohms")), at((b, "ohms"))) for a, b in cell.larger]
        aspects = [(at((part, "width")), i) for i, (part, x) in enumerate(slots) if x == "length"]
        return cls(slots, least, most, tuple(larger), tuple(aspects))

    def sobol(self, count: int, seed: int = 0) -> np.ndarray:
        """Allowed sizings, spread evenly over the logarithm of each range."""
        from scipy.stats import qmc

        # Ranges start in the order of their inequalities, so a corner of the box always obeys them.
        for power in range(count.bit_length(), count.bit_length() + 12):
            shares = qmc.Sobol(len(self.slots), seed=seed).random_base2(power)
            sizings = self.least * (self.most / self.least) ** shares
            for large, small in self.larger:
                sizings = sizings[sizings[:, large] > sizings[:, small]]
            if len(sizings) >= count:
                return sizings[:count]
        raise ValueError("its inequalities leave almost no sizing; widen its ranges")
