"""A compiled design, as Python callers use it."""

import json
import re
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from circuitc.circuit.design import Design, drive
from circuitc.data import read_inputs, read_labelled
from circuitc.errors import InputError
from circuitc.sim import simulator


@dataclass(frozen=True)
class Build:
    """A build folder. Its circuit answers like a fitted scikit-learn classifier.

    Rows are a table's path, a data frame, or an array with a column for each feature.
    """

    folder: Path
    design: Design = field(repr=False)
    reused: bool = False
    """Whether the compile found this design already trained."""

    @cached_property
    def report(self) -> dict[str, Any]:
        """The content of report.json."""
        try:
            return json.loads((self.folder / "report.json").read_bytes())
        except (OSError, ValueError):
            raise InputError(
                f"{self.folder}: has no readable report.json; compile it again"
            ) from None

    @property
    def passed(self) -> bool:
        """Whether every check that applies ran and passed when the design was compiled."""
        return self.report["passed"]

    @property
    def classes_(self) -> np.ndarray:
        """The class names; integers, if they all are."""
        names = self.design.classes
        whole = all(re.fullmatch(r"0|-?[1-9][0-9]{0,17}", name) for name in names)
        return np.array([int(name) for name in names] if whole else names)

    def outputs(self, rows: Any) -> np.ndarray:
        """The nominal circuit's output volts, or an ONN's phases, for each row."""
        return self._respond(read_inputs(self.design, rows))

    def predict(self, rows: Any) -> np.ndarray:
        """The class whose output leads, however narrowly."""
        return self.answers(self.outputs(rows))[0]

    def answers(self, outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For rows of outputs: the leading class, and whether it leads by the sensing margin."""
        design, decide = self.design, simulator(self.design).decide
        oscillation = design.oscillation and design.oscillation.model_copy(update={"margin": 0.0})
        leading = decide(
            design.model_copy(update={"margin": 0.0, "oscillation": oscillation}), outputs
        )
        if (leading < 0).any():
            raise InputError(f"row {np.argmin(leading) + 1}: the circuit settles on no answer")
        return self.classes_[leading], decide(design, outputs) >= 0

    def score(self, rows: Any, labels: Any = None) -> float:
        """Accuracy as the report counts it: an answer inside the sensing margin is wrong.

        Without `labels`, the rows must have the label column.
        """
        known = read_labelled(self.design, rows, labels)
        answers = simulator(self.design).decide(self.design, self._respond(known.values))
        return float(np.mean(answers == known.labels))

    def _respond(self, values: np.ndarray) -> np.ndarray:
        return simulator(self.design).respond(self.design, drive(self.design.inputs, values))
