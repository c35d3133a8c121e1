"""The few lines that a command prints about a build."""

from collections.abc import Iterator, Mapping
from typing import Any

from circuitc.spec.units import pretty

_FINDINGS_SHOWN = 8
_STAGES = {
    "surrogate": "believed by the surrogate",
    "trained": "trained",
    "nominal": "quantized",
    "ngspice": "in ngspice",
    "after_layout": "after layout",
}


def figure_lines(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Labels and texts for whichever figures were measured."""
    accuracy = report.get("accuracy", {})
    if stages := [
        f"{accuracy[k]:.3f} {name}" for k, name in _STAGES.items() if accuracy.get(k) is not None
    ]:
        yield "accuracy", ", ".join(stages)
    if "mean" in accuracy:
        rivals = f"balanced {accuracy['balanced']:.3f}; commonest class {accuracy['commonest']:.3f}"
        printed = f"{accuracy['mean']:.3f} ± {accuracy['std']:.3f} over printed instances"
        yield ("printed", f"{printed} ({rivals})") if "yield" in report else ("", rivals)
    if made := report.get("yield"):
        interval = f"{made['low']:.1%} to {made['high']:.1%}"
        yield (
            "yield",
            f"{made['share']:.1%} of {made['instances']} reach {made['accuracy']:.3f} ({interval})",
        )
    yield from _oscillator_lines(report)
    for label, key, unit in (("power", "power_w", "W"), ("settling", "settling_s", "s")):
        if report.get(key) is not None:
            yield label, pretty(report[key], unit)
    if report.get("area_mm2") is not None:
        yield "area", f"{report['area_mm2']:.1f} mm² with pads"
    if parts := report.get("parts"):
        yield (
            "parts",
            ", ".join(f"{count:,} {kind}{'s' * (count != 1)}" for kind, count in parts.items()),
        )


def _oscillator_lines(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if "mse" in report:
        yield "recall", f"mean squared error {report['mse']:.4f}"
    if "frequency_hz" not in report:
        return
    counts, rows, lock = report["parameters"], report["rows"], report["time_to_lock_s"]
    yield "scored", f"{rows['test']:,} test rows, and {rows.get('ngspice', 0)} of them in ngspice"
    size = f"{counts['rings']:,} at {pretty(report['frequency_hz'], 'Hz')}"
    yield "rings", f"{size}, with {counts['couplings']:,} resistors between them"
    if head := counts["head_off_circuit"]:
        yield "head", f"{head:,} digital weights in head.json, which are off the circuit"
    yield "locking", f"{pretty(lock, 's')} for the median row" if lock else "most rows never lock"
    yield "energy", f"{pretty(report['energy_j'], 'J')} for an answer"


def check_lines(report: Mapping[str, Any], every: bool) -> Iterator[tuple[str, str]]:
    """Each check with its findings or, unless `every`, the passed ones in one line."""
    checks = report["checks"]
    if not every:
        yield (
            "passed",
            ", ".join(name for name, status in checks.items() if status == "pass") or "none",
        )
    for name, status in checks.items():
        details = report["check_details"][name]
        if every or status in ("fail", "skipped"):
            yield (
                status.upper() if status in ("fail", "skipped") else status,
                f"{name}: {details['summary']}",
            )
        yield from (("", f"  {finding}") for finding in details["findings"][:_FINDINGS_SHOWN])
        if len(details["findings"]) > _FINDINGS_SHOWN:
            yield "", "  ... the JSON report lists more"


def aligned(lines: list[tuple[str, str]]) -> str:
    """Labels in a column. Control characters in users' text never reach the terminal."""
    width = max(len(label) for label, _ in lines)
    rows = (f"{label:<{width}}  {text}" for label, text in lines)
    return "\n".join("".join(c if c.isprintable() else " " for c in row) for row in rows)
