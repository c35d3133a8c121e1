"""Keeps single images from drowning a batch's gradient."""

import numpy as np
from numpy import float32 as f32

_MOST_GAIN = 2.0
"""Against the batch's median."""
_TINY = f32(1e-20)


def image_weights(by_outputs: np.ndarray, by_drives: np.ndarray) -> np.ndarray:
    """From gradients with a column for each image, a weight of at most 1 for each image.

    A ring whose pulls cancel balances on a knife's edge, and multiplies a gradient by thousands.
    """
    before, after = (
        np.linalg.norm(gradient.reshape(-1, gradient.shape[-1]), axis=0)
        for gradient in (by_outputs, by_drives)
    )
    gains = np.nan_to_num(after / (before + _TINY))
    return np.minimum(1, _MOST_GAIN * np.median(gains) / (gains + _TINY)).astype(f32)
