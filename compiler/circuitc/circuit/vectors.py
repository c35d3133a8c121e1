"""A build's test rows: the content of vectors.csv and test_rows.csv."""

from dataclasses import dataclass

import numpy as np

VECTORS, TEST_ROWS = "vectors.csv", "test_rows.csv"


@dataclass(frozen=True)
class Vectors:
    """Volts, or for an ONN phases. Columns follow the design's inputs and outputs."""

    inputs: np.ndarray
    outputs: np.ndarray
    labels: np.ndarray
    """Positions in the design's classes."""
    values: np.ndarray | None = None
    """Raw values, in the columns of the design's `holdout`. Format 1 did not store them."""
    groups: np.ndarray | None = None
    """Rows with one number are not independent."""

    def sample(self, most: int) -> "Vectors":
        kept = evenly(len(self.labels), most)
        values, groups = (None if x is None else x[kept] for x in (self.values, self.groups))
        return Vectors(self.inputs[kept], self.outputs[kept], self.labels[kept], values, groups)


def evenly(count: int, most: int) -> np.ndarray:
    """At most so many row numbers, evenly spaced and in order."""
    return np.linspace(0, count, min(count, most), endpoint=False).astype(np.intp)
