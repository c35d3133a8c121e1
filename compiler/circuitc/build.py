"""A compiled design, as Python callers use it."""

import codecs
import hashlib
import json
import warnings
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from circuitc.backends.head import HEAD
from circuitc.circuit.design import Design, drive
from circuitc.data import far_from_training, read_inputs, read_labelled
from circuitc.errors import InputError
from circuitc.signoff.netlist import NETLIST, read_netlist
from circuitc.sim import simulator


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

    @cached_property
    def report(self) -> dict[str, Any]:
        """The content of report.json."""
        return _read_report(self.folder)

    @property
    def passed(self) -> bool:
        """Whether every check that applies ran and passed, on the files as they are now.

        If a file has changed since the compile, this signs the folder off again.
        """
        if _read_report(self.folder).get("passed") is not True:
            return False
        if not _changed_files(self.folder):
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
        return self._respond(read_inputs(self.design, rows))[0]

    def predict(self, rows: Any) -> np.ndarray:
        """The class whose output leads, however narrowly."""
        return self.answers(rows).classes

    def answers(self, rows: Any) -> Answers:
        """For each row: the leading class, whether that answer counts, and the outputs."""
        design, values = self.design, read_inputs(self.design, rows)
        outputs, answers = self._respond(values)
        oscillation = design.oscillation and design.oscillation.model_copy(update={"margin": 0.0})
        no_margin = design.model_copy(update={"margin": 0.0, "oscillation": oscillation})
        leading = simulator(design).decide(no_margin, outputs)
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
        return float(np.mean(self._respond(known.values)[1] == known.labels))

    def _respond(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The outputs for each row, and its class or -1."""
        self._require_one_circuit()
        with suppress(InputError):
            if changed := _changed_files(self.folder):
                note = f"{self.folder}: {', '.join(changed)} changed after sign-off"
                warnings.warn(f"{note}; run `circuitc check`", stacklevel=3)
        design, inputs = self.design, drive(self.design.inputs, values)
        if design.oscillation:
            from circuitc.sim.onn import PhaseBench

            reading = PhaseBench(design).measure(inputs)
            return reading.phases, reading.answers
        outputs = simulator(design).respond(design, inputs)
        return outputs, simulator(design).decide(design, outputs)

    def _require_one_circuit(self) -> None:
        """Answers come from circuit.json, so the other files must hold the same circuit."""
        findings: list[str] = []
        if (netlist := self.folder / NETLIST).exists():
            findings += read_netlist(_text(netlist), self.design)[1].findings[:3]
        oscillation, head = self.design.oscillation, self.folder / HEAD
        if oscillation and oscillation.head and head.exists():
            from circuitc.signoff.folder import check_head

            findings += check_head(_text(head), self.design).findings
        if findings:
            cause = f"{self.folder}: its files disagree about the circuit, so it gives no answer"
            raise InputError("\n  ".join([f"{cause}; undo the edit or compile again", *findings]))


def _read_report(folder: Path) -> dict[str, Any]:
    with suppress(OSError, ValueError, RecursionError):
        report = json.loads((folder / "report.json").read_bytes())
        if isinstance(report, dict) and isinstance(report.get("files"), dict):
            return report
    raise InputError(f"{folder}: has no readable report.json; compile it again")


def _changed_files(folder: Path) -> list[str]:
    """Those that are not as they were signed off, but for line endings and a byte order mark."""
    report = _read_report(folder)
    paths = {name: folder / Path(name).name for name in report["files"]}
    changed = [
        name
        for name, path in paths.items()
        if not (path.is_file() and _has_digest(path.read_bytes(), report["files"][name]))
    ]
    # Since format 2, a report holds the digest of its other keys.
    if report.get("format") != 1:
        digest = report.pop("digest", "")
        if not _has_digest(json.dumps(report, sort_keys=True).encode(), digest):
            changed.append("report.json")
    return changed


def _has_digest(content: bytes, digest: str) -> bool:
    plain = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    return any(hashlib.sha256(spelling).hexdigest() == digest for spelling in (content, plain))


def _text(path: Path) -> str:
    return path.read_text(encoding="utf-8-sig", errors="replace")
