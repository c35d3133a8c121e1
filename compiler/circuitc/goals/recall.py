"""A recalled pattern: each output is a pixel, and the answer is the nearest stored pattern."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from circuitc.circuit.vectors import Vectors
from circuitc.compute.lanes import LANES
from circuitc.goals.base import Line, Response, Trials
from circuitc.goals.classes import Classes, ClassScores

_CORRUPTIONS = (0.0, 0.05, 0.1, 0.2, 0.3, 0.4)


@dataclass(frozen=True)
class Corruption:
    """The recall of the patterns themselves, with a share of their pixels inverted."""

    flipped: float
    mse: float
    accuracy: float


@dataclass(frozen=True, kw_only=True)
class RecallScores(ClassScores):
    mse: float
    corruption: list[Corruption]

    def lines(self, rows: dict[str, int]) -> Iterator[Line]:
        yield from super().lines(rows)
        yield "recall", f"mean squared error {self.mse:.4f}"


@dataclass(frozen=True, kw_only=True)
class Recall(Classes):
    name = "recall"
    stored: tuple[tuple[float, ...], ...]
    """The patterns: pixels from 0 to 1, with a row for each class."""
    full_scale: float
    """What stands for a pixel of 1, on an input pad and in the readout."""

    @cached_property
    def patterns(self) -> np.ndarray:
        return np.array(self.stored)

    def signals(self, outputs: np.ndarray) -> np.ndarray:
        misses = self.readout(outputs)[..., None, :] - self.full_scale * self.patterns
        return -np.sqrt(np.mean(misses**2, axis=-1))

    def images(self, outputs: np.ndarray, target: int) -> dict[str, np.ndarray]:
        return {"recalled": self._pixels(outputs), "target": self.patterns[target]}

    def assess(
        self, vectors: Vectors, trials: Trials, respond: Callable[[np.ndarray], Response]
    ) -> RecallScores:
        design = self.design
        labels = np.arange(LANES * max(4, len(design.classes))) % len(design.classes)
        columns = [int(pad.port.removeprefix("in_")) - 1 for pad in design.inputs]
        clean = self.patterns[labels][:, columns]
        noise = np.random.default_rng(design.seed).random(clean.shape)

        def corrupted(share: float) -> Corruption:
            outputs, answers = respond(self.full_scale * np.where(noise < share, 1 - clean, clean))
            return Corruption(share, self._mse(outputs, labels), float(self.score(answers, labels)))

        as_classes = super().assess(vectors, trials, respond)
        return RecallScores(
            **vars(replace(as_classes, rows={"corruption": len(labels)})),
            mse=self._mse(trials.nominal.outputs, vectors.labels),
            corruption=[corrupted(share) for share in _CORRUPTIONS],
        )

    def _pixels(self, outputs: np.ndarray) -> np.ndarray:
        return self.readout(outputs) / self.full_scale

    def _mse(self, outputs: np.ndarray, labels: np.ndarray) -> float:
        return float(np.mean((self._pixels(outputs) - self.patterns[labels]) ** 2))
