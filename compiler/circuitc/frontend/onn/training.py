"""Gradient descent through a model of the network, with checkpoints to resume from."""

import time
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import torch
from torch import nn

from circuitc.data.dataset import Rows
from circuitc.frontend.onn.network import Network
from circuitc.frontend.onn.warping import warped
from circuitc.frontend.onn.weights import Weights
from circuitc.progress import Progress

Model = Callable[[torch.Tensor, torch.Tensor, np.ndarray, np.random.Generator], torch.Tensor]

SECONDS_BETWEEN_SAVES = 10.0
_RING_PRUNING = np.linspace(0.04, 0.2, 5)
_RESISTOR_PRUNING = np.linspace(0.3, 0.7, 9)
"""When parts are dropped, as shares of a stage."""
_DRIVE_LEARNING_RATE = 0.1
_HEAD_LEARNING_RATE = 0.05
"""These two are multiples of the couplings' learning rate."""


@dataclass(frozen=True)
class Stage:
    name: str
    model: Callable[[Network], Model]
    steps: int
    batch: int
    learning_rate: float
    image_shape: tuple[int, int] | None
    resistors: int | None = None
    input_rings: int | None = None
    """Prune down to so many of each."""


class Learner(nn.Module):
    def __init__(self, weights: Weights, objective: nn.Module) -> None:
        super().__init__()
        self.weights, self.objective = weights, objective

    def phases(self, model: Model, drive: np.ndarray, rng: np.random.Generator) -> torch.Tensor:
        """The outputs' phases, for rows of input phases."""
        weights, features = self.weights, self.weights.network.features
        ring_phases = np.where(features[:, None] >= 0, drive.T[features.clip(min=0)], 0)
        conductance = weights.conductance()
        return (
            model(conductance, weights.drives(conductance), ring_phases, rng)
            - weights.reference_phase
        )

    def loss(self, model: Model, rows: Rows, rng: np.random.Generator) -> torch.Tensor:
        return self.objective(
            self.phases(model, rows.values, rng), torch.tensor(rows.labels).long()
        )


def _batch(rows: Rows, stage: Stage, rng: np.random.Generator) -> Rows:
    picked = rng.choice(len(rows.labels), stage.batch, replace=stage.batch > len(rows.labels))
    values, shape = rows.values[picked], stage.image_shape
    return Rows(warped(values, shape, rng) if shape else values, rows.labels[picked])


def fit(
    learner: Learner, stage: Stage, rows: Rows, seed: int, progress: Progress, checkpoint: Path
) -> None:
    """Train in place, carrying on from the checkpoint if there is one.

    Each step's rng is seeded by its number, so a resumed run ends where a whole one would.
    """
    weights = learner.weights
    shares = (1, _DRIVE_LEARNING_RATE, _HEAD_LEARNING_RATE)
    groups = [
        [weights.strengths],
        [weights.amplitudes, weights.biases, weights.reference_phase],
        list(learner.objective.parameters()),
    ]
    optimizer = torch.optim.Adam([{"params": group} for group in groups], betas=(0.9, 0.99))
    first = _resume(checkpoint, learner, optimizer)
    rings = _budgets(stage.steps * _RING_PRUNING, int(weights.is_input.sum()), stage.input_rings)
    resistors = _budgets(stage.steps * _RESISTOR_PRUNING, len(weights.alive), stage.resistors)
    model, saved = None, time.monotonic()
    for step in range(first, stage.steps):
        if step in rings:
            weights.keep_inputs(rings[step])
        if step in resistors:
            weights.prune(resistors[step])
        if model is None or step in rings or step in resistors:
            model = stage.model(weights.as_network())
        schedule = min(1, (step + 1) / 10) * (1 + np.cos(np.pi * step / stage.steps)) / 2
        for group, share in zip(optimizer.param_groups, shares, strict=True):
            group["lr"] = stage.learning_rate * share * schedule
        rng = np.random.default_rng([seed, stage.steps, step])
        optimizer.zero_grad()
        learner.loss(model, _batch(rows, stage, rng), rng).backward()
        _normalize_gradients(learner)
        optimizer.step()
        weights.project()
        if time.monotonic() - saved > SECONDS_BETWEEN_SAVES or step + 1 == stage.steps:
            _save(checkpoint, learner, optimizer, step + 1)
            saved = time.monotonic()
        progress(stage.name, step + 1, stage.steps)


def _normalize_gradients(learner: Learner) -> None:
    """Scale the gradient to unit norm, so that every batch counts the same."""
    gradients = [p.grad.nan_to_num_(0, 0, 0) for p in learner.parameters() if p.grad is not None]
    size = torch.stack([gradient.norm() for gradient in gradients]).norm()
    for gradient in gradients:
        gradient /= size.clamp(min=1e-20)


def _budgets(steps: np.ndarray, candidates: int, most: int | None) -> dict[int, int]:
    """How many parts may remain, at each step that drops some."""
    if not (most and candidates):
        return {}
    counts = np.geomspace(candidates, min(most, candidates), len(steps))
    return {int(step): round(count) for step, count in zip(steps, counts, strict=True)}


def _save(path: Path, learner: Learner, optimizer: torch.optim.Optimizer, step: int) -> None:
    arrays = {name: value.numpy() for name, value in learner.state_dict().items()}
    for name, parameter in learner.named_parameters():
        arrays |= {f"{name}/{k}": value.numpy() for k, value in optimizer.state[parameter].items()}
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_suffix(".partial.npz")
    np.savez(partial, step=step, **arrays)
    partial.replace(path)


def _resume(path: Path, learner: Learner, optimizer: torch.optim.Optimizer) -> int:
    """The steps that are already done."""
    if not path.is_file():
        return 0
    with np.load(path, allow_pickle=False) as stored:
        arrays = {name: torch.tensor(stored[name]) for name in stored}
    learner.load_state_dict({name: arrays[name] for name in learner.state_dict()})
    for name, parameter in learner.named_parameters():
        own = (key for key in arrays if key.startswith(f"{name}/"))
        optimizer.state[parameter] = {key.partition("/")[2]: arrays[key] for key in own}
    return int(arrays["step"])
