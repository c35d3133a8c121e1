"""Trains many restarts of one topology as a batch, and scores them on validation rows."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import torch

from circuitc.frontend.pnn.candidate import Candidate
from circuitc.frontend.pnn.model import Model
from circuitc.frontend.pnn.prices import Prices
from circuitc.frontend.pnn.problem import Problem
from circuitc.middle.pnn.topology import Network, Topology
from circuitc.sim.dc import Effort

_TRAINING = Effort(tolerance=1e-2, iterations=12, stragglers=2)
_SCORING = Effort(tolerance=1e-3)
_VALIDATION_LANES = 8192
_SIZE_INTERVAL = 8
"""Area and settling time change slowly, so their gradient serves this many steps."""
_COST_SHARE = 0.25
"""Of the prices, when finished networks are compared: there, accuracy comes first."""
_CALIBRATIONS = (0.2, 0.35, 0.5, 0.65, 0.81, 0.88, 0.94)


class Finalist(NamedTuple):
    candidate: Candidate
    """On the print grid."""
    before_grid: Candidate
    score: float
    """The validation loss with the price of its costs."""


def train(problem: Problem, topology: Topology, report: Callable[[int], None]) -> list[Finalist]:
    recipe = problem.recipe
    rng = np.random.default_rng([problem.task.seed, *topology.hidden])
    run = _Run(Model(problem, topology, rng), rng)
    order = run.model.feed.picks(problem.dataset.train, recipe.steps * recipe.batch)

    def steps_at(*shares: float) -> set[int]:
        return {max(1, round(share * recipe.steps)) for share in shares}

    culls, calibrations = steps_at(*recipe.culls), steps_at(*_CALIBRATIONS)
    settlings = steps_at(*recipe.on_grid)
    for step, picks in enumerate(order.reshape(recipe.steps, -1)):
        if step in culls:
            run.cull()
        if step in settlings:
            run.settle_parts()
        if step in calibrations and run.prices.has_limits:
            run.calibrate()
        run.step(step, picks)
        report(step + 1)
    return run.finalists()


class _Run:
    """The state of training, with a row for each restart that is still going."""

    def __init__(self, model: Model, rng: np.random.Generator) -> None:
        problem, recipe = model.problem, model.problem.recipe
        self.model, self.recipe, self.prices = model, recipe, Prices(problem, recipe.restarts)
        self.rows = self.before_grid = model.parameters.start(recipe.restarts, rng)
        self.settled: np.ndarray | None = None
        self.mean, self.square, self.size_gradient = torch.zeros(3, *self.rows.shape)
        self.typical_volts = np.zeros((recipe.restarts, 1, 1, 1))
        self.standing, self.costs = np.zeros(recipe.restarts), np.ones((recipe.restarts, 3))

    def step(self, step: int, picks: np.ndarray) -> None:
        model, recipe, progress = self.model, self.recipe, step / self.recipe.steps
        severity = recipe.overshoot * min(1, progress / recipe.full_variation)
        data = model.problem.dataset.train
        batch = model.feed.batch(data, picks, severity, recipe.jitter / math.sqrt(len(data.labels)))
        prices = self.prices.adapt(self.costs) * min(1, 2 * progress + 0.1)
        rows = self.rows.detach().requires_grad_()
        values = model.values(rows, self.settled)
        if step % _SIZE_INTERVAL == 0:
            sizes = model.sizes(values)
            priced = (prices[:, 1:] * sizes.log()).sum()
            (self.size_gradient,) = torch.autograd.grad(priced, rows, retain_graph=True)
            self.costs[:, 1:] = sizes.detach().numpy()
        loss, watts, self.typical_volts = model.run(
            rows, values, batch, progress, _TRAINING, self.typical_volts
        )
        (gradient,) = torch.autograd.grad((loss + prices[:, 0] * watts.log()).sum(), rows)
        pace = (
            min(1, 0.1 + 3 * progress / recipe.warm_up) * 0.5 * (1 + math.cos(math.pi * progress))
        )
        self._descend((gradient + self.size_gradient).nan_to_num(0, 0, 0), step + 1, pace)
        self.standing += 0.05 * (np.nan_to_num(loss.detach().numpy(), nan=10) - self.standing)
        self.costs[:, 0] += max(0.2, 1 / (step + 1)) * (watts.detach().numpy() - self.costs[:, 0])

    def _descend(self, gradient: torch.Tensor, count: int, pace: float) -> None:
        """Projected Adam. torch.optim has no rate for each column, and cannot drop rows."""
        parameters = self.model.parameters
        self.mean.lerp_(gradient, 0.1)
        self.square.lerp_(gradient * gradient, 0.02)
        pace *= math.sqrt(1 - 0.98**count) / (1 - 0.9**count)
        moved = self.rows.addcdiv(
            self.mean * parameters.rates, self.square.sqrt() + 1e-8, value=-pace
        )
        self.rows = moved.clamp_(parameters.low, parameters.high)

    def cull(self) -> None:
        """Stop the worse half."""
        ranking = np.argsort(self.standing + self.prices.penalty(self.costs), kind="stable")
        kept = ranking[: (len(ranking) + 1) // 2]
        for name in (
            "rows",
            "mean",
            "square",
            "size_gradient",
            "typical_volts",
            "standing",
            "costs",
        ):
            setattr(self, name, getattr(self, name)[kept])
        self.prices.keep(kept)

    def settle_parts(self) -> None:
        """Decide which parts are printed. From here on, every value is on the grid."""
        if self.settled is None:
            self.before_grid = self.rows
        self.settled = self.model.printable(self.rows, self.settled)

    def calibrate(self) -> None:
        candidates = self._candidates(self.rows, self.settled)
        self.prices.calibrate(self.costs, np.array([c.limited_costs for c in candidates]))

    def finalists(self) -> list[Finalist]:
        model, validation = self.model, self.model.problem.dataset.validation
        batch = model.feed.batch(validation, model.feed.picks(validation, _VALIDATION_LANES), 1)
        loss = model.run(self.rows, model.values(self.rows, self.settled), batch, 1, _SCORING).loss
        scores = loss.nan_to_num(10).numpy() + _COST_SHARE * np.log(self.costs) @ self.prices.base
        stages = self._candidates(self.rows, self.settled), self._candidates(self.before_grid, None)
        return list(map(Finalist, *stages, scores.tolist()))

    def _candidates(self, rows: torch.Tensor, settled: np.ndarray | None) -> list[Candidate]:
        model = self.model
        return [
            Candidate(model.problem, Network(model.topology, values), model.inputs(row))
            for row, values in zip(rows, model.values(rows, settled).double().numpy(), strict=True)
        ]
