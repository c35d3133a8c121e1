"""Small tables, and datasets loaded from them."""

from pathlib import Path

import numpy as np
import pandas as pd

from circuitc.data import load_dataset
from circuitc.kit import load_kit
from circuitc.spec.document import Document
from circuitc.spec.task import parse_task

KIT = load_kit("egt")


def sample(rows=60):
    rng = np.random.default_rng(0)
    return pd.DataFrame(
        {
            "temp": rng.normal(0, 20, rows).round(2),
            "mass": rng.uniform(500, 9000, rows).round(1),
            "lid": rng.choice(["open", "shut"], rows),
            "state": np.resize(["bad", "good", "good"], rows),
        }
    )


def load(source, seed=0, **data):
    """The dataset of a file, or of a frame that has its label in `state`."""
    in_memory = not isinstance(source, str | Path)
    data = {"source": "rows" if in_memory else source, "label": "state"} | data
    content = {"data": data, "network": {"type": "pnn"}, "seed": seed}
    task = parse_task(Document(content, Path("task.yaml")))
    return load_dataset(task, KIT, {"source": source} if in_memory else None)


def same_rows(one, other):
    return all(
        np.array_equal(getattr(one, role).values, getattr(other, role).values)
        and np.array_equal(getattr(one, role).labels, getattr(other, role).labels)
        for role in ("train", "validation", "test")
    )
