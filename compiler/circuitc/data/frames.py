"""Tables from Python: data frames and arrays."""

from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from circuitc.data import limits
from circuitc.data.messages import fault
from circuitc.data.numerals import decimal_mark
from circuitc.data.table import Table, column_names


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


def _column(column: pd.Series) -> Any:
    """Numbers stay numbers. All else becomes the text that a CSV file would hold."""
    if pd.api.types.is_any_real_numeric_dtype(column):
        if isinstance(column.dtype, np.dtype):
            return column.to_numpy()
        return column.to_numpy(np.float64, na_value=np.nan)
    return column.astype("str").fillna("").str.strip().array
