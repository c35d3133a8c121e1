"""What a design keeps of its data, so that new rows are read as the training rows were."""

import re
from collections.abc import Container
from typing import Annotated, Self

import numpy as np
from pydantic import Field

from circuitc.devices import Identifier
from circuitc.spec.data import TableFormat
from circuitc.spec.settings import Settings


class Input(Settings):
    """How one pad gets its volts, or for an ONN its phase: clip(gain·value + offset, min, max)."""

    port: Identifier
    feature: str
    gain: float
    offset: float
    min: float
    max: float
    category: str | None = None
    """The value is 1 where the feature is this text, and 0 elsewhere."""
    fill: float | None = None
    """Stands in for a missing value."""
    amplitude: float | None = None
    """Of an ONN's sine current."""


class Drive(Settings):
    """What a protocol stores in a design, beyond its inputs and outputs."""

    def on_ports(self, ports: Container[str]) -> Self:
        """Without whatever drives a port that is not among these."""
        return self


class Description(Settings):
    classes: tuple[str, ...]
    features: tuple[str, ...]
    """Every feature of the data, in order, whether or not an input still uses it."""
    columns: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Every column of the source table in order, with its categories."""
    label: str | None = None
    """The name of the data's label column."""
    image_shape: tuple[int, int] | None = None
    """Rows and columns after pooling, where the features are pixels."""
    white: Annotated[float, Field(gt=0)] | None = None
    """A white pixel's value in the source."""
    ranges: dict[str, tuple[float, float]] | None = None
    """The least and the greatest training value of each feature that is a number."""
    table_format: TableFormat | None = None
    """What the task said of how to read its table."""

    @property
    def class_values(self) -> np.ndarray:
        """The classes as booleans or integers if the labels were such, else their names."""
        if set(self.classes) == {"False", "True"}:
            return np.array([name == "True" for name in self.classes])
        whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in self.classes)
        return np.array([int(name) for name in self.classes] if whole else self.classes)
