"""The few lines that a command prints about a build."""

from collections.abc import Iterator, Mapping
from typing import Any

from circuitc.spec.units import counted, pretty

_FINDINGS_SHOWN = 8
_CLIPPED_SHOWN = 6
_STAGES = {
    "surrogate": "believed by the surrogate",
    "trained": "trained",
    "nominal": "quantized",
    "ngspice": "in ngspice",
    "after_layout": "after layout",
}


def verdict_lines(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """What a reader must know before any figure."""
    if outcome := report.get("low_yield"):
        made = report["yield"]
        verb, goal = "miss" if made["share"] < 0.5 else "may miss", made["accuracy"]
        missed = f"most prints {verb} the goal: only {made['share']:.1%} reach {goal:.3f}"
        if outcome == "accepted":
            yield "LOW YIELD", f"{missed}, and `require.yield` sets the limit"
        else:
            yield "NOT READY", f"{missed}; to print it anyway, state `require.yield`"


def figure_lines(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    """Labels and texts for whichever figures were measured."""
    if "accuracy" in report:
        yield from _accuracy_lines(report)
    if made := report.get("yield"):
        interval = f"{made['low']:.1%} to {made['high']:.1%}"
        yield (
            "yield",
            f"{made['share']:.1%} of {made['instances']} reach {made['accuracy']:.3f} ({interval})",
        )
    yield from _oscillator_lines(report)
    yield from _clipped_lines(report)
    if report.get("power_w") is not None:
        yield "power", pretty(report["power_w"], "W")
        if needs := report["off_foil"]:
            yield "off foil", f"not in that power: {'; '.join(needs)}"
    if report.get("settling_s") is not None:
        yield "settling", pretty(report["settling_s"], "s")
    if report.get("area_mm2") is not None:
        yield "area", f"{report['area_mm2']:.1f} mm² with pads"
    if parts := report.get("parts"):
        yield (
            "parts",
            ", ".join(f"{count:,} {kind}{'s' * (count != 1)}" for kind, count in parts.items()),
        )


def stages(report: Mapping[str, Any]) -> dict[str, float]:
    """Accuracy at each stage that ran on all the test rows. A sample's would not compare."""
    accuracy, rows = report["accuracy"], report["rows"]
    return {
        stage: accuracy[stage]
        for stage in _STAGES
        if accuracy.get(stage) is not None and rows.get(stage, rows["test"]) == rows["test"]
    }


def _accuracy_lines(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    accuracy, rows = report["accuracy"], report["rows"]
    yield "accuracy", ", ".join(f"{x:.3f} {_STAGES[stage]}" for stage, x in stages(report).items())
    balanced = f"balanced {accuracy['balanced']:.3f}"
    if len(report["instance_accuracy"]) > 1:
        spread = f"± {accuracy['std']:.3f} from print to print"
        yield "printed", f"{accuracy['mean']:.3f} over printed instances, {spread}; {balanced}"
    else:
        yield "", balanced
    scored = counted(rows.get("monte_carlo", rows["test"]), "test row")
    scored += f" in {counted(rows['groups'], 'group')}" if "groups" in rows else ""
    yield "interval", f"{accuracy['low']:.3f} to {accuracy['high']:.3f} at 95%, from {scored}"
    rivals = [f"{accuracy['commonest']:.3f} commonest class"]
    if "threshold" in accuracy:
        rivals.append(f"{accuracy['threshold']:.3f} one threshold on {report['threshold_feature']}")
        rivals.append(f"{accuracy['logistic']:.3f} logistic regression")
    yield "beside", ", ".join(rivals)
    if report["untested"]:
        yield "untested", f"no test row of {', '.join(report['untested'])}"
    if 0 < rows.get("ngspice", 0) < rows["test"]:
        yield "ngspice", f"ran {rows['ngspice']:,} of the {rows['test']:,} test rows"


def _clipped_lines(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    ranked = sorted(report.get("clipped", {}).items(), key=lambda entry: -entry[1])
    if pads := [f"{share:.1%} at {port}" for port, share in ranked if share]:
        more = f", and no more at {len(pads[_CLIPPED_SHOWN:])} others" * bool(pads[_CLIPPED_SHOWN:])
        yield "clipped", f"of the test rows, {', '.join(pads[:_CLIPPED_SHOWN])}{more}"


def _oscillator_lines(report: Mapping[str, Any]) -> Iterator[tuple[str, str]]:
    if "mse" in report:
        yield "recall", f"mean squared error {report['mse']:.4f}"
    if "frequency_hz" not in report:
        return
    counts, lock = report["parameters"], report["time_to_lock_s"]
    size = f"{counts['rings']:,} at {pretty(report['frequency_hz'], 'Hz')}"
    yield "rings", f"{size}, with {counts['couplings']:,} resistors between them"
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
