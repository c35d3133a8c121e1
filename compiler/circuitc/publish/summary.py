"""The few lines that a command prints about a build."""

from collections.abc import Iterator

from circuitc.goals.base import Line
from circuitc.signoff.report import Report
from circuitc.signoff.verdict import Figures, Verdict
from circuitc.spec.units import counted, pretty

_FINDINGS_SHOWN = 8
_CLIPPED_SHOWN = 6


def check_summary(verdict: Verdict) -> str:
    figures = verdict.measured
    lines = [*warning_lines(figures), *_check_lines(verdict, every=True), *figure_lines(figures)]
    return _aligned(lines)


def compile_summary(report: Report, is_reused: bool, files: str) -> str:
    design, verdict = report.design, report.verdict
    lines = list(warning_lines(verdict.measured))
    lines += [("" if index else "data", note) for index, note in enumerate(report.notes)]
    if is_reused:
        lines += [("training", "reused the trained design: data, kit and settings are unchanged")]
    if isinstance(hidden := design.training.get("hidden"), list | tuple):
        lines += [
            ("network", "-".join(map(str, (len(design.inputs), *hidden, len(design.outputs)))))
        ]
    lines += figure_lines(verdict.measured)
    lines += [("parts", ", ".join(counted(count, kind) for kind, count in report.parts.items()))]
    if not design.kit.geometry:
        lines += [("layout", f"none: the kit {design.kit.name} has no geometry")]
    lines += [*_check_lines(verdict, every=False), ("files", files)]
    if design.kit.geometry and not verdict.ready:
        unchecked = "it is written once every check has run and passed"
        lines += [
            ("", f"no lab.zip: {'most prints miss the goal' if verdict.passed else unchecked}")
        ]
    return _aligned(lines)


def warning_lines(figures: Figures) -> Iterator[Line]:
    """What a reader must know before any figure."""
    if figures.low_yield and figures.scores and (made := figures.scores.yield_):
        verb = "miss" if made.share < 0.5 else "may miss"
        missed = f"most prints {verb} the goal: only {made.share:.1%} reach {made.accuracy:.3f}"
        if figures.low_yield == "accepted":
            yield "LOW YIELD", f"{missed}, and `require.yield` sets the limit"
        else:
            yield "NOT READY", f"{missed}; to print it anyway, state `require.yield`"


def figure_lines(figures: Figures) -> Iterator[Line]:
    """For whichever figures were measured."""
    scores, electrical, rows = figures.scores, figures.electrical, figures.rows
    if scores and electrical and rows:
        yield from scores.lines(rows)
        if 0 < rows.get("ngspice", 0) < rows["test"]:
            yield "ngspice", f"ran {rows['ngspice']:,} of the {rows['test']:,} test rows"
        if made := scores.yield_:
            reach = f"{made.share:.1%} of {made.instances} reach {made.accuracy:.3f}"
            yield "yield", f"{reach} ({made.low:.1%} to {made.high:.1%})"
        yield from electrical.lines()
    ranked = sorted((figures.clipped or {}).items(), key=lambda entry: -entry[1])
    if pads := [f"{share:.1%} at {port}" for port, share in ranked if share]:
        more = f", and no more at {len(pads[_CLIPPED_SHOWN:])} others" * bool(pads[_CLIPPED_SHOWN:])
        yield "clipped", f"of the test rows, {', '.join(pads[:_CLIPPED_SHOWN])}{more}"
    if electrical and electrical.power_w is not None:
        yield "power", pretty(electrical.power_w, "W")
        if figures.off_foil:
            yield "off foil", f"not in that power: {'; '.join(figures.off_foil)}"
    if electrical and electrical.settling_s is not None:
        yield "settling", pretty(electrical.settling_s, "s")
    if figures.area_mm2 is not None:
        yield "area", f"{figures.area_mm2:.1f} mm² with pads"


def _check_lines(verdict: Verdict, every: bool) -> Iterator[Line]:
    """Each check with its findings or, unless `every`, the passed ones in one line."""
    if not every:
        passed = (name for name, check in verdict.checks.items() if check.status == "pass")
        yield "passed", ", ".join(passed) or "none"
    for name, check in verdict.checks.items():
        is_bad = check.status in ("fail", "skipped")
        if every or is_bad:
            yield check.status.upper() if is_bad else check.status, f"{name}: {check.summary}"
        yield from (("", f"  {finding}") for finding in check.findings[:_FINDINGS_SHOWN])
        if len(check.findings) > _FINDINGS_SHOWN:
            yield "", "  ... the JSON report lists more"


def _aligned(lines: list[Line]) -> str:
    """Labels in a column. Control characters in users' text never reach the terminal."""
    width = max(len(label) for label, _ in lines)
    rows = (f"{label:<{width}}  {text}" for label, text in lines)
    return "\n".join("".join(c if c.isprintable() else " " for c in row) for row in rows)
