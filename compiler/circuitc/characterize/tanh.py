"""Least-squares fits of `offset + swing · tanh((v − trip) · gain)` to many transfer curves at once.

These are the paper's η1..η4. The gain is positive, so an inverting cell has a negative swing.
"""

import numpy as np

SHAPE_NAMES = ("offset", "swing", "trip", "gain")
_STEPS = 25
_CHUNK = 128  # curves fitted together: their Jacobians stay in the cache


def tanh_curves(shapes: np.ndarray, volts: np.ndarray) -> np.ndarray:
    """The curves [n, point] that shapes [n, 4] describe."""
    offset, swing, trip, gain = shapes.T[:, :, None]
    return offset + swing * np.tanh((volts - trip) * gain)


def fit_tanh(volts: np.ndarray, curves: np.ndarray) -> np.ndarray:
    """The shapes [n, 4] nearest to curves [n, point], at rising input volts of any spacing."""
    volts = np.broadcast_to(volts, curves.shape)
    chunks = (slice(start, start + _CHUNK) for start in range(0, len(curves), _CHUNK))
    return np.concatenate([_levenberg_marquardt(volts[chunk], curves[chunk]) for chunk in chunks])


def r_squared(true: np.ndarray, predicted: np.ndarray) -> np.ndarray:
    """The share of each column's variance that `predicted` explains."""
    return 1 - np.mean((true - predicted) ** 2, axis=0) / np.var(true, axis=0)


def _first_guess(volts: np.ndarray, curves: np.ndarray) -> np.ndarray:
    """Levels from the two ends; trip and gain from the steepest point."""
    offset = (curves[:, -1] + curves[:, 0]) / 2
    swing = (curves[:, -1] - curves[:, 0]) / 2
    slopes = np.abs(np.gradient(curves, axis=1) / np.gradient(volts, axis=1))
    trip = volts[np.arange(len(volts)), slopes.argmax(axis=1)]
    gain = (slopes.max(axis=1) + 1e-12) / (np.abs(swing) + 1e-12)
    return np.column_stack([offset, swing, trip, gain])


def _levenberg_marquardt(volts: np.ndarray, curves: np.ndarray) -> np.ndarray:
    weights = np.sqrt(np.gradient(volts, axis=1))  # each point counts for the volts it covers
    shapes = _first_guess(volts, curves)
    misfit = weights * (tanh_curves(shapes, volts) - curves)
    damping = np.full(len(curves), 1e-3)
    for _ in range(_STEPS):
        jacobian = weights[:, None] * _jacobian(shapes, volts)
        normal = jacobian @ jacobian.transpose(0, 2, 1)
        normal += np.eye(4) * (damping[:, None, None] * normal + 1e-18)
        step = np.linalg.solve(normal, jacobian @ misfit[:, :, None])[:, :, 0]
        trial = weights * (tanh_curves(shapes - step, volts) - curves)
        better = ((trial**2).sum(axis=1) < (misfit**2).sum(axis=1)) & (step[:, 3] < shapes[:, 3])
        shapes[better] -= step[better]
        misfit[better] = trial[better]
        damping *= np.where(better, 0.2, 8.0)
        if np.abs(step).max() < 1e-7:
            break
    return shapes


def _jacobian(shapes: np.ndarray, volts: np.ndarray) -> np.ndarray:
    _, swing, trip, gain = shapes.T[:, :, None]
    bend = np.tanh((volts - trip) * gain)
    slope = swing * (1 - bend**2)
    return np.stack([np.ones_like(bend), bend, -slope * gain, slope * (volts - trip)], axis=1)
