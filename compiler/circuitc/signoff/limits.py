"""Judges measured figures against a task's `require`, and against an earlier build."""

from collections.abc import Callable, Iterator, Mapping
from typing import Literal, NamedTuple

from circuitc.checks import Check, judged
from circuitc.goals.base import Yield
from circuitc.signoff.verdict import Figures
from circuitc.spec.task import Requirements
from circuitc.spec.units import pretty


class _Limit(NamedTuple):
    more_is_better: bool
    shown: Callable[[float], str]

    def is_missed(self, value: float, limit: float) -> bool:
        return value < limit - 1e-12 if self.more_is_better else value > limit


_LIMITS = {
    "accuracy": _Limit(True, "{:.4f}".format),
    "yield": _Limit(True, "{:.1%}".format),
    "power": _Limit(False, lambda watts: pretty(watts, "W")),
    "area": _Limit(False, lambda area: f"{area * 1e6:.1f} mm²"),
    "settling": _Limit(False, lambda seconds: pretty(seconds, "s")),
}
_ALLOWED_CHANGE = {"accuracy": (1, -0.005), "power": (1.02, 0), "area": (1.02, 0)}
"""A factor and an offset on the baseline's figure, within which a change is no regression."""
_LEAST_YIELD = 0.5


def check_requirements(require: Requirements, figures: Figures) -> Check:
    limits = require.model_dump(by_alias=True, exclude_none=True)
    if not limits:
        return Check("n/a", "the task requires nothing")
    return judged(", ".join(limits), _misses(limits, figures, "required"))


def low_yield(require: Requirements, made: Yield | None) -> Literal["held back", "accepted"] | None:
    """A design is held back unless most prints surely reach the goal, or the task sets a yield."""
    if not made or made.low >= _LEAST_YIELD:
        return None
    return "held back" if require.yield_ is None else "accepted"


def regressions(baseline: Figures, figures: Figures) -> list[str]:
    earlier = baseline.limited()
    limits = {
        name: factor * earlier[name] + offset
        for name, (factor, offset) in _ALLOWED_CHANGE.items()
        if name in earlier
    }
    return list(_misses(limits, figures, "allowed by the baseline"))


def _misses(limits: Mapping[str, float], figures: Figures, source: str) -> Iterator[str]:
    measured = figures.limited()
    for name, limit in limits.items():
        kind, value = _LIMITS[name], measured.get(name)
        if value is None or kind.is_missed(value, limit):
            found = "could not be measured" if value is None else f"is {kind.shown(value)}"
            bound = "at least" if kind.more_is_better else "at most"
            yield f"{name} {found}; {bound} {kind.shown(limit)} is {source}"
