"""Batches for training: rows in standard units, each with a printed instance of its own."""

from typing import NamedTuple

import numpy as np
import torch

from circuitc.circuit.design import Input, drive
from circuitc.data.dataset import Rows
from circuitc.frontend.pnn.problem import Problem
from circuitc.sim import variation
from circuitc.sim.bench import Bench
from circuitc.sim.dc import LANES, in_blocks

_POOL_NUMBERS = 2_000_000
_ROWS_FOR_MOMENTS = 50_000


class Batch(NamedTuple):
    """In the solver's blocks."""

    features: torch.Tensor
    truth: torch.Tensor
    noise: torch.Tensor
    supplies: torch.Tensor
    by_lane: np.ndarray


class Feed:
    def __init__(self, problem: Problem, bench: Bench, rng: np.random.Generator) -> None:
        self.problem, self.rng = problem, rng
        inputs, values = problem.dataset.inputs, problem.dataset.train.values
        volts = drive(inputs, values[:: 1 + len(values) // _ROWS_FOR_MOMENTS])
        self.centre = volts.mean(axis=0)
        self.spread = np.maximum(volts.std(axis=0), 0.02 * np.ptp(problem.swing))
        gain, offset = np.array([(pad.gain, pad.offset) for pad in inputs]).T
        self._gain, self._offset = gain / self.spread, (offset - self.centre) / self.spread

        # Drawing an instance costs as much as solving it, so all steps share one pool.
        count = int(np.clip(_POOL_NUMBERS // len(bench.circuit.parts), 1024, 8192))
        pool = variation.draw(bench.circuit, bench.kit, bench.conditions, count, rng)
        self._nominal = bench.factors(bench.as_drawn).T.astype(np.float32)
        self._deviations = in_blocks(bench.factors(pool).T.astype(np.float32) - self._nominal)
        self._supplies = _tensor(pool.supply * list(bench.circuit.supplies.values()))

    def picks(self, rows: Rows, count: int) -> np.ndarray:
        """Shuffled row numbers: each row as often as the next or, for balance, each class."""
        weights = np.ones(len(rows.labels))
        if self.problem.network.balance:
            weights /= np.bincount(rows.labels)[rows.labels]
        evenly = (np.arange(count) + self.rng.random()) / count * weights.sum()
        return self.rng.permutation(np.searchsorted(weights.cumsum()[:-1], evenly))

    def batch(self, rows: Rows, picks: np.ndarray, severity: float, jitter: float = 0.0) -> Batch:
        """`picks` fill whole blocks. `severity` scales variation; `jitter` blurs features."""
        features = self._gain * rows.values[picks] + self._offset
        features += jitter * self.rng.standard_normal(features.shape)
        drawn = self.rng.integers(len(self._deviations), size=len(picks) // LANES)
        noise = self.problem.conditions.sensor_noise * self.rng.standard_normal(features.shape)
        return Batch(
            features=_tensor(features.clip(-100, 100)),
            truth=_tensor(np.eye(len(self.problem.dataset.classes))[rows.labels[picks]]),
            noise=_tensor(noise),
            supplies=self._supplies[drawn],
            by_lane=self._nominal + np.float32(severity) * self._deviations[drawn],
        )

    def inputs(self, gains: np.ndarray, levels: np.ndarray) -> tuple[Input, ...]:
        """The map that gives `levels` volts at a feature's mean, and `gains` for each deviation."""
        slopes, offsets = gains * self._gain, gains * self._offset + levels
        maps = zip(self.problem.dataset.inputs, slopes.tolist(), offsets.tolist(), strict=True)
        return tuple(pad.model_copy(update={"gain": g, "offset": o}) for pad, g, o in maps)


def _tensor(by_row: np.ndarray) -> torch.Tensor:
    return torch.from_numpy(in_blocks(by_row.T.astype(np.float32)))
