"""The outcome of one check."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Literal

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
