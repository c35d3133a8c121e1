"""An input pad for each number and each category: its scale, and its value in each row.

Scales are fitted on training rows alone.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from circuitc.circuit.description import Input
from circuitc.circuit.names import port_names
from circuitc.data.cells import as_text, encode, is_missing, vocabulary
from circuitc.data.messages import INPUTS, AmbiguityError, abridged
from circuitc.data.table import Table
from circuitc.kit import Kit
from circuitc.spec.task import Task
from circuitc.spec.units import Range, counted

_TAIL = 0.05
_HEADROOM = 0.1
# With `volts: true`, more readings than this beyond the rails mean that they are not volts.
_MOST_CLIPPED = 0.05
_NINES = np.array([float("9" * n + end) for n in range(2, 10) for end in ("", ".9", ".99", ".999")])
_SENTINELS = np.array([*-_NINES, -999.25, *_NINES[_NINES >= 9999]], np.float32)
"""What loggers write for "no reading". 99 and 999 may be a saturated reading."""
_FEW = 10
_FAR = 3
"""A sentinel lies this many times the readings' range away from them."""


@dataclass(frozen=True)
class Pads:
    inputs: tuple[Input, ...]
    categories: Mapping[str, tuple[str, ...]]
    """By feature; none for a number."""
    ranges: Mapping[str, Range]
    sentinels: bool
    """Whether -999 and its like mean "no reading" far outside a feature's range."""

    def values(self, table: Table) -> tuple[np.ndarray, dict[str, int], list[str]]:
        """The values before gain and offset, each feature's missing cells, and notes.

        A category that is missing or unknown leaves all the pads of its feature at 0.
        """
        values = np.empty((len(table), len(self.inputs)))
        missing: dict[str, int] = {}
        notes = []
        codes: dict[str, np.ndarray] = {}
        for at, pad in enumerate(self.inputs):
            name = pad.feature
            if pad.category is None:
                numbers = table.numbers(name)
                absent = np.isnan(numbers)
                if self.sentinels and name in self.ranges:
                    absent |= (marked := _is_sentinel(numbers, self.ranges[name]))
                    notes += [
                        f"read {mark:.10g} as missing; `missing: []` in `data` makes it a reading"
                        for mark in np.unique(numbers[marked])
                    ]
                values[:, at] = np.where(absent, pad.fill or 0.0, numbers)
                missing[name] = int(absent.sum())
                continue
            if name not in codes:
                codes[name] = encode(table.column(name), self.categories[name])
                absent = codes[name] < 0
                absent[codes[name] < 0] = is_missing(table.column(name)[absent])
                missing[name] = int(absent.sum())
                if (new := (codes[name] < 0) & ~absent).any():
                    text = as_text(table.column(name)).iloc[new.argmax()]
                    notes.append(
                        f"{table.short_line(new.argmax())}: {name} is {text[:40]!r}, which no "
                        f"training row has; its pads stay low in {counted(new.sum(), 'such row')}"
                    )
            values[:, at] = codes[name] == self.categories[name].index(pad.category)
        return values, missing, list(dict.fromkeys(notes))


def fit_pads(
    train: Table, sensors: Mapping[str, np.ndarray | None], drive: Range, task: Task
) -> tuple[Pads, list[str]]:
    """Pads for `sensors`, which hold the training rows' readings, or None for categories."""
    pads: list[dict] = []
    categories, ranges, notes, clipped = dict[str, tuple[str, ...]](), {}, [], []
    for name, readings in sensors.items():
        if readings is None:
            INPUTS.enforce(train.column(name).nunique(), f"{train.place}: column {name!r}")
            names, typos = vocabulary(train.column(name))
            if len(names) < 2:
                notes.append(f"left out {name!r}, which is {'constant' if names else 'empty'}")
                continue
            notes += [f"{name!r}: read {typo!r} as {usual!r}" for typo, usual in typos.items()]
            line = line_through((0.0, 1.0), drive)
            pads += [{"feature": name, "category": each, **line} for each in names]
            categories[name] = names
            continue
        values = _without_sentinels(name, readings[np.isfinite(readings)], task)
        if not len(values) or values.min() == values.max():
            notes.append(f"left out {name!r}, which is {'constant' if len(values) else 'empty'}")
            continue
        categories[name], ranges[name] = (), (float(values.min()), float(values.max()))
        low, high = drive if task.data.volts else usual_range(values)
        beyond = int(((values < low) | (values > high)).sum())
        if task.data.volts and beyond > _MOST_CLIPPED * len(values):
            span = f"{name!r} runs from {values.min():g} to {values.max():g}"
            remedy = "remove this key to have it scaled"
            raise task.error("data.volts", f"{span}, beyond {low:g} to {high:g} V; {remedy}")
        if beyond:
            clipped.append(f"{beyond:,} in {name!r} (to {low:.4g}..{high:.4g})")
        fill = float(np.median(values))
        pads.append({"feature": name, "fill": fill, **line_through((low, high), drive)})
    INPUTS.enforce(len(pads), train.place)
    ports = port_names("in", (f"{pad['feature']} {pad.get('category', '')}" for pad in pads))
    inputs = tuple(Input(port=port, **pad) for port, pad in zip(ports, pads, strict=True))
    notes += [f"clipped outliers in training rows: {abridged(clipped)}"] if clipped else []
    return Pads(inputs, categories, ranges, task.data.missing != ()), notes


def _is_sentinel(values: np.ndarray, readings: Range) -> np.ndarray:
    low, high = readings
    room = _FAR * (high - low)
    far = (values < low - room) | (values > high + room) | ((values < 0) & (low >= 0))
    far[far] = np.isin(values[far].astype(np.float32), _SENTINELS)
    return far


def _without_sentinels(name: str, values: np.ndarray, task: Task) -> np.ndarray:
    """Drop -999 and its like. Any other value that recurs far from the rest is an error."""
    if task.data.missing == () or not len(values):
        return values
    suspect = np.isin(values.astype(np.float32), _SENTINELS)
    if suspect.any() and not suspect.all() and np.ptp(rest := values[~suspect]):
        values = values[~_is_sentinel(values, (rest.min(), rest.max()))]
    for end in (values.min(), values.max()) if task.data.missing is None else ():
        rest = values[values != end]
        if 0 <= end < 99 or end != round(end, 1) or not _FEW <= len(rest) <= len(values) - 3:
            continue
        if np.abs(rest - end).min() > _FAR * np.ptp(rest) and len(np.unique(rest)) >= _FEW:
            problem = (
                f"column {name!r} runs from {rest.min():g} to {rest.max():g}, but is often "
                f"{end:.10g}; set data.missing to [{end:.10g}] if that means no reading, or to []"
            )
            raise AmbiguityError(task.error("data.source", problem), {"missing": [f"{end:.10g}"]})
    return values


def swing(task: Task, kit: Kit) -> Range:
    """The range that an input moves in: between a crossbar's rails, or an ONN's 0 to 1 of π."""
    if task.network.input_range:
        return task.network.input_range
    if kit.crossbar is None:
        raise task.error("pdk", f"kit {kit.name} has no crossbar; choose one for pNNs, such as egt")
    return kit.rails[kit.crossbar.low], kit.rails[kit.crossbar.high]


def usual_range(values: np.ndarray) -> Range:
    """The least and the greatest value, but for outliers.

    An outlier lies further from the middle 90% than that is wide. Some room is left on its
    side, so that it still reads as beyond every ordinary value.
    """
    low, high = _middle(values)
    if low == high:  # Nearly always the same, as a rain gauge is.
        others = _middle(values[values != low]) if (values != low).any() else (low, high)
        low, high = min(low, others[0]), max(high, others[1])
    usual = values[(values >= low - (high - low)) & (values <= high + (high - low))]
    room = _HEADROOM * np.ptp(usual)
    low, high = np.clip([usual.min() - room, usual.max() + room], values.min(), values.max())
    return float(low), float(high)


def _middle(values: np.ndarray) -> Range:
    # Rounding inward keeps a lone outlier out of even a short column.
    low = np.quantile(values, _TAIL, method="higher")
    high = np.quantile(values, 1 - _TAIL, method="lower")
    return float(min(low, high)), float(max(low, high))


def line_through(values: Range, drive: Range) -> dict[str, float]:
    """The gain and offset that take one range to another, and the limits of the second."""
    gain = (drive[1] - drive[0]) / ((values[1] - values[0]) or 1.0)
    return {"gain": gain, "offset": drive[0] - gain * values[0], "min": drive[0], "max": drive[1]}
