"""Clips each image's gradient, so that no single image dominates a batch."""

import numpy as np
from numpy import float32 as f32

_MOST_GAIN = 2.0
"""As a multiple of the batch's median gain."""
_TINY = f32(1e-20)


def clip_factors(grad_outputs: np.ndarray, grad_drives: np.ndarray) -> np.ndarray:
    """From gradients with a column for each image, a factor of at most 1 for each image.

    A ring whose input currents cancel is near an unstable phase, and amplifies a gradient by
    thousands.
    """
    before, after = (
        np.linalg.norm(gradient.reshape(-1, gradient.shape[-1]), axis=0)
        for gradient in (grad_outputs, grad_drives)
    )
    gains = np.nan_to_num(after / (before + _TINY))
    return np.minimum(1, _MOST_GAIN * np.median(gains) / (gains + _TINY)).astype(f32)
