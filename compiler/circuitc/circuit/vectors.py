"""Test rows as the pads see them: the content of vectors.csv."""

from dataclasses import dataclass

import numpy as np


@dataclass(frozen=True)
class Vectors:
    """Volts, or for an ONN phases. Columns follow the design's inputs and outputs."""

    inputs: np.ndarray
    outputs: np.ndarray
    labels: np.ndarray
    """Positions in the design's classes."""

    def sample(self, most: int) -> "Vectors":
        kept = evenly(len(self.labels), most)
        return Vectors(self.inputs[kept], self.outputs[kept], self.labels[kept])


def evenly(count: int, most: int) -> np.ndarray:
    """At most so many row numbers, evenly spaced and in order."""
    return np.linspace(0, count, min(count, most), endpoint=False).astype(np.intp)
