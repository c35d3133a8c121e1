"""A task's rows, split and ready to train on."""

import hashlib
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from circuitc.circuit.description import Description, Input
from circuitc.data.messages import abridged
from circuitc.spec.data import TableFormat

_RARE = 10
"""A class with fewer training rows than this is worth a warning."""


@dataclass(frozen=True)
class Rows:
    values: np.ndarray
    """One column for each input, before gain and offset; missing values are filled."""
    labels: np.ndarray
    """Positions in the dataset's classes."""
    groups: np.ndarray | None = None
    """Rows with one number are not independent, such as those of one subject."""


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
    white: float | None = None
    notes: tuple[str, ...] = ()
    """What was read, and what became of odd columns and missing values."""
    columns: dict[str, tuple[str, ...]] = field(default_factory=dict)
    """Every column of the source in file order, with its categories if it has pads for them."""
    ranges: dict[str, tuple[float, float]] | None = None
    table_format: TableFormat | None = None

    def description(self) -> dict[str, Any]:
        """The fields of a Design that say how to read new rows."""
        return {name: getattr(self, name) for name in Description.model_fields}

    def digest(self) -> str:
        """Changes with any row, name or scale, and with the keys that say how to read new rows."""
        digest = hashlib.sha256(repr((self.description(), self.inputs)).encode())
        for rows in (self.train, self.validation, self.test):
            groups = () if rows.groups is None else (rows.groups,)
            for array in (rows.values, rows.labels, *groups):
                digest.update(repr(array.shape).encode())
                digest.update(np.ascontiguousarray(array).data)
        return digest.hexdigest()


def summary(rows: dict[str, Rows], classes: tuple[str, ...], features: str) -> list[str]:
    """The first notes of a dataset: how much was read, and which classes are rare."""
    train, validation, test = (len(rows[role].labels) for role in ("train", "validation", "test"))
    notes = [
        f"read {train + validation + test:,} rows ({train:,} train, {validation:,} validation, "
        f"{test:,} test), {features}, {len(classes)} classes"
    ]
    counts = np.bincount(rows["train"].labels, minlength=len(classes))
    if rare := [f"{n} of {name!r}" for name, n in zip(classes, counts, strict=True) if n < _RARE]:
        notes.append(f"rare classes, with few training rows: {abridged(rare)}")
    return notes
