"""What sign-off found: the checks, and the figures measured on the way."""

from dataclasses import dataclass, field, fields, is_dataclass
from functools import cached_property
from typing import Any, Literal

from pydantic import BaseModel

from circuitc.checks import Check
from circuitc.goals.base import Scores
from circuitc.protocols.base import Electrical


@dataclass(frozen=True)
class Figures:
    """What was measured. A build that fails early has few of these."""

    off_foil: list[str] = field(default_factory=list)
    area_mm2: float | None = None
    clipped: dict[str, float] | None = None
    rows: dict[str, int] | None = None
    low_yield: Literal["held back", "accepted"] | None = None
    scores: Scores | None = field(default=None, repr=False)
    electrical: Electrical | None = field(default=None, repr=False)

    def limited(self) -> dict[str, float]:
        """The figures that a task can require, by their keys under `require`, in SI units."""
        figures = {"area": self.area_mm2 and self.area_mm2 * 1e-6}
        if electrical := self.electrical:
            figures |= {"power": electrical.power_w, "settling": electrical.settling_s}
        measured = {name: figure for name, figure in figures.items() if figure is not None}
        return measured | (self.scores.limited() if self.scores else {})


@dataclass(frozen=True)
class Verdict:
    checks: dict[str, Check]
    measured: Figures = field(default_factory=Figures)
    files: dict[str, bytes] = field(default_factory=dict)
    """Aids for finding a fault, such as the DRC markers."""

    def with_checks(self, **checks: Check) -> "Verdict":
        return Verdict(self.checks | checks, self.measured, self.files)

    @cached_property
    def figures(self) -> dict[str, Any]:
        """What was measured, under the keys of report.json."""
        sections = filter(None, (self.measured, self.measured.scores, self.measured.electrical))
        return {key: value for section in sections for key, value in _as_json(section).items()}

    def as_json(self) -> dict[str, Any]:
        """What `check --json` writes, and what report.json builds on."""
        details = {
            name: {"summary": check.summary, "findings": list(check.findings)}
            for name, check in self.checks.items()
        }
        statuses = {name: check.status for name, check in self.checks.items()}
        outcome = {"passed": self.passed, "ready": self.ready}
        return outcome | {"checks": statuses, "check_details": details} | self.figures

    @property
    def passed(self) -> bool:
        """Every check that applies has run and passed."""
        return all(check.status in ("pass", "n/a") for check in self.checks.values())

    @property
    def ready(self) -> bool:
        """It has passed, and is not held back because most of its prints miss the goal."""
        return self.passed and self.measured.low_yield != "held back"

    @property
    def failed(self) -> bool:
        return any(check.status == "fail" for check in self.checks.values())


def _as_json(value: Any) -> Any:
    """A field is left out if it has `repr=False`, or if both it and its default are None."""
    if isinstance(value, list | tuple):
        return [item if isinstance(item, float) else _as_json(item) for item in value]
    if is_dataclass(value):
        return {
            key.name.removesuffix("_"): _as_json(item)
            for key in fields(value)
            if key.repr and not ((item := getattr(value, key.name)) is None and key.default is None)
        }
    return value.model_dump() if isinstance(value, BaseModel) else value
