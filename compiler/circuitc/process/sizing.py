"""The sizings that a cell allows. A sizing lists every stage's ohms, width and length in turn."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from circuitc.process.cells import Cell

Pair = tuple[int, int]


@dataclass(frozen=True)
class SizingSpace:
    slots: tuple[tuple[int, str], ...]
    """The stage and the name of each value."""
    least: np.ndarray
    most: np.ndarray
    larger: tuple[Pair, ...]
    """Positions of two resistors, of which the first must be the larger."""
    aspects: tuple[Pair, ...]
    """Positions of each transistor's width and length."""

    @classmethod
    def of(cls, cell: Cell) -> Self:
        stages = list(enumerate(cell.stages))
        ranges = {(i, slot): ends for i, stage in stages for slot, ends in stage.ranges.items()}
        slots = tuple(ranges)
        least, most = np.array(list(ranges.values())).T
        at = slots.index
        larger = [(at((i, a)), at((i, b))) for i, stage in stages for a, b in stage.larger]
        aspects = [(at((i, "width")), at((i, "length"))) for i, _ in stages]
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
