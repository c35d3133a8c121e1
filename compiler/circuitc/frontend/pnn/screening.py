"""Cross-validation of a topology: a network for each fold, all trained as one batch."""

from collections.abc import Callable
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from circuitc.data import Dataset, Rows
from circuitc.frontend.pnn.problem import Problem
from circuitc.frontend.pnn.topology import Topology
from circuitc.frontend.pnn.train import Run


class Screening(NamedTuple):
    topology: Topology
    rows: np.ndarray
    """Each fold's trained parameters."""
    score: float
    """The loss on the held-out folds, with the price of the costs."""
    accuracy: float
    """On the held-out folds."""
    optimism: float
    """How much more often the networks are right on rows that they trained on."""


def pooled(dataset: Dataset) -> Dataset:
    """With the training and the validation rows together, in both roles."""
    both = dataset.train, dataset.validation
    own, other = (np.arange(len(r.labels)) if r.groups is None else r.groups for r in both)
    rows = Rows(
        np.vstack([rows.values for rows in both]),
        np.concatenate([rows.labels for rows in both]),
        np.concatenate([own, other + own.max() + 1]),
    )
    return replace(dataset, train=rows, validation=rows)


def folds_of(rows: Rows, count: int, rng: np.random.Generator) -> np.ndarray:
    """Each row's fold. A group stays together, and each class is spread over the folds."""
    assert rows.groups is not None
    _, firsts, group = np.unique(rows.groups, return_index=True, return_inverse=True)
    order = np.lexsort((rng.random(len(firsts)), rows.labels[firsts]))
    return (order.argsort() % count)[group]


def screen(problem: Problem, topology: Topology, report: Callable[[int, int], None]) -> Screening:
    """`problem` has pooled rows."""
    recipe, rows = problem.recipe.for_screening(), problem.dataset.train
    folds = folds_of(rows, recipe.restarts, np.random.default_rng(problem.task.seed))
    held_out = folds == np.unique(folds)[:, None]
    recipe = replace(recipe, restarts=len(held_out))
    run = Run(replace(problem, recipe=recipe), topology, trains_on=~held_out)
    for step in range(recipe.steps):
        run.step(step)
        report(step + 1, recipe.steps)
    (scores, unseen), (_, seen) = run.scores(held_out), run.scores(~held_out)
    optimism = max(float(np.mean(seen - unseen)), 0.0)
    return Screening(topology, run.rows, float(scores.mean()), float(unseen.mean()), optimism)
