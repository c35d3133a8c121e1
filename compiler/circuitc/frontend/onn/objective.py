"""What the output phases should be. `protocols.phases.readout` reads them the same way."""

import numpy as np
import torch
from torch import nn

from circuitc.circuit.oscillation import HeadLayer

_SHARPNESS = 10.0
"""From the cosine of a phase to a logit. Higher would leave answers inside the phase margin."""


class Recall(nn.Module):
    """Each ring's distance from the reference, over π, should be its pixel of the pattern."""

    def __init__(self, patterns: np.ndarray) -> None:
        super().__init__()
        self.patterns = torch.tensor(patterns).float()

    def forward(self, phases: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        recalled = ((phases / np.pi + 1) % 2 - 1).abs()
        return nn.functional.mse_loss(recalled, self.patterns[labels])


class Classify(nn.Module):
    """The class's ring should run with the reference. A lone ring opposes it for class two."""

    def __init__(self, classes: int, hidden: int, rng: np.random.Generator) -> None:
        super().__init__()
        shapes = [(hidden, classes), (classes, hidden)] if hidden else []
        self.weights = nn.ParameterList(
            torch.tensor(rng.normal(0, shape[1] ** -0.5, shape)).float() for shape in shapes
        )
        self.biases = nn.ParameterList(torch.full(shape[:1], 0.5) for shape in shapes)

    def logits(self, phases: torch.Tensor) -> torch.Tensor:
        signal = phases.cos()
        if not self.weights:
            pair = torch.hstack([signal, -signal]) / 2
            return _SHARPNESS * (pair if phases.shape[1] == 1 else signal)
        hidden = nn.functional.linear(signal, self.weights[0], self.biases[0]).relu()
        return nn.functional.linear(hidden, self.weights[1], self.biases[1])

    def forward(self, phases: torch.Tensor, labels: torch.Tensor) -> torch.Tensor:
        return nn.functional.cross_entropy(self.logits(phases), labels)

    def head(self) -> tuple[HeadLayer, ...]:
        return tuple(
            HeadLayer(weights=_rounded(weights), biases=_rounded(biases))
            for weights, biases in zip(self.weights, self.biases, strict=True)
        )


def _rounded(values: torch.Tensor) -> tuple:
    return tuple(values.detach().double().numpy().round(5).tolist())
