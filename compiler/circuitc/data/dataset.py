"""A task's rows, split and ready to train on."""

from dataclasses import dataclass

import numpy as np

from circuitc.circuit.design import Input


@dataclass(frozen=True)
class Rows:
    values: np.ndarray
    """One column for each input, before gain and offset; missing values are filled."""
    labels: np.ndarray
    """Positions in the dataset's classes."""


@dataclass(frozen=True)
class Dataset:
    train: Rows
    validation: Rows
    test: Rows
    inputs: tuple[Input, ...]
    """Fitted on the training rows alone."""
    classes: tuple[str, ...]
    features: tuple[str, ...]
    label: str | None = None
    image_shape: tuple[int, int] | None = None
    notes: tuple[str, ...] = ()
    """What was read, and what became of odd columns and missing values."""
