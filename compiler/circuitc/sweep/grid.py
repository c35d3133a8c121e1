"""The points of a sweep: one task for each combination of settings."""

import copy
import itertools
import math
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import yaml

from circuitc.errors import InputError
from circuitc.spec.document import Document
from circuitc.spec.task import Task, parse_task

MAX_POINTS = 10_000

Axes = Mapping[str, Sequence[Any]]
"""Values to try, by dotted key of the task."""


@dataclass(frozen=True)
class Point:
    settings: dict[str, str]
    """What sets it apart from the other points, as text."""
    task: Task


def parse_axes(options: Sequence[str]) -> dict[str, list[Any]]:
    """Axes from options such as `network.hidden=[3],[8,4],auto`."""
    axes = {}
    for option in options:
        key, _, written = (part.strip() for part in option.partition("="))
        try:
            values = yaml.load(f"[{written}]", Loader=yaml.BaseLoader)
        except (yaml.YAMLError, RecursionError):
            values = None
        if not key or not isinstance(values, list) or not values:
            raise InputError(f"--vary {option}: write it like network.hidden=[3],[8,4],auto")
        if key in axes:
            raise InputError(f"--vary {key}: given twice; list all its values in one option")
        axes[key] = values
    return axes


def expand(document: Document, axes: Axes, seeds: int = 1) -> list[Point]:
    """Every point, validated, so that a slip is found before anything is trained."""
    first = parse_task(document)
    if seeds > 1:
        if "seed" in axes:
            raise InputError("--seeds and --vary seed say the same; keep one")
        axes = {**axes, "seed": range(first.seed, first.seed + seeds)}
    if (count := math.prod(map(len, axes.values()))) > MAX_POINTS:
        raise InputError(f"the grid has {count:,} points, and the limit is {MAX_POINTS:,}")
    if first.data.seed is None:
        # One split for all, or one point's test rows would be another's validation rows.
        document = _changed(document, "data.seed", first.seed)
    points: dict[str, Point] = {}
    for values in itertools.product(*axes.values()):
        changed = document
        for key, value in zip(axes, values, strict=True):
            changed = _changed(changed, key, value)
        settings = {key: _shown(value) for key, value in zip(axes, values, strict=True)}
        task = parse_task(changed)
        points.setdefault(task.model_dump_json(), Point(settings, task))
    return list(points.values())


def _changed(document: Document, dotted: str, value: Any) -> Document:
    """The document with one key set, or for `null` left to its default."""
    content = section = copy.deepcopy(document.content)
    *sections, name = key = tuple(dotted.split("."))
    for step in sections:
        section = section.setdefault(step, {})
        if not isinstance(section, dict):
            raise InputError(f"--vary {dotted}: `{step}` is a value, and has no keys inside it")
    section[name] = value
    if value in ("null", "~", None):
        del section[name]
    places = {key[:1]: "--vary", **document.places, key: "--vary"}
    return Document(content, document.path, places)


def _shown(value: Any) -> str:
    if isinstance(value, list | tuple):
        return f"[{', '.join(map(_shown, value))}]"
    return str(value)
