"""Opens what a task names as its source, validation and test rows."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from circuitc.data.cells import loose
from circuitc.data.files import read_table
from circuitc.data.messages import AmbiguityError, listed
from circuitc.data.split import HELD_OUT
from circuitc.data.table import Table, find_column, from_frame, is_position, with_labels
from circuitc.errors import suggest
from circuitc.spec.task import Task

LABEL_NAMES = ("label", "class", "target", "outcome", "diagnosis", "species", "category")

_NUCLEUS = (
    "radius,texture,perimeter,area,smoothness,compactness,concavity,concave points,symmetry,"
    "fractal dimension"
)
_WINE = (
    "alcohol,malic_acid,ash,alcalinity_of_ash,magnesium,total_phenols,flavanoids,"
    "nonflavanoid_phenols,proanthocyanins,color_intensity,hue,od280/od315_of_diluted_wines,proline"
)
BUNDLED = {
    "breast_cancer": (
        "breast_cancer.csv",
        [
            form.format(of)
            for form in ("mean {}", "{} error", "worst {}")
            for of in _NUCLEUS.split(",")
        ],
    ),
    "iris": (
        "iris.csv",
        [f"{part} {side} (cm)" for part in ("sepal", "petal") for side in ("length", "width")],
    ),
    "wine": ("wine_data.csv", _WINE.split(",")),
}
"""Each set's file in scikit-learn, and the names of its features."""


@dataclass(frozen=True)
class Sources:
    source: Table
    label: str
    held_out: dict[str, Table]
    """The validation and test tables that were given, under their own column names."""


def open_tables(task: Task, given: Mapping[str, Any]) -> Sources:
    """`given` holds rows from Python by key of `data`: a path, a data frame, or a pair (X, y)."""
    data = task.data
    if data.resize:
        raise task.error("data.resize", "applies to images, and the source is a table; remove it")
    named = [data.label or "", *(data.features or ()), *data.ignore]
    expected = [name for name in named if name and not is_position(name)]
    source = _open(task, "source", given.get("source", data.source), expected)
    if source.files and data.label:
        source = replace(source, cells=source.cells.drop(columns=source.label), label=None)
    elif source.files and (own := [name for name in source.names if loose(name) in LABEL_NAMES]):
        problem = f"missing; name {own[0]!r}, or remove that column to take the files' names"
        raise AmbiguityError(task.error("data.label", problem), {"label": own[0]})
    if not source.label and data.label is None:
        raise task.error("data.label", f"missing; name one of {listed(source.names)}, or -1")
    label = source.label or find_column(source, data.label or "", task, "data.label")
    held_out = {}
    for role in HELD_OUT:
        if (rows := given.get(role, getattr(data, role))) is not None:
            table = _open(task, role, rows, source.names)
            if table.label and not (table.files and label in table.names):
                table = replace(table, cells=table.cells.rename(columns={table.label: label}))
            held_out[role] = table
    return Sources(source, label, held_out)


def _open(task: Task, role: str, rows: Any, expected: list[str]) -> Table:
    if isinstance(rows, Table):
        table = rows
    elif isinstance(rows, str) and rows.startswith("sklearn:"):
        name = rows.removeprefix("sklearn:")
        if name not in BUNDLED:
            remedy = suggest(name, [*BUNDLED, "digits"])
            raise task.error(f"data.{role}", f"scikit-learn bundles no set {name!r}; {remedy}")
        frame, labels = bundled(name)
        table = with_labels(from_frame(frame, rows), labels)
    elif isinstance(rows, str | Path):
        table = read_table(_existing(task, role, rows), task.data, expected)
    elif isinstance(rows, tuple) and len(rows) == 2:
        table = with_labels(from_frame(rows[0], role), rows[1])
    else:
        table = from_frame(rows, role)
    data = task.data
    return replace(table, decimal=data.decimal or table.decimal, missing=data.missing or ())


def _existing(task: Task, role: str, written: str | Path) -> Path:
    if "://" in str(written):
        raise task.error(f"data.{role}", "is a URL; download the file and give its path")
    try:
        path = task.folder / Path(written).expanduser()
        if path.exists():
            return path
        nearby = sorted(entry.name for entry in path.parent.glob("[!.]*"))
    except (OSError, RuntimeError, ValueError) as error:
        raise task.error(f"data.{role}", f"not a usable path ({error})") from None
    remedy = suggest(path.name, nearby) if nearby else "paths start at the task file's folder"
    raise task.error(f"data.{role}", f"{path} does not exist; {remedy}")


def bundled(name: str) -> tuple[pd.DataFrame, np.ndarray]:
    """Rows and class names, straight from the file: importing scikit-learn takes a second."""
    package, (file, features) = find_spec("sklearn"), BUNDLED[name]
    assert package and package.origin
    path = Path(package.origin).with_name("datasets") / "data" / file
    header, *lines = path.read_text(encoding="utf-8").splitlines()
    rows, classes = np.loadtxt(lines, delimiter=","), np.array(header.split(",")[2:])
    return pd.DataFrame(rows[:, :-1], columns=features), classes[rows[:, -1].astype(int)]


def from_openml(task: Task) -> tuple[pd.DataFrame, pd.Series]:
    """The rows and labels of `openml:554`, or of `openml:mnist_784`. scikit-learn caches them."""
    from sklearn.datasets import fetch_openml

    name = task.data.source.removeprefix("openml:")
    which = {"data_id": int(name)} if name.isdecimal() else {"name": name}
    target = task.data.label or "default-target"
    try:
        return fetch_openml(
            **which, target_column=target, as_frame=True, return_X_y=True, n_retries=1
        )
    except (OSError, ValueError, KeyError) as error:
        remedy = "check its number and the network, or download it and give the file"
        raise task.error("data.source", f"cannot fetch {name!r} ({error}); {remedy}") from None
