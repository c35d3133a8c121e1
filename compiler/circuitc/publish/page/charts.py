"""Where the marks of the page's charts go. The templates draw them as SVG."""

import math
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any, ClassVar

import numpy as np

from circuitc.protocols.levels.diagnosis import Curve, Dissipation

_MOST_BINS = 30
_PREFIXES = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))


@dataclass(frozen=True)
class Scale:
    """Takes values from `low` to `high` to pixels from `start` to `end`."""

    low: float
    high: float
    start: float
    end: float

    def __call__(self, value: float) -> float:
        share = (value - self.low) / ((self.high - self.low) or 1)
        return round(float(self.start + share * (self.end - self.start)), 1)

    @property
    def ticks(self) -> list[tuple[str, float]]:
        """About five round values, each with its pixel."""
        rough = (self.high - self.low) / 6 or 1
        decade = 10 ** math.floor(math.log10(rough))
        step = next(decade * factor for factor in (1, 2, 5, 10) if decade * factor >= rough)
        counts = range(math.ceil(self.low / step - 1e-9), math.floor(self.high / step + 1e-9) + 1)
        return [(f"{count * step:.6g}", self(count * step)) for count in counts]


@dataclass(frozen=True)
class Chart:
    WIDTH: ClassVar = 480
    HEIGHT: ClassVar = 290
    x: Scale
    y: Scale

    @classmethod
    def spanning(cls, across: tuple[float, float], up: tuple[float, float]) -> "Chart":
        return cls(Scale(*across, 56, cls.WIDTH - 14), Scale(*up, cls.HEIGHT - 44, 10))

    def points(self, across: Iterable[float], up: Iterable[float]) -> str:
        return " ".join(f"{self.x(x)},{self.y(y)}" for x, y in zip(across, up, strict=True))


@dataclass(frozen=True)
class Histogram:
    chart: Chart
    bins: list[dict[str, Any]]
    goal: float
    """The pixel of the line between good and bad copies."""


def yield_histogram(accuracies: Sequence[float], goal: float) -> Histogram:
    """Accuracy moves in steps of one test row, so a bin is a whole number of steps wide.

    One edge lies on the goal, so that no bin holds both good and bad copies.
    """
    values, goal = 100 * np.asarray(accuracies), 100 * goal
    step = np.diff(np.unique(values)).min(initial=4.0)
    span = max(values.max(), goal) - min(values.min(), goal)
    width = step * max(1, math.ceil(span / _MOST_BINS / step))
    # The report rounds accuracies to a millionth.
    places, counts = np.unique(np.floor((values - goal + 1e-3) / width), return_counts=True)
    lefts = goal + places * width
    across = (min(lefts[0], goal) - width, max(lefts[-1] + width, goal, 100))
    chart = Chart.spanning(across, (0, 1.05 * counts.max()))
    bins = [
        {
            "x": chart.x(left + 0.04 * width),
            "width": round(chart.x(left + 0.92 * width) - chart.x(left), 1),
            "y": min(chart.y(count), chart.y.start - 1),
            "height": max(round(chart.y.start - chart.y(count), 1), 1),
            "count": count,
            "good": place >= 0,
        }
        for place, left, count in zip(places, lefts, counts, strict=True)
    ]
    return Histogram(chart, bins, chart.x(goal))


@dataclass(frozen=True)
class CellFamily:
    role: str
    chart: Chart
    curves: dict[str, str]
    """The points of each cell's curve, by its name."""


def cell_families(cells: Sequence[Curve]) -> list[CellFamily]:
    """One chart for each job of a cell, all on the same axes."""
    if not cells:
        return []
    inputs, outputs = np.array([(cell.vin, cell.vout) for cell in cells]).swapaxes(0, 1)
    low, high = min(inputs.min(), outputs.min()), max(inputs.max(), outputs.max())
    chart = Chart.spanning((inputs.min(), inputs.max()), (low, high))
    families: dict[str, CellFamily] = {}
    for cell in sorted(cells, key=lambda cell: cell.role):
        family = families.setdefault(cell.role, CellFamily(cell.role, chart, {}))
        family.curves[cell.group] = chart.points(cell.vin, cell.vout)
    return list(families.values())


@dataclass(frozen=True)
class TimeChart:
    chart: Chart
    time_unit: str
    points: dict[str, str]
    """By port."""


def time_chart(
    seconds: np.ndarray, curves: Mapping[str, np.ndarray], up: tuple[float, float] | None = None
) -> TimeChart:
    scale, unit = next((p for p in _PREFIXES if seconds[-1] >= p[0]), _PREFIXES[-1])
    times, values = seconds / scale, np.array(list(curves.values()))
    chart = Chart.spanning((times[0], times[-1]), up or (values.min(), values.max()))
    return TimeChart(chart, unit, {port: chart.points(times, y) for port, y in curves.items()})


def power_by_job(parts: Iterable[Dissipation]) -> list[tuple[str, float]]:
    watts: dict[str, float] = defaultdict(float)
    for part in parts:
        watts[part.role] += part.watts
    return sorted(watts.items(), key=lambda entry: -entry[1])
