"""Fits the surrogate network to sizings and their tanh shapes."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.neural_network import MLPRegressor

from circuitc.kit.sizing import SizingSpace
from circuitc.kit.surrogate import Surrogate

_ITERATIONS = 1200


def fit_surrogate(
    space: SizingSpace, sizings: np.ndarray, shapes: np.ndarray, hidden: tuple[int, ...], seed: int
) -> Surrogate:
    """Train on standardised features and targets, then fold both scalings into the layers."""
    mixing = _feature_matrix(space)
    features = np.log(sizings) @ mixing
    targets = np.column_stack([shapes[:, :3], np.log(shapes[:, 3])])
    (x_mean, x_scale), (y_mean, y_scale) = _moments(features), _moments(targets)
    network = MLPRegressor(
        hidden_layer_sizes=hidden,
        activation="tanh",
        solver="lbfgs",
        max_iter=_ITERATIONS,
        tol=0,
        random_state=seed,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        network.fit(
            ((features - x_mean) / x_scale).astype("f4"),
            ((targets - y_mean) / y_scale).astype("f4"),
        )
    first, *inner, last = zip(network.coefs_, network.intercepts_, strict=True)
    layers = [
        (mixing / x_scale @ first[0], first[1] - x_mean / x_scale @ first[0]),
        *inner,
        (last[0] * y_scale, last[1] * y_scale + y_mean),
    ]
    return Surrogate(
        tuple((weights.astype("f4"), biases.astype("f4")) for weights, biases in layers)
    )


def _feature_matrix(space: SizingSpace) -> np.ndarray:
    """From log values to those, and the log ratios of each divider and each W/L."""
    values = np.eye(len(space.slots))
    ratios = [values[a] - values[b] for a, b in (*space.larger, *space.aspects)]
    return np.vstack([values, *ratios]).T


def _moments(columns: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """A cell may fix a value, whose column then has no spread to divide by."""
    return columns.mean(axis=0), np.maximum(columns.std(axis=0), 1e-3)
