"""Bends each training image a little, so that a network learns shapes and not its examples."""

import numpy as np

_SHIFT = 0.02
_STRETCH = 0.06
"""Standard deviations as shares of a side: of the centre's move, and of an edge's against it."""


def warped(phases: np.ndarray, shape: tuple[int, int], rng: np.random.Generator) -> np.ndarray:
    """Each row under an affine map of its own, to first order, which blurs nothing."""
    images = phases.reshape(-1, *shape)
    rows, columns = np.meshgrid(*(np.linspace(-1, 1, side) for side in shape), indexing="ij")
    fields = np.array([np.full(shape, _SHIFT), _STRETCH * rows, _STRETCH * columns])
    change = sum(
        np.tensordot(rng.standard_normal((len(images), 3)), fields, 1)
        * np.gradient(images, 1 / side, axis=axis)
        for axis, side in enumerate(shape, start=1)
        if side > 1
    )
    return (images + change).clip(0, np.pi).reshape(phases.shape).astype(phases.dtype)
