"""A compiled design, as Python callers use it."""

import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from circuitc.circuit.design import Design, drive
from circuitc.data import far_from_training, read_inputs, read_labelled
from circuitc.errors import InputError
from circuitc.goals.base import Response
from circuitc.protocols import protocol_of
from circuitc.signoff.netlist import check_protocol_files, read_netlist
from circuitc.signoff.report import Report
from circuitc.stored import NETLIST, REPORT, changed_files, read_report, read_text


class Answers(NamedTuple):
    """What the nominal circuit makes of each row."""

    classes: np.ndarray
    """The class whose output leads, however narrowly."""
    decided: np.ndarray
    """Whether it leads by the margin, after any power-up, on a row like those of training."""
    outputs: np.ndarray


@dataclass(frozen=True)
class Build:
    """A build folder. Its circuit answers like a fitted scikit-learn classifier.

    Rows are a table's path, a data frame, or an array with a column for each feature.
    """

    folder: Path
    design: Design = field(repr=False)
    reused: bool = False
    """Whether the compile found this design already trained."""
    compiled: Report | None = field(default=None, repr=False, compare=False)
    """The report of the compile that made this build. A loaded build has none."""

    @cached_property
    def report(self) -> dict[str, Any]:
        """The content of report.json."""
        return self._read_report()

    @property
    def passed(self) -> bool:
        """Whether every check that applies ran and passed, on the files as they are now.

        If a file has changed since the compile, this signs the folder off again.
        """
        if (report := self._read_report()).get("passed") is not True:
            return False
        if not changed_files(self.folder, report):
            return True
        from circuitc.signoff.folder import check

        with suppress(InputError):
            return check(self.folder).passed
        return False

    @property
    def classes_(self) -> np.ndarray:
        """The class names; booleans or integers, if they all are."""
        return self.design.class_values

    def outputs(self, rows: Any) -> np.ndarray:
        """The nominal circuit's output volts, or an ONN's phases, for each row."""
        return self._respond(read_inputs(self.design, rows)).outputs

    def predict(self, rows: Any) -> np.ndarray:
        """The class whose output leads, however narrowly."""
        return self.answers(rows).classes

    def answers(self, rows: Any) -> Answers:
        """For each row: the leading class, whether that answer counts, and the outputs."""
        design, values = self.design, read_inputs(self.design, rows)
        outputs, answers = self._respond(values)
        leading = protocol_of(design).goal.leading(outputs)
        if (leading < 0).any():
            raise InputError(f"row {np.argmin(leading) + 1}: the circuit settles on no answer")
        decided = (answers >= 0) & ~far_from_training(design, values)
        return Answers(self.classes_[leading], decided, outputs)

    def score(self, rows: Any, labels: Any = None) -> float:
        """Accuracy as the report counts it.

        An answer inside the margin, or one that depends on power-up, is wrong. Without `labels`,
        the rows must have the label column.
        """
        known = read_labelled(self.design, rows, labels)
        answers = self._respond(known.values).answers
        return float(protocol_of(self.design).goal.score(answers, known.labels))

    def _respond(self, values: np.ndarray) -> Response:
        self._require_one_circuit()
        report = read_report(self.folder / REPORT)
        if report and (changed := changed_files(self.folder, report)):
            note = f"{self.folder}: {', '.join(changed)} changed after sign-off"
            warnings.warn(f"{note}; run `circuitc check`", stacklevel=3)
        return protocol_of(self.design).respond(drive(self.design.inputs, values))

    def _require_one_circuit(self) -> None:
        """Answers come from circuit.json, so the other files must hold the same circuit."""
        findings: list[str] = []
        if (netlist := self.folder / NETLIST).exists():
            findings += read_netlist(read_text(netlist), self.design)[1].findings[:3]
        for name, check in check_protocol_files(self.folder, protocol_of(self.design)).items():
            findings += check.findings if (self.folder / f"{name}.json").exists() else ()
        if findings:
            cause = f"{self.folder}: its files disagree about the circuit, so it gives no answer"
            raise InputError("\n  ".join([f"{cause}; undo the edit or compile again", *findings]))

    def _read_report(self) -> dict[str, Any]:
        if report := read_report(self.folder / REPORT):
            return report
        raise InputError(f"{self.folder}: has no readable report.json; compile it again")
