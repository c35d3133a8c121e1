"""The paper's training loop: Adam on the expected loss, with early stopping."""

from collections.abc import Iterator
from typing import NamedTuple

import torch

from circuitc.frontend.pnn.paper.model import Model, Tensors
from circuitc.spec.paper import Paper

_CROSSBAR_RATE = 0.1
_CELL_RATE = 0.005
_TEMPERATURE = 0.2
"""Of the cross-entropy on output volts, as a share of the supply. The paper names no loss."""


class Examples(NamedTuple):
    volts: torch.Tensor
    """[input, row]"""
    labels: torch.Tensor
    weights: torch.Tensor
    """Of each row in the loss."""

    def sample(self, most: int, generator: torch.Generator) -> "Examples":
        if len(self.labels) <= most:
            return self
        rows = torch.randperm(len(self.labels), generator=generator)[:most]
        return Examples(*(tensor[..., rows] for tensor in self))


class Best(NamedTuple):
    """Each restart at its least validation loss so far."""

    parameters: Tensors
    loss: torch.Tensor
    epoch: torch.Tensor

    @property
    def winner(self) -> Tensors:
        return Tensors.of([tensor[self.loss.argmin()][None] for tensor in self.parameters.flat])


def expected_loss(
    model: Model, parameters: Tensors, factors: Tensors, rows: Examples
) -> torch.Tensor:
    """For each restart."""
    high, low = model.rails
    logits = model.outputs(parameters, factors, rows.volts) / (_TEMPERATURE * (high - low))
    truth = rows.labels == torch.arange(logits.shape[2])[:, None]
    weights = truth * (rows.weights / rows.weights.sum())
    return -(logits.log_softmax(dim=2).mean(dim=1) * weights).sum(dim=(1, 2))


def epochs(
    model: Model,
    training: Examples,
    validation: Examples,
    switches: Paper,
    tolerance: float,
    restarts: int,
    generator: torch.Generator,
) -> Iterator[Best]:
    """Train, and yield after each epoch, until every restart has run out of patience."""
    parameters = model.initial(restarts, generator)
    groups = [{"params": parameters.crossbars, "lr": _CROSSBAR_RATE}]
    if switches.cells == "learned":
        groups.append({"params": [parameters.negations, parameters.activations], "lr": _CELL_RATE})
    best = Best(
        Tensors.of([tensor.clone() for tensor in parameters.flat]),
        torch.full((restarts,), torch.inf),
        torch.zeros(restarts, dtype=torch.int64),
    )
    for tensor in parameters.flat if switches.cells == "learned" else parameters.crossbars:
        tensor.requires_grad_()
    optimizer = torch.optim.Adam(groups, fused=True)
    tolerance *= switches.training == "variation_aware"
    # The same rows and instances in every epoch, so that a lucky draw is not taken for progress.
    validation = validation.sample(switches.rows, generator)
    validation_prints = model.draw(switches.draws, tolerance, generator)
    epoch = 0
    while (waiting := epoch - best.epoch <= switches.patience).any():
        factors = model.draw(switches.draws, tolerance, generator)
        rows = training.sample(switches.rows, generator)
        optimizer.zero_grad()
        expected_loss(model, parameters, factors, rows).sum().backward()
        optimizer.step()
        with torch.no_grad():
            loss = expected_loss(model, parameters, validation_prints, validation)
            better = waiting & (loss < best.loss)
            pairs = zip(parameters.flat, best.parameters.flat, strict=True)
            kept = Tensors.of([new.where(better[:, None, None], old) for new, old in pairs])
        best = Best(kept, loss.where(better, best.loss), best.epoch.where(~better, epoch))
        epoch += 1
        yield best
