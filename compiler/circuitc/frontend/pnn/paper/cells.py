"""The cells of one job as learnable parameters: from unbounded numbers to sizings and shapes."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import torch

from circuitc.kit.sizing import SizingSpace
from circuitc.kit.surrogate import Surrogate

_CANDIDATES = 30_000
_BETTER_LARGE = {"gate_low": 1.0, "source_high": 0.2, "load": -1.0}
"""How much a larger resistor helps a cell to load little, burn little and drive well."""


@dataclass(frozen=True)
class Cells:
    space: SizingSpace
    surrogate: Surrogate
    counts: Sequence[int]
    """How many cells of this job each layer has."""
    sharing: str

    @property
    def groups(self) -> np.ndarray:
        """For each cell, the row of parameters that sizes it."""
        layers = np.repeat(np.arange(len(self.counts)), self.counts)
        rows = {"network": 0 * layers, "layer": layers, "neuron": np.arange(len(layers))}
        return rows[self.sharing]

    def initial(self, restarts: int, low: float, high: float) -> torch.Tensor:
        """Parameters [restart, group, value] of a general-purpose cell for inputs in a range.

        It trips in the middle of the range, bends across all of it, swings far, and is as near to
        the ideal source that the model takes it for as its ranges allow.
        """
        sizings, span = self.space.sobol(_CANDIDATES), high - low
        _, swing, trip, gain = self.surrogate.shapes(sizings).T
        off_centre = 8 * (trip - (low + high) / 2) / span
        misfit = off_centre**2 + np.log(gain * span / 4) ** 2 - np.log(np.abs(swing) + 1e-9)
        misfit -= np.log(sizings) @ [
            _BETTER_LARGE.get(part.rstrip("_1234"), 0) for part, _ in self.space.slots
        ]
        best = sizings[misfit.argmin()]
        shares = (best - self.space.least) / (self.space.most - self.space.least + 1e-30)
        for large, small in self.space.larger:
            shares[small] = best[small] / best[large]
        logits = torch.tensor(shares, dtype=torch.float32).logit(eps=1e-3)
        return logits.repeat(restarts, self.groups.max() + 1, 1)

    def sizings(self, parameters: torch.Tensor) -> torch.Tensor:
        """Ohms and metres [restart, cell, value], within the cell's ranges and inequalities.

        The smaller resistor of a divider is learned as its ratio to the larger.
        """
        least, most = (torch.tensor(end).float() for end in (self.space.least, self.space.most))
        shares = parameters.sigmoid()
        values = torch.lerp(least, most, shares)
        for large, small in self.space.larger:
            divided = values[..., large : large + 1] * shares[..., small : small + 1]
            values = torch.where(torch.arange(len(least)) == small, divided, values)
        return values.clamp(least, most)[:, self.groups]

    def shapes(self, parameters: torch.Tensor, factors: torch.Tensor) -> Sequence[torch.Tensor]:
        """For each layer [restart, draw, cell, 4], under factors [draw, cell, value]."""
        printed = self.sizings(parameters)[:, None] * factors
        return self.surrogate.shapes(printed, torch).split(list(self.counts), dim=2)
