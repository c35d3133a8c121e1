"""Whether report.json, and the page beside it, say what the other files measure."""

import json
import math
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from circuitc.backends.paperwork import LAB
from circuitc.checks import Check, judged
from circuitc.protocols import protocol_of
from circuitc.signoff.report import DESCRIBED, Report
from circuitc.stored import PAGE, REPORT, TESTBENCH, has_digest, read_bytes

AGREES = judged("report.json and the page hold the figures of these files", [])
NEED_NGSPICE = ("ngspice", "after_layout")

_NOT_COMPARED = {
    *("generator", "notes", "cells", "files", "digest"),
    *("checks", "check_details", "passed", "ready"),
}
_RANKINGS = ("worst", "sensitivity", "power_by_part")
_RELATIVE = {"_s": 0.1, "_w": 0.01, "watts": 0.01, "_j": 0.01, "_mm2": 1e-3, "_hz": 1e-9}
"""By the end of a key. Times are found in steps, and another machine may need one more."""
_VOLTS = 1e-3

Key = tuple[str | int, ...]


class Documents:
    """A folder's stored report, beside the one that was just measured."""

    unread_files: tuple[str, ...] = (PAGE,)
    """No other check reads these, so they must be as written."""

    def __init__(self, folder: Path, report: Report) -> None:
        self.folder, self.design, self.verdict = folder, report.design, report.verdict
        self.measured = json.loads(json.dumps(report.as_json()))
        self.rows = (report.verdict.measured.rows or {}).get("test", 1)
        self.score_tolerance = protocol_of(report.design).score_tolerance(self.rows)

    def check(self) -> Check:
        if (content := read_bytes(self.folder / REPORT)) is None:
            return judged("not read", [f"{REPORT}: is missing; compile again"])
        try:
            self.stored = stored = json.loads(content)
            self.statuses, self.digests = dict(stored["checks"]), dict(stored["files"])
        except (ValueError, KeyError, TypeError, RecursionError):
            return judged("not read", [f"{REPORT}: is not a report of circuitc; compile again"])
        keys = sorted(self.compared_keys())
        sides = (
            {key: side[key] for key in keys if key in side} for side in (stored, self.measured)
        )
        findings = [
            *self._differences((), *sides),
            *self._status_findings(),
            *self.ready_findings(),
            *self._file_findings(),
        ]
        return judged("not the report of these files", findings) if findings else AGREES

    def compared_keys(self) -> set[str]:
        keys = (self.measured.keys() | self.stored.keys()) - _NOT_COMPARED
        if not self.verdict.measured.scores:  # Another check has failed, and says why.
            keys &= self.measured.keys() - {"area_mm2"}
        return keys

    def unconfirmed(self) -> tuple[str, ...]:
        """A figure that needs ngspice is compared only if both machines had it."""
        both = (self.statuses, self.measured["checks"])
        return tuple(name for name in NEED_NGSPICE if any(s.get(name) == "skipped" for s in both))

    def may_lack(self, section: dict[str, Any], name: str) -> bool:
        """Whether the stored report need not have a key."""
        return False

    def required_files(self) -> set[str]:
        return {PAGE, *self.digests}

    def ready_findings(self) -> Iterator[str]:
        if self.verdict.passed and self.stored.get("ready") is not (
            self._claims_to_pass() and self.verdict.ready
        ):
            yield f"{REPORT}: `ready` does not follow from its checks and the yield"

    def tolerance(self, key: Key) -> float:
        """Of a score. Another machine's rounding changes a rare answer that lies at the margin."""
        return self.score_tolerance

    def agree(self, key: Key, stored: float, measured: float) -> bool:
        name = next(part for part in reversed(key) if isinstance(part, str))
        if key[0] in DESCRIBED or key[0] in ("margin_v", "supplies"):
            return math.isclose(stored, measured)
        if isinstance(measured, int) and key[0] != "confusion":
            return stored == measured
        if key[0] not in ("recall", "clipped"):  # Their keys are the user's names.
            for ending, relative in _RELATIVE.items():
                if name.endswith(ending):
                    return math.isclose(stored, measured, rel_tol=relative, abs_tol=1e-12)
            if name.endswith("_v"):
                return abs(stored - measured) <= _VOLTS
        tolerance = self.tolerance(key)
        if key[0] == "confusion":
            tolerance *= self.rows
        elif key[0] == "recall":
            tolerance *= len(self.design.classes)
        elif key[0] == "yield" and name != "accuracy":
            tolerance *= 5
        elif key[0] in ("instance_accuracy", "faults", "sensitivity", "corruption"):
            tolerance += max(1 / self.rows, 0.02)  # These rest on one print, or on few rows.
        return abs(stored - measured) <= tolerance

    def _differences(self, key: Key, stored: Any, measured: Any) -> Iterator[str]:
        are_lists = isinstance(stored, list) and isinstance(measured, list)
        if isinstance(stored, dict) and isinstance(measured, dict):
            unconfirmed = self.unconfirmed() if key in ((), ("accuracy",), ("rows",)) else ()
            for name in measured | stored:
                if not (self.may_lack(stored, name) or name.startswith(unconfirmed)):
                    yield from self._differences((*key, name), stored.get(name), measured.get(name))
        elif are_lists and key[0] == "power_ups":
            yield from self._differences(key, len(stored) / self.rows, len(measured) / self.rows)
        elif are_lists and len(stored) == len(measured):
            for at, (claimed, found) in enumerate(zip(stored, measured, strict=True)):
                if claimed == found:
                    continue
                if key[-1] in _RANKINGS and isinstance(claimed, dict):
                    found = _counterpart(claimed, found, measured)
                yield from self._differences((*key, at), claimed, found)
        elif stored != measured and not (
            _is_number(stored) and _is_number(measured) and self.agree(key, stored, measured)
        ):
            place = ".".join(map(str, key))
            yield f"{REPORT}: {place} is {_shown(stored)}, but the files give {_shown(measured)}"

    def _status_findings(self) -> Iterator[str]:
        for name, check in self.verdict.checks.items():
            # A check that fails now says so itself.
            if check.status in ("pass", "n/a") and not self.may_lack(self.statuses, name):
                claimed = self.statuses.get(name, "missing")
                if claimed not in (check.status, "skipped"):
                    yield f"{REPORT}: checks.{name} is {claimed}, but is found to be {check.status}"
        if self.stored.get("passed") is not self._claims_to_pass():
            yield f"{REPORT}: `passed` does not follow from its checks"

    def _claims_to_pass(self) -> bool:
        return all(status in ("pass", "n/a") for status in self.statuses.values())

    def _file_findings(self) -> Iterator[str]:
        required = self.required_files()
        if self.stored.get("ready") and self.design.kit.geometry:
            required.add(LAB)
        for name in (PAGE, TESTBENCH, LAB, "layout.png"):
            if not (self.folder / name).is_file():
                yield from [f"{name}: is missing; compile again"] if name in required else []
            elif name in self.unread_files:
                content = read_bytes(self.folder / name) or b""
                if not has_digest(content, [self.digests.get(name)]):
                    yield f"{name}: has changed since it was written; compile again"


def _is_number(value: Any) -> bool:
    return type(value) in (int, float) and abs(value) < 1e300


def _counterpart(claimed: dict[str, Any], at_its_rank: dict[str, Any], ranking: list[Any]) -> Any:
    """Parts that tie may rank in any order, or miss the end of the list."""
    names = {key: claimed.get(key) for key, value in at_its_rank.items() if isinstance(value, str)}
    return next((e for e in ranking if names.items() <= e.items()), at_its_rank | names)


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return "nothing" if value is None else json.dumps(value, ensure_ascii=False)[:60]
