"""What sign-off found: checks, and the figures measured on the way."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Literal

Status = Literal["pass", "fail", "skipped", "n/a"]


@dataclass(frozen=True)
class Check:
    status: Status
    summary: str
    findings: tuple[str, ...] = ()
    """One line for each fault, naming its place."""


def judged(summary: str, findings: Iterable[str]) -> Check:
    """A check that passes if nothing was found."""
    found = tuple(findings)
    return Check("fail" if found else "pass", summary, found)


@dataclass(frozen=True)
class Verdict:
    checks: dict[str, Check]
    figures: dict[str, Any] = field(default_factory=dict)
    """Keys of report.json."""
    files: dict[str, bytes] = field(default_factory=dict)
    """Aids for finding a fault, such as the DRC markers."""

    def __or__(self, other: "Verdict") -> "Verdict":
        return Verdict(
            self.checks | other.checks, self.figures | other.figures, self.files | other.files
        )

    @property
    def passed(self) -> bool:
        """Every check that applies has run and passed."""
        return all(check.status in ("pass", "n/a") for check in self.checks.values())

    @property
    def failed(self) -> bool:
        return any(check.status == "fail" for check in self.checks.values())
