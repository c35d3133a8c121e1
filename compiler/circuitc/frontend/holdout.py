"""A design's test rows, and the simple classifiers that its accuracy is shown beside."""

from collections import deque
from collections.abc import Callable

import numpy as np

from circuitc.circuit.design import Design, drive
from circuitc.circuit.holdout import Holdout, Logistic, Threshold, column_name
from circuitc.circuit.vectors import Vectors, evenly
from circuitc.data import Dataset
from circuitc.protocols import protocol_of

MAX_ROWS = 50_000
"""Beyond this, an even sample of the training rows is enough for models this small."""


def with_test_rows(design: Design, dataset: Dataset) -> tuple[Design, Vectors]:
    protocol, train, test = protocol_of(design), dataset.train, dataset.test
    rows = evenly(len(test.labels), protocol.most_test_rows(len(test.labels)))
    sample = evenly(len(train.labels), MAX_ROWS)
    training = train.values[sample], train.labels[sample], len(dataset.classes)
    holdout = Holdout(
        rows=len(rows),
        grouped=test.groups is not None,
        columns=tuple(map(column_name, dataset.inputs)),
        threshold=fit_threshold(*training),
        logistic=fit_logistic(*training),
    )
    values, groups = test.values[rows], None if test.groups is None else test.groups[rows]
    inputs = drive(design.inputs, values[:, holdout.positions(design.inputs)])
    vectors = Vectors(inputs, protocol.respond(inputs).outputs, test.labels[rows], values, groups)
    return design.model_copy(update={"holdout": holdout}), vectors


def fit_threshold(values: np.ndarray, labels: np.ndarray, classes: int) -> Threshold:
    """The cut that gets the most rows right, halfway between two neighbouring values."""
    totals = np.bincount(labels, minlength=classes)
    commonest = int(totals.argmax())
    most, best = totals.max(), Threshold(column=0, cut=0, below=commonest, above=commonest)
    for column, series in enumerate(values.T):
        levels, level_of = np.unique(series.astype(float), return_inverse=True)
        counts = np.bincount(level_of * classes + labels, minlength=len(levels) * classes)
        below = counts.reshape(-1, classes).cumsum(axis=0)
        above = totals - below
        right = below.max(axis=1) + above.max(axis=1)
        if right[at := right.argmax()] > most:
            sides = {"below": int(below[at].argmax()), "above": int(above[at].argmax())}
            most, best = (
                right[at],
                Threshold(column=column, cut=levels[at : at + 2].mean(), **sides),
            )
    return best


def fit_logistic(values: np.ndarray, labels: np.ndarray, classes: int) -> Logistic:
    """scikit-learn's default model on standardized columns, without its second of import time."""
    values = values.astype(float)
    mean, scale = values.mean(axis=0), np.where(np.ptp(values, axis=0), values.std(axis=0), 1)
    rows = np.c_[(values - mean) / scale, np.ones(len(values))]
    targets = np.eye(classes)[labels]
    # Two classes split one weight vector between them, which halves its squared norm.
    penalty = np.r_[np.full(len(mean), 2 if classes == 2 else 1), 0]

    def loss_and_gradient(flat: np.ndarray) -> tuple[float, np.ndarray]:
        weights = flat.reshape(classes, -1)
        logits = rows @ weights.T
        logs = logits - np.logaddexp.reduce(logits, axis=1, keepdims=True)
        loss = (penalty * weights**2).sum() / 2 - (targets * logs).sum()
        gradient = penalty * weights + (np.exp(logs) - targets).T @ rows
        return loss / len(rows), gradient.ravel() / len(rows)

    fitted = _lbfgs(loss_and_gradient, np.zeros(classes * rows.shape[1])).reshape(classes, -1)
    weights = fitted[:, :-1] / scale
    return Logistic(weights=weights.tolist(), biases=(fitted[:, -1] - weights @ mean).tolist())


def _lbfgs(function: Callable[[np.ndarray], tuple[float, np.ndarray]], x: np.ndarray) -> np.ndarray:
    """Minimizes a strictly convex loss. Importing scipy's takes a twentieth of a small compile."""
    (loss, gradient), history = function(x), deque[tuple[np.ndarray, np.ndarray]](maxlen=10)
    for _ in range(300):
        if abs(gradient).max() < 1e-5:
            break
        step, alphas = -gradient, []
        for s, y in reversed(history):
            alphas.append(s @ step / (s @ y))
            step = step - alphas[-1] * y
        if history:
            step = step * (np.dot(*history[-1]) / np.sum(history[-1][1] ** 2))
        for (s, y), alpha in zip(history, reversed(alphas), strict=True):
            step = step + (alpha - y @ step / (s @ y)) * s
        while (found := function(x + step))[0] > loss + 1e-4 * (gradient @ step):
            step = step / 2
        if step @ (found[1] - gradient) <= 0:  # Rounding hides any further descent.
            break
        history.append((step, found[1] - gradient))
        x, (loss, gradient) = x + step, found
    return x
