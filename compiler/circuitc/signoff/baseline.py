"""Whether a build answers the same task as an earlier one, under rules that are no looser."""

import math
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from typing import Any

import numpy as np

from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.protocols import protocol_of
from circuitc.signoff import format_1

_LOOSER_IF_LARGER = (
    *("require.power", "require.area", "require.settling", "conditions.meter_resistance"),
    *("kit.geometry.substrate.width", "kit.geometry.substrate.height", "kit.transistor.max_*"),
    *("kit.transistor.width.1", "kit.transistor.length.1", "kit.inks.*.squares.1"),
    "kit.aging.time.?",
)
_LOOSER_IF_SMALLER = (
    *("margin", "require.*", "conditions.*", "kit.aging.loss.?"),
    *("kit.geometry.rules.*", "kit.geometry.layers.*.width", "kit.geometry.layers.*.space"),
    *("kit.geometry.pads.*", "kit.geometry.grid", "kit.geometry.drop_spacing"),
    *("kit.geometry.layers.*.sheet_resistance", "kit.geometry.via_resistance"),
    *("kit.transistor.width.0", "kit.transistor.length.0", "kit.inks.*.squares.0"),
)
"""Keys of circuit.json. A key that matches both lists belongs to the first."""


def looser_rules(earlier: Design, design: Design) -> Iterator[str]:
    """Requirements, margin, conditions and design rules that are gone, or ask less."""
    rules = _rules(design)
    for key, was in _rules(earlier).items():
        is_ceiling = any(fnmatchcase(key, pattern) for pattern in _LOOSER_IF_LARGER)
        if not (is_ceiling or any(fnmatchcase(key, pattern) for pattern in _LOOSER_IF_SMALLER)):
            continue
        if (now := rules.get(key)) is None:
            yield f"{key} is gone; the baseline has {was:g}"
        elif not math.isclose(now, was) and (now > was) == is_ceiling:
            yield f"{key} is {now:g}, which is looser than the baseline's {was:g}"


def _rules(design: Design) -> dict[str, float]:
    sections = design.model_dump(by_alias=True, include={"require", "conditions", "kit"})
    rules = dict(_numbers(sections, ())) | {"margin": protocol_of(design).margin}
    if not design.conditions.meter_resistance:  # Zero stands for no load at all.
        del rules["conditions.meter_resistance"]
    return rules


def _numbers(section: Any, key: tuple[object, ...]) -> Iterator[tuple[str, float]]:
    if isinstance(section, int | float):
        yield ".".join(map(str, key)), section
    elif isinstance(section, Mapping | tuple):
        for name, item in section.items() if isinstance(section, Mapping) else enumerate(section):
            yield from _numbers(item, (*key, name))


def other_task(earlier: Design, its_rows: Vectors, design: Design, rows: Vectors) -> str | None:
    """Why the two builds' accuracies cannot be compared, if they cannot."""
    if set(earlier.classes) != set(design.classes):
        return f"another task: the baseline's classes are {', '.join(earlier.classes)}"
    if earlier.holdout and not design.holdout:
        return "the baseline stores its test rows' raw values, and this build of format 1 does not"
    if len(its_rows.labels) != len(rows.labels):
        return (
            f"other test rows: {len(rows.labels):,}, and {len(its_rows.labels):,} in the baseline"
        )
    theirs, ours = _raw_columns(earlier, its_rows), _raw_columns(design, rows)
    if not theirs.keys() & ours.keys():
        return "another task: the baseline has none of these features"
    differ = np.array(earlier.classes)[its_rows.labels] != np.array(design.classes)[rows.labels]
    for name in theirs.keys() & ours.keys():
        (was, reach), (now, own_reach) = theirs[name], ours[name]
        differ |= abs(was - now) > reach + own_reach + 1e-12 * abs(was)
    if differ.any():
        return f"other test rows: {differ.sum():,} of {len(differ):,} are not the baseline's"
    if its_rows.groups is not None and rows.groups is None:
        return "the baseline's test rows come in groups, and these do not"
    return None


def _raw_columns(design: Design, vectors: Vectors) -> dict[str, tuple[np.ndarray, float]]:
    """Values by name, with their precision."""
    if design.holdout and vectors.values is not None:
        columns = zip(design.holdout.columns, vectors.values.T, strict=True)
        return {name: (values, 0.0) for name, values in columns}
    return format_1.raw_columns(design, vectors)
