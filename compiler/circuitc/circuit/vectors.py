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
