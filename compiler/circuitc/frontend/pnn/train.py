"""Trains many restarts of one topology as a batch, and scores them on validation rows."""

import math
from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from circuitc.compute.lanes import LANES
from circuitc.frontend.pnn.candidate import Candidate
from circuitc.frontend.pnn.model import Model, Structure
from circuitc.frontend.pnn.prices import Prices
from circuitc.frontend.pnn.problem import Problem
from circuitc.frontend.pnn.topology import Topology
from circuitc.sim.nodal import Effort

_TRAINING = Effort(tolerance=1e-2, iterations=12, stragglers=0)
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
    prunings = steps_at(*recipe.on_grid)
    for step, picks in enumerate(order.reshape(recipe.steps, -1)):
        if step in culls:
            run.cull()
        if step in prunings:
            run.prune()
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
        self.structure: Structure | None = None
        self.mean, self.square, self.size_gradient = np.zeros((3, *self.rows.shape))
        self.typical_volts = np.zeros((recipe.restarts, 1, len(model.bench.plan.nodes), LANES))
        self.standing, self.costs = np.zeros(recipe.restarts), np.ones((recipe.restarts, 3))

    def step(self, step: int, picks: np.ndarray) -> None:
        model, recipe, progress = self.model, self.recipe, step / self.recipe.steps
        severity = recipe.overshoot * min(1, progress / recipe.full_variation)
        data = model.problem.dataset.train
        batch = model.feed.batch(data, picks, severity, recipe.jitter / math.sqrt(len(data.labels)))
        prices = self.prices.adapt(self.costs) * min(1, 2 * progress + 0.1)
        networks = model.networks(self.rows, self.structure)
        trial = model.run(networks, batch, progress, _TRAINING, self.typical_volts)
        if step % _SIZE_INTERVAL == 0:
            self.costs[:, 1:], self.size_gradient = model.costs(networks, prices[:, 1:])
            self.typical_volts[:] = trial.solution.volts.mean(axis=(1, 4))[..., None]
        gradient = model.backward(networks, batch, trial, prices[:, 0]) + self.size_gradient
        warming = min(1, 0.1 + 3 * progress / recipe.warm_up)
        self._descend(gradient, step + 1, warming * (1 + math.cos(math.pi * progress)) / 2)
        self.standing += 0.05 * (trial.loss - self.standing)
        self.costs[:, 0] += max(0.2, 1 / (step + 1)) * (trial.watts - self.costs[:, 0])

    def _descend(self, gradient: np.ndarray, count: int, pace: float) -> None:
        """Projected Adam, with a learning rate for each parameter."""
        parameters = self.model.parameters
        gradient[~np.isfinite(gradient)] = 0
        self.mean += 0.1 * (gradient - self.mean)
        self.square += 0.02 * (gradient * gradient - self.square)
        rates = parameters.rates * (pace * math.sqrt(1 - 0.98**count) / (1 - 0.9**count))
        self.rows = parameters.project(
            self.rows - rates * self.mean / (np.sqrt(self.square) + 1e-8)
        )

    def cull(self) -> None:
        """Stop the worse half."""
        ranking = np.argsort(self.standing + self.prices.penalty(self.costs), kind="stable")
        kept = ranking[: (len(ranking) + 1) // 2]
        self.rows, self.mean, self.square = self.rows[kept], self.mean[kept], self.square[kept]
        self.size_gradient, self.typical_volts = self.size_gradient[kept], self.typical_volts[kept]
        self.standing, self.costs = self.standing[kept], self.costs[kept]
        self.prices.keep(kept)

    def prune(self) -> None:
        """Decide which parts are printed. From here on, every value is on the grid."""
        if self.structure is None:
            self.before_grid = self.rows
        self.structure = self.model.pruned(self.rows, self.structure)

    def calibrate(self) -> None:
        candidates = self._candidates(self.rows, self.structure)
        self.prices.calibrate(self.costs, np.array([c.limited_costs for c in candidates]))

    def finalists(self) -> list[Finalist]:
        model, validation = self.model, self.model.problem.dataset.validation
        batch = model.feed.batch(validation, model.feed.picks(validation, _VALIDATION_LANES), 1)
        networks = model.networks(self.rows, self.structure)
        loss = model.run(networks, batch, 1, _SCORING, self.typical_volts).loss
        scores = loss + _COST_SHARE * np.log(self.costs) @ self.prices.base
        stages = (
            self._candidates(self.rows, self.structure),
            self._candidates(self.before_grid, None),
        )
        return list(map(Finalist, *stages, scores.tolist()))

    def _candidates(self, rows: np.ndarray, structure: Structure | None) -> list[Candidate]:
        model = self.model
        return [
            Candidate(model.problem, model.topology, values, model.inputs(row))
            for row, values in zip(rows, model.networks(rows, structure).values, strict=True)
        ]
