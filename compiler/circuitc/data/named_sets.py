"""The sets that a task can name: scikit-learn's bundled ones, and OpenML's."""

from importlib.util import find_spec
from pathlib import Path

import numpy as np
import pandas as pd

from circuitc.spec.task import Task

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
            **which, target_column=target, as_frame=True, return_X_y=True, n_retries=0
        )
    except (OSError, ValueError, KeyError) as error:
        remedy = "check its number and the network, or download it and give the file"
        raise task.error("data.source", f"cannot fetch {name!r} ({error}); {remedy}") from None
