"""Tables from Python: data frames, arrays, and scikit-learn's bundled sets."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from circuitc.data import limits
from circuitc.data.messages import fault
from circuitc.data.numerals import decimal_mark
from circuitc.data.table import Table, column_names
from circuitc.spec.task import Task

BUNDLED = ("breast_cancer", "iris", "wine")


def from_frame(rows: Any, place: str) -> Table:
    """A data frame, or anything with rows and columns that pandas takes."""
    try:
        if not isinstance(rows, pd.DataFrame | dict) and np.ndim(rows) != 2:
            raise ValueError(f"it has {np.ndim(rows)} dimensions")
        frame = pd.DataFrame(rows)
    except (ValueError, TypeError) as error:
        remedy = "pass a data frame or a 2-D array, with one row for each sample"
        raise fault(place, f"not a table ({error})", remedy) from None
    limits.enforce_shape(len(frame), len(frame.columns), place)
    if frame.empty:
        raise fault(place, "the table is empty", "give one row for each sample")
    named = not pd.api.types.is_integer_dtype(frame.columns)
    names = column_names(frame.columns if named else [""] * frame.shape[1])
    columns = {name: _column(frame.iloc[:, at]) for at, name in enumerate(names)}
    cells = pd.DataFrame(columns, index=pd.RangeIndex(1, len(frame) + 1), copy=False)
    words = cells.head(100).select_dtypes("str").to_numpy().ravel()
    return Table(place, cells, named, decimal_mark(set(words)))


def with_labels(table: Table, labels: Any) -> tuple[Table, str]:
    """The table with one more column, and that column's name."""
    if np.shape(labels) not in ((len(table.cells),), (len(table.cells), 1)):
        cause = f"{len(table.cells):,} rows, but the labels have shape {np.shape(labels)}"
        raise fault(table.place, cause, "give one label for each row")
    name = column_names([*table.names, getattr(labels, "name", None) or "label"])[-1]
    cells = table.cells.copy(deep=False)
    cells[name] = _column(pd.DataFrame(labels).iloc[:, 0])
    return replace(table, cells=cells), name


def bundled(name: str) -> tuple[pd.DataFrame, np.ndarray]:
    """The rows and class names of one of the BUNDLED sets."""
    from sklearn import datasets

    bunch = getattr(datasets, f"load_{name}")()
    return pd.DataFrame(bunch.data, columns=bunch.feature_names), bunch.target_names[bunch.target]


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


def _column(column: pd.Series) -> Any:
    """Numbers stay numbers. All else becomes the text that a CSV file would hold."""
    if pd.api.types.is_any_real_numeric_dtype(column):
        if isinstance(column.dtype, np.dtype):
            return column.to_numpy()
        return column.to_numpy(np.float64, na_value=np.nan)
    return column.astype("str").fillna("").str.strip().array
