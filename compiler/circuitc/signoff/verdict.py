"""What sign-off found: checks, and the figures measured on the way."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["pass", "fail", "skipped", "n/a"]
MAX_FINDINGS = 200


@dataclass(frozen=True)
class Check:
    status: Status
    summary: str
    findings: tuple[str, ...] = ()
    """One line for each fault, naming its place."""


def judged(summary: str, findings: Iterable[str]) -> Check:
    """A check that passes if nothing was found."""
    found = tuple(findings)
    if len(found) > MAX_FINDINGS:
        found = (*found[:MAX_FINDINGS], f"and {len(found) - MAX_FINDINGS:,} more")
    return Check("fail" if found else "pass", summary, found)


@dataclass(frozen=True)
class Verdict:
    checks: dict[str, Check]
    figures: dict[str, Any] = field(default_factory=dict)
    """Keys of report.json."""
    files: dict[str, bytes] = field(default_factory=dict)
    """Aids for finding a fault, such as the DRC markers."""

    def __or__(self, other: "Verdict") -> "Verdict":
        """Both together. Figures that are sections, such as `accuracy`, are merged too."""
        figures = self.figures | other.figures
        for key in self.figures.keys() & other.figures.keys():
            if isinstance(figures[key], dict):
                figures[key] = self.figures[key] | other.figures[key]
        return Verdict(self.checks | other.checks, figures, self.files | other.files)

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
        return self.passed and self.figures.get("low_yield") != "held back"

    @property
    def failed(self) -> bool:
        return any(check.status == "fail" for check in self.checks.values())
