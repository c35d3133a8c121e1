"""What a design keeps of its test rows, and the simple classifiers that it is compared with."""

from typing import Annotated, Self

import numpy as np
from pydantic import Field, model_validator

from circuitc.circuit.description import Input
from circuitc.spec.settings import Settings

Position = Annotated[int, Field(ge=0)]


def column_name(pad: Input) -> str:
    """The column of test_rows.csv that holds an input's raw value."""
    return pad.feature if pad.category is None else f"{pad.feature} = {pad.category}"


class Threshold(Settings):
    """One cut on one column, with a class on each side."""

    column: Position
    cut: float
    below: Position
    above: Position

    def answers(self, values: np.ndarray) -> np.ndarray:
        return np.where(values[:, self.column] > self.cut, self.above, self.below)


class Logistic(Settings):
    """Logistic regression on raw values, with a row of weights for each class."""

    weights: tuple[tuple[float, ...], ...]
    biases: tuple[float, ...]

    def answers(self, values: np.ndarray) -> np.ndarray:
        return np.argmax(values @ np.array(self.weights).T + self.biases, axis=1)


class Holdout(Settings):
    rows: Annotated[int, Field(ge=1)]
    grouped: bool
    """Whether rows come in groups that are not independent, such as those of one subject."""
    columns: tuple[str, ...]
    """Every input that training could choose from, whether or not it has a pad."""
    threshold: Threshold
    logistic: Logistic
    """Both are fitted on the training rows."""

    @model_validator(mode="after")
    def _rivals_fit_the_columns(self) -> Self:
        widths = [len(row) for row in self.logistic.weights]
        expected = [len(self.columns)] * len(self.logistic.biases)
        if not widths or widths != expected or self.threshold.column >= len(self.columns):
            raise ValueError("`threshold` and `logistic` do not fit `columns`")
        return self

    def positions(self, inputs: tuple[Input, ...]) -> list[int]:
        """The column of each input."""
        by_name = {name: at for at, name in enumerate(self.columns)}
        return [by_name[column_name(pad)] for pad in inputs]
