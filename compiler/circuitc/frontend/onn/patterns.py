"""What a memory should recall for each class."""

from pathlib import Path

import numpy as np

from circuitc.data import images
from circuitc.data.dataset import Dataset, Rows
from circuitc.spec.task import Task


def class_means(rows: Rows, classes: int) -> np.ndarray:
    """Each class's mean training image, thresholded at half its peak."""
    means = np.array([rows.values[rows.labels == label].mean(axis=0) for label in range(classes)])
    return (means > means.max(axis=1, keepdims=True) / 2).astype(float)


def from_folder(folder: Path, dataset: Dataset, task: Task) -> np.ndarray:
    """The user's own: an image named after each class, in which the lighter half counts as set."""
    files = {file.stem: file for file in images.image_files(folder)}
    if missing := [name for name in dataset.classes if name not in files]:
        message = f"{folder} has no image for the class {missing[0]!r}; add {missing[0]}.png"
        raise task.error("network.patterns", message)
    shape = dataset.image_shape or (1, len(dataset.inputs))
    pixels = images.read_image_files([files[name] for name in dataset.classes], shape)
    return (pixels > 0.5).astype(float)
