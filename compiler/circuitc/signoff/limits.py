"""Judges measured figures against a task's `require`, and against an earlier build."""

from collections.abc import Callable, Mapping
from typing import Any, NamedTuple

from circuitc.signoff.verdict import Check, judged
from circuitc.spec.task import Requirements
from circuitc.spec.units import pretty


class _Figure(NamedTuple):
    path: tuple[str, ...]
    more_is_better: bool
    shown: Callable[[float], str]
    to_si: float = 1.0

    def read(self, figures: Mapping[str, Any]) -> float | None:
        found: Any = figures
        for key in self.path:
            found = found.get(key) if isinstance(found, Mapping) else None
        return found * self.to_si if isinstance(found, int | float) else None

    def misses(self, value: float, limit: float) -> bool:
        return value < limit - 1e-12 if self.more_is_better else value > limit


_FIGURES = {
    "accuracy": _Figure(("accuracy", "mean"), True, "{:.4f}".format),
    "yield": _Figure(("yield", "share"), True, "{:.1%}".format),
    "power": _Figure(("power_w",), False, lambda watts: pretty(watts, "W")),
    "area": _Figure(("area_mm2",), False, lambda area: f"{area * 1e6:.1f} mm²", 1e-6),
    "settling": _Figure(("settling_s",), False, lambda seconds: pretty(seconds, "s")),
}
_ALLOWED_CHANGE = {"accuracy": (1, -0.005), "power": (1.02, 0), "area": (1.02, 0)}
"""A factor and an offset on the baseline's figure, within which a change is no regression."""
_LEAST_YIELD = 0.5


def check_requirements(require: Requirements, figures: Mapping[str, Any]) -> Check:
    limits = require.model_dump(by_alias=True, exclude_none=True)
    if not limits:
        return Check("n/a", "the task requires nothing")
    return judged(", ".join(limits), _misses(limits, figures, "required"))


def yield_warning(require: Requirements, figures: Mapping[str, Any]) -> dict[str, Any]:
    """A design is held back unless most prints surely reach the goal, or the task sets a yield."""
    made = figures.get("yield")
    if not made or made["low"] >= _LEAST_YIELD:
        return {}
    return {"low_yield": "held back" if require.yield_ is None else "accepted"}


def regressions(baseline: Mapping[str, Any], figures: Mapping[str, Any]) -> list[str]:
    limits = {
        name: factor * earlier + offset
        for name, (factor, offset) in _ALLOWED_CHANGE.items()
        if (earlier := _FIGURES[name].read(baseline)) is not None
    }
    return _misses(limits, figures, "allowed by the baseline")


def _misses(limits: Mapping[str, float], figures: Mapping[str, Any], source: str) -> list[str]:
    findings = []
    for name, limit in limits.items():
        figure = _FIGURES[name]
        value, bound = figure.read(figures), "at least" if figure.more_is_better else "at most"
        if value is None or figure.misses(value, limit):
            found = "could not be measured" if value is None else f"is {figure.shown(value)}"
            findings.append(f"{name} {found}; {bound} {figure.shown(limit)} is {source}")
    return findings
