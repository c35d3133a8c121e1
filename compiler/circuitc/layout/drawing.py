"""Rectangles and labels on named layers, in grid units."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np


class Box(NamedTuple):
    left: int
    bottom: int
    right: int
    top: int

    @property
    def width(self) -> int:
        return self.right - self.left

    @property
    def height(self) -> int:
        return self.top - self.bottom

    @property
    def centre(self) -> tuple[int, int]:
        return (self.left + self.right) // 2, (self.bottom + self.top) // 2

    def grown(self, by: int) -> "Box":
        return Box(self.left - by, self.bottom - by, self.right + by, self.top + by)

    def moved(self, x: int, y: int) -> "Box":
        return Box(self.left + x, self.bottom + y, self.right + x, self.top + y)


class Label(NamedTuple):
    layer: str
    text: str
    x: int
    y: int


@dataclass(frozen=True, eq=False)
class Drawing:
    boxes: dict[str, np.ndarray]
    """For each layer, rows of left, bottom, right and top. They may overlap."""
    labels: tuple[Label, ...] = ()

    @cached_property
    def bounds(self) -> Box:
        corners = np.concatenate(list(self.boxes.values()))
        return Box(*corners[:, :2].min(axis=0).tolist(), *corners[:, 2:].max(axis=0).tolist())

    def on(self, layer: str) -> np.ndarray:
        return self.boxes.get(layer, np.empty((0, 4), dtype=np.int64))

    def moved(self, x: int, y: int) -> "Drawing":
        offset = np.array([x, y, x, y])
        return Drawing(
            {layer: boxes + offset for layer, boxes in self.boxes.items()},
            tuple(Label(layer, text, x0 + x, y0 + y) for layer, text, x0, y0 in self.labels),
        )


def drawn(boxes: Mapping[str, Sequence[Box] | np.ndarray], labels: Iterable[Label] = ()) -> Drawing:
    arrays = {layer: np.array(rows, dtype=np.int64).reshape(-1, 4) for layer, rows in boxes.items()}
    return Drawing(arrays, tuple(labels))


def overlay(drawings: Iterable[Drawing]) -> Drawing:
    pieces = defaultdict(list)
    labels: list[Label] = []
    for drawing in drawings:
        labels += drawing.labels
        for layer, boxes in drawing.boxes.items():
            pieces[layer].append(boxes)
    return Drawing({layer: np.concatenate(rows) for layer, rows in pieces.items()}, tuple(labels))


def around(boxes: Iterable[Box]) -> Box:
    """The smallest box that holds all of these."""
    lefts, bottoms, rights, tops = zip(*boxes, strict=True)
    return Box(min(lefts), min(bottoms), max(rights), max(tops))
