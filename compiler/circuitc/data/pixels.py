"""A dataset of images. All pixels share one scale, so that an image keeps its look."""

from typing import Any

import numpy as np
import pandas as pd

from circuitc.circuit.design import Input
from circuitc.circuit.names import port_names
from circuitc.data import images, limits
from circuitc.data.classes import classify_rows, find_classes
from circuitc.data.dataset import Dataset, Rows, summary
from circuitc.data.frames import from_frame
from circuitc.data.scaling import line_through
from circuitc.data.split import HELD_OUT, deal
from circuitc.data.table import Table
from circuitc.spec.task import Task
from circuitc.spec.units import counted

_MOST_VALIDATION = 5000
"""More would only slow training down."""


def image_dataset(source: images.Images, task: Task, swing: tuple[float, float]) -> Dataset:
    for key in ("features", "ignore", "categorical", "volts"):
        if getattr(task.data, key):
            raise task.error(
                f"data.{key}", "applies to tables, and the source is images; remove it"
            )
    names = list(images.pixel_names(source.shape))
    limits.INPUTS.enforce(len(names), f"{task.data.source}, without data.resize")
    sets = _given_sets(source, task)
    tables = {role: _labels(labels, task) for role, (_, labels) in sets.items()}
    classes, notes = find_classes(tables["train"], "label", task)

    rows: dict[str, Rows] = {}
    for role, (pixels, _) in sets.items():
        labels, left_out = classify_rows(tables[role], "label", classes, task.data.classes)
        dealt = {role: labels >= 0}
        if role == "train":
            dealt = deal(labels, sets, task, _MOST_VALIDATION if "test" in sets else None)
        rows |= {
            name: Rows(pixels[which].astype(float), labels[which]) for name, which in dealt.items()
        }
        notes += left_out

    # An oscillator stands for each pixel of the grid, but a pNN needs no pad for a blank one.
    used = (np.ptp(rows["train"].values, axis=0) > 0) | (task.network.type == "onn")
    if not used.any():
        raise task.error("data.source", "all the training images are the same")
    if not used.all():
        notes.append(f"left out {counted((~used).sum(), 'pixel')} that no training image changes")
        rows = {role: Rows(part.values[:, used], part.labels) for role, part in rows.items()}
    line = line_through((0.0, 1.0), swing)
    pads = zip(port_names("in", names), names, used, strict=True)
    inputs = tuple(Input(port=port, feature=name, **line) for port, name, keep in pads if keep)
    return Dataset(
        rows["train"],
        rows["validation"],
        rows["test"],
        inputs=inputs,
        classes=classes,
        features=tuple(names),
        image_shape=source.shape,
        white=source.white,
        columns=dict.fromkeys(names, ()),
        notes=(*summary(rows, classes, "{}×{} pixels".format(*source.shape)), *notes),
    )


def _given_sets(source: images.Images, task: Task) -> dict[str, tuple[np.ndarray, Any]]:
    """Pixels and labels of the source, and of each set that it or the task holds out."""
    sets = {"train": (source.pixels[: source.test_from], source.labels[: source.test_from])}
    if source.test_from is not None:
        sets["test"] = (source.pixels[source.test_from :], source.labels[source.test_from :])
    for role in HELD_OUT:
        if (written := getattr(task.data, role)) is None:
            continue
        if not images.is_images(written, task.folder):
            raise task.error(f"data.{role}", "is no folder of images, as the source is")
        other = images.read_images(written, task.folder, task.data.resize)
        if other.shape != source.shape:
            raise task.error(f"data.{role}", "has images of another size; set data.resize")
        sets[role] = (other.pixels, other.labels)
    return sets


def _labels(labels: Any, task: Task) -> Table:
    return from_frame(pd.DataFrame({"label": labels}), task.data.source)
