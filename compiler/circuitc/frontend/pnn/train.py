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

_TRAINING = Effort(tolerance=1e-2, iterations=12)
_SCORING = Effort(tolerance=1e-3)
_VALIDATION_LANES, _PRINTS_FOR_A_ROW = 8192, 2 * LANES
_REMEMBERED_VOLTS = 2_000_000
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


def train(
    problem: Problem,
    topology: Topology,
    report: Callable[[int, int], None],
    start: np.ndarray | None = None,
) -> list[Finalist]:
    """From random parameters, or onward from those of a screening."""
    recipe, run = problem.recipe, Run(problem, topology, start)

    def steps_at(*shares: float) -> set[int]:
        return {max(1, round(share * recipe.steps)) for share in shares}

    culls, calibrations = steps_at(*recipe.culls), steps_at(*_CALIBRATIONS)
    prunings = steps_at(*recipe.on_grid)
    for step in range(recipe.steps):
        if step in culls:
            run.cull()
        if step in prunings:
            run.prune()
        if step in calibrations and run.prices.has_limits:
            run.calibrate()
        run.step(step)
        report(step + 1, recipe.steps)
    return run.finalists()


class _Guesses:
    """Where Newton's method starts: at the volts that a row had when it was last seen.

    The rows of a large table share places, and so start from another row's volts.
    """

    def __init__(self, networks: int, rows: int, nodes: int) -> None:
        places = max(1, min(rows, _REMEMBERED_VOLTS // (networks * nodes)))
        self.volts = np.zeros((networks, places, nodes), np.float32)

    @property
    def typical(self) -> np.ndarray:
        return self.volts.mean(axis=1)[:, None, :, None].repeat(LANES, 3)

    def of(self, picks: np.ndarray) -> np.ndarray:
        return self.volts[:, self._places(picks)].swapaxes(2, 3)

    def remember(self, picks: np.ndarray, volts: np.ndarray) -> None:
        self.volts[:, self._places(picks)] = volts.swapaxes(2, 3)

    def _places(self, picks: np.ndarray) -> np.ndarray:
        return picks.reshape(-1, LANES) % self.volts.shape[1]


class Run:
    """The state of training, with a row for each restart that is still going."""

    def __init__(
        self,
        problem: Problem,
        topology: Topology,
        start: np.ndarray | None = None,
        trains_on: np.ndarray | None = None,
    ) -> None:
        """`trains_on` [network, row] keeps some of the rows from each network."""
        rng = np.random.default_rng([problem.task.seed, *topology.hidden])
        self.model = model = Model(problem, topology, rng)
        self.recipe, self.trains_on = problem.recipe, trains_on
        self.rows = model.parameters.start(self.recipe.restarts, rng) if start is None else start
        self.head_start = 0.0 if start is None else self.recipe.head_start
        picks = model.feed.picks(problem.dataset.train, self.recipe.steps * self.recipe.batch)
        self.picks, count = picks.reshape(self.recipe.steps, -1), len(self.rows)
        self.prices, self.before_grid = Prices(problem, count), self.rows
        self.structure: Structure | None = None
        self.mean, self.square, self.size_gradient = np.zeros((3, *self.rows.shape))
        self.guesses = _Guesses(
            count, len(problem.dataset.train.labels), len(model.bench.plan.nodes)
        )
        self.standing, self.costs = np.zeros(count), np.ones((count, 3))

    def step(self, step: int) -> None:
        model, recipe, picks, elapsed = (
            self.model,
            self.recipe,
            self.picks[step],
            step / len(self.picks),
        )
        progress = self.head_start + (1 - self.head_start) * elapsed
        severity = recipe.overshoot * min(1, progress / recipe.full_variation)
        data = model.problem.dataset.train
        batch = model.feed.batch(data, picks, severity, recipe.jitter / math.sqrt(len(data.labels)))
        if self.trains_on is not None:
            batch = batch.counting(self.trains_on[:, picks])
        prices = self.prices.adapt(self.costs) * min(1, 2 * progress + 0.1)
        networks = model.networks(self.rows, self.structure)
        trial = model.run(networks, batch, progress, _TRAINING, self.guesses.of(picks))
        self.guesses.remember(picks, trial.solution.volts[:, :, 0])
        if step % _SIZE_INTERVAL == 0:
            self.costs[:, 1:], self.size_gradient = model.costs(networks, prices[:, 1:])
        gradient = model.backward(networks, batch, trial, prices[:, 0]) + self.size_gradient
        warming = min(1, 0.1 + 3 * elapsed / recipe.warm_up)
        self._descend(gradient, step + 1, warming * (1 + math.cos(math.pi * elapsed)) / 2)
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
        self.size_gradient, self.guesses.volts = self.size_gradient[kept], self.guesses.volts[kept]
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

    def scores(self, counted: np.ndarray | None = None) -> tuple[np.ndarray, np.ndarray]:
        """Each network's priced loss and its accuracy, on the validation rows that are counted."""
        model, validation = self.model, self.model.problem.dataset.validation
        lanes = min(_VALIDATION_LANES, _PRINTS_FOR_A_ROW * len(validation.labels))
        picks = model.feed.picks(validation, lanes)
        batch = model.feed.batch(validation, picks, 1)
        batch = batch if counted is None else batch.counting(counted[:, picks])
        networks = model.networks(self.rows, self.structure)
        trial = model.run(networks, batch, 1, _SCORING, self.guesses.typical)
        costs = _COST_SHARE * np.log(self.costs) @ self.prices.base
        return trial.loss + costs, model.accuracy(trial, batch)

    def finalists(self) -> list[Finalist]:
        scores, _ = self.scores()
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
