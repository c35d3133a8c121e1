"""Batches for training: rows in standard units, each with a printed instance of its own."""

from typing import NamedTuple

import numpy as np

from circuitc.circuit.description import Input
from circuitc.circuit.design import drive
from circuitc.compute.lanes import LANES, in_blocks
from circuitc.data import Rows
from circuitc.frontend.pnn.problem import Problem
from circuitc.sim.bench import Bench
from circuitc.sim.prints import draw

_POOL_NUMBERS = 500_000
_ROWS_FOR_MOMENTS = 50_000


class Batch(NamedTuple):
    """Each array is [block, row, lane]."""

    features: np.ndarray
    truth: np.ndarray
    noise: np.ndarray | float
    factors: np.ndarray
    weights: np.ndarray | float
    """Of each lane in the loss; they may differ from network to network."""

    def counting(self, counted: np.ndarray) -> "Batch":
        """With a loss over only the rows [network, pick] that count for each network."""
        weights = counted / np.maximum(counted.sum(axis=1, keepdims=True), 1)
        return self._replace(weights=weights.astype(np.float32).reshape(len(counted), -1, 1, LANES))


class Feed:
    def __init__(self, problem: Problem, bench: Bench, rng: np.random.Generator) -> None:
        self.problem, self.rng = problem, rng
        inputs, values = problem.dataset.inputs, problem.dataset.train.values
        volts = drive(inputs, values[:: 1 + len(values) // _ROWS_FOR_MOMENTS])
        self.centre = volts.mean(axis=0)
        self.spread = np.maximum(volts.std(axis=0), 0.02 * np.ptp(problem.swing))
        gain, offset = np.array([(pad.gain, pad.offset) for pad in inputs]).T
        self._gain, self._offset = gain / self.spread, (offset - self.centre) / self.spread
        self._classes = np.arange(len(problem.dataset.classes))[:, None]

        # Drawing an instance costs as much as solving it, so all steps share one pool.
        count = int(np.clip(_POOL_NUMBERS // len(bench.circuit.parts), 512, 4096))
        pool = draw(bench.circuit, bench.kit, bench.conditions, count, rng)
        self._nominal = in_blocks(bench.elements.factors(bench.as_drawn).astype(np.float32))
        self._deviations = in_blocks(bench.elements.factors(pool).astype(np.float32))
        self._deviations -= self._nominal

    def picks(self, rows: Rows, count: int) -> np.ndarray:
        """Shuffled row numbers: each row as often as the next or, for balance, each class."""
        weights = np.ones(len(rows.labels))
        if self.problem.network.balance:
            weights /= np.bincount(rows.labels)[rows.labels]
        evenly = (np.arange(count) + self.rng.random()) / count * weights.sum()
        return self.rng.permutation(np.searchsorted(weights.cumsum()[:-1], evenly))

    def batch(self, rows: Rows, picks: np.ndarray, severity: float, jitter: float = 0.0) -> Batch:
        """`picks` fill whole blocks. `severity` scales variation; `jitter` blurs features."""
        picks, rng = picks.reshape(-1, LANES), self.rng
        standard = (self._gain * rows.values[picks] + self._offset).clip(-100, 100)
        features = standard.swapaxes(1, 2).astype(np.float32, order="C")
        features += np.float32(jitter) * rng.standard_normal(features.shape, np.float32)
        noise = self.problem.conditions.sensor_noise
        factors = self._deviations[rng.integers(len(self._deviations), size=len(picks))]
        factors *= np.float32(severity)
        factors += self._nominal
        return Batch(
            features,
            (rows.labels[picks][:, None] == self._classes).astype(np.float32),
            noise and noise * rng.standard_normal(features.shape, np.float32),
            factors,
            1 / picks.size,
        )

    def inputs(self, gains: np.ndarray, levels: np.ndarray) -> tuple[Input, ...]:
        """The map that gives `levels` volts at a feature's mean, and `gains` for each deviation."""
        slopes, offsets = gains * self._gain, gains * self._offset + levels
        maps = zip(self.problem.dataset.inputs, slopes.tolist(), offsets.tolist(), strict=True)
        return tuple(pad.model_copy(update={"gain": g, "offset": o}) for pad, g, o in maps)
