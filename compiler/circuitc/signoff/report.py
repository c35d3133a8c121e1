"""Whether report.json, and the page beside it, say what the other files measure."""

import hashlib
import json
import math
import statistics
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from circuitc.backends.files import TESTBENCH
from circuitc.backends.paperwork import LAB
from circuitc.circuit.design import Design
from circuitc.signoff.verdict import Check, Verdict, judged

REPORT, PAGE = "report.json", "report.html"
AGREES = judged("report.json and the page hold the figures of these files", [])

_NOT_MEASURED = {
    *("generator", "notes", "cells", "files", "digest"),
    *("checks", "check_details", "passed", "ready"),
}
_DESCRIBED = {
    *("name", "network", "classes", "inputs", "outputs"),
    *("conditions", "require", "training"),
}
_NEED_NGSPICE = ("ngspice", "after_layout")
_KEPT_SINCE_FORMAT_1 = _DESCRIBED | {
    *("format", "kit", "supplies", "margin_v", "parts", "area_mm2", "power_w", "settling_s"),
    *("accuracy", "recall", "yield", "rows"),
}
"""Other keys of format 1, such as `effects`, were measured in another way."""
_RANKINGS = ("worst", "sensitivity", "power_by_part")
_RELATIVE = {"_s": 0.1, "_w": 0.01, "watts": 0.01, "_j": 0.01, "_mm2": 1e-3, "_hz": 1e-9}
"""By the end of a key. Times are found in steps, and another machine may need one more."""
_VOLTS = 1e-3

Key = tuple[str | int, ...]


def described(design: Design) -> dict[str, Any]:
    """The keys of report.json that repeat circuit.json."""
    content = design.model_dump(mode="json", by_alias=True, exclude_none=True, include=_DESCRIBED)
    return {
        "format": design.format,
        **content,
        "kit": design.kit.name,
        "supplies": design.circuit.supplies,
        "margin_v": design.margin,
        "parts": dict(Counter(part.kind for part in design.circuit.parts)),
    }


def figures_of(design: Design, verdict: Verdict) -> dict[str, Any]:
    """What sign-off measured, with the accuracies that only training could."""
    figures: dict[str, Any] = {"area_mm2": None} | verdict.as_json()
    if "accuracy" in figures:
        stages = {"trained": "accuracy", "surrogate": "believed"}
        figures["accuracy"] = {
            stage: design.training[key] for stage, key in stages.items() if key in design.training
        } | figures["accuracy"]
    return figures


def check_report(design: Design, verdict: Verdict, files: Mapping[str, bytes | None]) -> Check:
    """`files` has the content of each of the build's files, or None where one is missing."""
    if (content := files[REPORT]) is None:
        if design.format == 1:
            return Check("n/a", f"there is no {REPORT}")
        return judged("not read", [f"{REPORT}: is missing; compile again"])
    try:
        stored = json.loads(content)
        statuses, digests = dict(stored["checks"]), dict(stored["files"])
    except (ValueError, KeyError, TypeError, RecursionError):
        return judged("not read", [f"{REPORT}: is not a report of circuitc; compile again"])
    findings = [
        *_figure_findings(design, verdict, stored, statuses),
        *_verdict_findings(design, verdict, stored, statuses),
        *_file_findings(design, stored, digests, files),
    ]
    return judged("not the report of these files", findings) if findings else AGREES


def _figure_findings(
    design: Design, verdict: Verdict, stored: dict[str, Any], statuses: dict[str, Any]
) -> Iterator[str]:
    measured = json.loads(json.dumps(described(design) | figures_of(design, verdict)))
    keys = (measured.keys() | stored.keys()) - _NOT_MEASURED
    if design.format == 1:
        keys &= _KEPT_SINCE_FORMAT_1
        if "yield" not in measured or design.require.accuracy == 0:  # It had a goal of zero.
            keys.discard("yield")
        if "block" in stored.get("parts", ()):  # It counted inverters and buffers together.
            keys.discard("parts")
        if design.oscillation:  # It was timed from one power-up.
            keys.discard("settling_s")
    if "accuracy" not in measured:  # Another check has failed, and says why.
        keys &= measured.keys() - {"area_mm2"}
    # A figure that needs ngspice is compared only if both machines had it.
    both = (*statuses.items(), *((name, check.status) for name, check in verdict.checks.items()))
    unknown = tuple(name for name, status in both if status == "skipped" and name in _NEED_NGSPICE)
    if design.format == 1 and design.oscillation:  # It ran ngspice from other power-ups.
        unknown = _NEED_NGSPICE
    rows = measured.get("rows", {}).get("test", 1)
    undecided = len(measured.get("power_ups", {}).get("undecided", ())) / rows
    comparison = _Comparison(
        design, rows, undecided, unknown, measured.get("instance_accuracy", [0])
    )
    sides = ({key: side[key] for key in sorted(keys) if key in side} for side in (stored, measured))
    return comparison.differences((), *sides)


def _verdict_findings(
    design: Design, verdict: Verdict, stored: dict[str, Any], statuses: dict[str, Any]
) -> Iterator[str]:
    for name, check in verdict.checks.items():
        claimed = statuses.get(name, check.status if design.format == 1 else "missing")
        # A check that fails now says so itself.
        if check.status in ("pass", "n/a") and claimed not in (check.status, "skipped"):
            yield f"{REPORT}: checks.{name} is {claimed}, but is found to be {check.status}"
    passed = all(status in ("pass", "n/a") for status in statuses.values())
    if stored.get("passed") is not passed:
        yield f"{REPORT}: `passed` does not follow from its checks"
    if (
        design.format > 1
        and verdict.passed
        and stored.get("ready") is not (passed and verdict.ready)
    ):
        yield f"{REPORT}: `ready` does not follow from its checks and the yield"


def _file_findings(
    design: Design,
    stored: dict[str, Any],
    digests: dict[str, Any],
    files: Mapping[str, bytes | None],
) -> Iterator[str]:
    """No other check reads the page, or a test bench of format 1, so they must be as written."""
    required = {PAGE, *digests} if design.format > 1 else set()
    if stored.get("ready") and design.kit.geometry:
        required.add(LAB)
    for name, content in files.items():
        if content is None:
            yield from [f"{name}: is missing; compile again"] if name in required else []
        elif name == PAGE or (name == TESTBENCH and design.format == 1):
            rewritten = content.removeprefix(b"\xef\xbb\xbf").replace(b"\r\n", b"\n")
            if digests.get(name) not in [
                hashlib.sha256(x).hexdigest() for x in (content, rewritten)
            ]:
                yield f"{name}: has changed since it was written; compile again"


@dataclass(frozen=True)
class _Comparison:
    design: Design
    rows: int
    undecided: float
    """The share of an ONN's rows that depend on power-up, which format 1 counted as answered."""
    unknown: tuple[str, ...]
    prints: list[float]
    """The accuracy of each."""

    def differences(self, key: Key, stored: Any, measured: Any) -> Iterator[str]:
        if isinstance(stored, dict) and isinstance(measured, dict):
            for name in measured | stored:
                is_newer = self.design.format == 1 and name not in stored
                is_unknown = key in ((), ("accuracy",), ("rows",)) and name.startswith(self.unknown)
                if not (is_newer or is_unknown):
                    yield from self.differences((*key, name), stored.get(name), measured.get(name))
        elif key[0] == "power_ups" and isinstance(stored, list) and isinstance(measured, list):
            yield from self.differences(key, len(stored) / self.rows, len(measured) / self.rows)
        elif (
            isinstance(stored, list) and isinstance(measured, list) and len(stored) == len(measured)
        ):
            for at, (claimed, found) in enumerate(zip(stored, measured, strict=True)):
                if key[-1] in _RANKINGS and isinstance(claimed, dict):
                    found = _counterpart(claimed, found, measured)
                yield from self.differences((*key, at), claimed, found)
        elif not self._agree(key, stored, measured):
            place = ".".join(map(str, key))
            yield f"{REPORT}: {place} is {_shown(stored)}, but the files give {_shown(measured)}"

    def _agree(self, key: Key, stored: Any, measured: Any) -> bool:
        if not all(
            type(value) in (int, float) and abs(value) < 1e300 for value in (stored, measured)
        ):
            return stored == measured
        name = next(part for part in reversed(key) if isinstance(part, str))
        if key[0] in _DESCRIBED or key[0] in ("margin_v", "supplies"):
            return math.isclose(stored, measured)
        if key[0] == "confusion":
            return abs(stored - measured) <= self._share_slack(key) * self.rows
        if isinstance(measured, int):
            return stored == measured
        if name == "settling_s" and self.design.format == 1:  # Its solver ran up to a fifth slow.
            return math.isclose(stored, measured, rel_tol=0.25)
        if key[0] not in ("recall", "clipped"):  # Their keys are the user's names.
            for ending, relative in _RELATIVE.items():
                if name.endswith(ending):
                    return math.isclose(stored, measured, rel_tol=relative, abs_tol=1e-12)
            if name.endswith("_v"):
                return abs(stored - measured) <= _VOLTS
        return abs(stored - measured) <= self._share_slack(key)

    def _share_slack(self, key: Key) -> float:
        """Another machine's rounding turns a rare answer that lies right at the margin.

        An ONN's power-up is chaotic, which turns more. Format 1 drew other prints and power-ups.
        """
        slack = 0.01 + 1 / self.rows if self.design.oscillation else 0.002
        if self.design.format == 1 and (self.design.oscillation or key[-1] != "nominal"):
            slack += 0.05 + self.undecided if self.design.oscillation else 0.008
            spread = 0.1 if key[0] == "yield" else statistics.pstdev(self.prints)
            slack += 3 * spread / math.sqrt(len(self.prints))
        if key[0] == "recall":
            return slack * len(self.design.classes)
        if key[0] == "yield" and key[-1] != "accuracy":
            return 5 * slack
        if key[0] in ("instance_accuracy", "faults", "sensitivity", "corruption"):
            return slack + max(1 / self.rows, 0.02)  # These rest on one print, or on few rows.
        return slack


def _counterpart(claimed: dict[str, Any], at_its_rank: dict[str, Any], ranking: list[Any]) -> Any:
    """Parts that tie may rank in any order, or miss the end of the list."""
    names = {key: claimed.get(key) for key, value in at_its_rank.items() if isinstance(value, str)}
    return next((e for e in ranking if names.items() <= e.items()), at_its_rank | names)


def _shown(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:.6g}"
    return "nothing" if value is None else json.dumps(value, ensure_ascii=False)[:60]
