"""The paper's model of a pNN: ideal crossbars between cells that are tanh curves and load nothing.

Restarts and printed instances are batched: signals are [restart, draw, signal, row].
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import torch

from circuitc.frontend.pnn.paper.cells import Cells
from circuitc.frontend.pnn.topology import Topology

_STRONGEST = 10.0
"""The largest printable conductance, on the scale that the paper's learning rate is meant for."""


class Tensors(NamedTuple):
    """Parameters by restart, or factors on the printed values by draw."""

    crossbars: Sequence[torch.Tensor]
    """[·, column, feed]: the signals, then the two rails. A minus sign asks for a negation."""
    negations: torch.Tensor
    activations: torch.Tensor

    @property
    def flat(self) -> list[torch.Tensor]:
        return [*self.crossbars, self.negations, self.activations]

    @classmethod
    def of(cls, flat: Sequence[torch.Tensor]) -> "Tensors":
        return cls(flat[:-2], flat[-2], flat[-1])


@dataclass(frozen=True)
class Model:
    topology: Topology
    negations: Cells
    activations: Cells
    rails: tuple[float, float]
    """The crossbar's high and low volts."""

    @property
    def _crossbar_sizes(self) -> list[tuple[int, int]]:
        return [(len(layer.high), len(layer.positive) + 2) for layer in self.topology.layers]

    @property
    def _siemens(self) -> np.ndarray:
        """The weakest and the strongest conductance of a crossbar."""
        return 1 / self.topology.limits[self.topology.layers[0].high[0], ::-1]

    def initial(self, restarts: int, generator: torch.Generator) -> Tensors:
        crossbars = [
            torch.rand(restarts, *size, generator=generator) * 2 - 1
            for size in self._crossbar_sizes
        ]
        for crossbar in crossbars:
            # Strong, equal rails start each column in the middle, where its cell is steep.
            crossbar[..., -2:] = crossbar[..., :-2].abs().sum(dim=-1, keepdim=True).clamp(max=8)
        high, low = self.rails
        cells = (job.initial(restarts, low, high) for job in (self.negations, self.activations))
        return Tensors(crossbars, *cells)

    def draw(self, count: int, tolerance: float, generator: torch.Generator) -> Tensors:
        """Independent, uniform factors on every part; without a tolerance, one exact instance."""
        jobs = (self.negations, self.activations)
        sizes = [*self._crossbar_sizes, *((sum(j.counts), len(j.space.slots)) for j in jobs)]
        blanks = (torch.empty(count if tolerance else 1, *size) for size in sizes)
        return Tensors.of(
            [b.uniform_(1 - tolerance, 1 + tolerance, generator=generator) for b in blanks]
        )

    def conductances(self, crossbar: torch.Tensor) -> torch.Tensor:
        """Magnitudes projected onto what can be printed, with a straight-through gradient."""
        weakest = float(_STRONGEST * self._siemens[0] / self._siemens[1])
        wanted = crossbar.abs()
        printable = wanted.clamp(weakest, _STRONGEST) * (wanted >= weakest / 2)
        return printable.detach() + (wanted - wanted.detach())

    def outputs(self, parameters: Tensors, factors: Tensors, volts: torch.Tensor) -> torch.Tensor:
        """Volts [restart, draw, output, row] for input volts [input, row]."""
        layers = zip(
            parameters.crossbars,
            factors.crossbars,
            self.negations.shapes(parameters.negations, factors.negations),
            self.activations.shapes(parameters.activations, factors.activations),
            strict=True,
        )
        for crossbar, factor, negation, activation in layers:
            printed = self.conductances(crossbar)[:, None] / factor
            weights = printed / (printed.sum(dim=-1, keepdim=True) + 1e-9)
            negative = weights[..., :-2] * (crossbar[:, None, :, :-2] < 0)
            bias = weights[..., -2:] @ torch.tensor(self.rails)[:, None]
            columns = (weights[..., :-2] - negative) @ volts + negative @ _cell(negation, volts)
            volts = _cell(activation, columns + bias)
        return volts

    def values(self, parameters: Tensors) -> np.ndarray:
        """The part values of the first restart."""
        values, layers = np.zeros(len(self.topology.limits)), self.topology.layers
        for layer, crossbar in zip(layers, parameters.crossbars, strict=True):
            siemens = self.conductances(crossbar)[0].double().numpy().T
            # The model sees only ratios. A column at full strength gives way least to its cell.
            siemens *= self._siemens[1] / siemens.max(axis=0).clip(min=1e-9)
            inverted = crossbar[0].numpy().T[:-2] < 0
            values[np.where(inverted, layer.negative, layer.positive)] = siemens[:-2]
            values[layer.high], values[layer.low] = siemens[-2:]
        values = np.divide(1, values, out=np.full_like(values, np.inf), where=values > 0)
        for job in ("negations", "activations"):
            sizings = getattr(self, job).sizings(getattr(parameters, job))[0]
            values[np.vstack([getattr(layer, job) for layer in layers])] = sizings.double().numpy()
        return values


def _cell(shapes: torch.Tensor, volts: torch.Tensor) -> torch.Tensor:
    offset, swing, trip, gain = shapes.split(1, dim=-1)
    return torch.addcmul(offset, swing, torch.addcmul(-trip * gain, gain, volts).tanh())
