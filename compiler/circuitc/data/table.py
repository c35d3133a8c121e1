"""A table as it was read, before any column has a meaning."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from circuitc.data.cells import as_text, decimal_mark, parse_numbers, positions, starts_as_number
from circuitc.data.messages import AmbiguityError, enforce_shape, fault, listed
from circuitc.errors import InputError, suggest
from circuitc.spec.task import Task

# Loggers write the largest float for "no reading", and a range that wide would overflow.
_LARGEST = 1e37


@dataclass(frozen=True)
class Table:
    place: str
    """What errors call it."""
    cells: pd.DataFrame
    """Each column holds text, "" where empty, or numbers. The index holds the file's lines."""
    named: bool = True
    """Without a header, columns are called x0, x1 and so on."""
    decimal: str | None = None
    notes: tuple[str, ...] = ()
    missing: tuple[str, ...] = ()
    """Further cells that mean "no reading"."""
    captions: Mapping[str, Sequence[str]] = field(default_factory=dict)
    """What else stands at the head of each column, such as its unit."""
    label: str | None = None
    """The column of classes, where the format says which it is."""
    nominal: Collection[str] = ()
    """Columns that the format declares to be categories."""
    recordings: np.ndarray | None = None
    """Where the format says that rows follow in time: the recording of each."""
    files: Sequence[str] = ()
    """Of a folder: each recording's file."""
    kept: np.ndarray | None = None
    """The positions in `cells` of the rows that `rows` selected."""

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    def __len__(self) -> int:
        return len(self.cells if self.kept is None else self.kept)

    def rows(self, mask: np.ndarray) -> "Table":
        """Some rows. Columns are cut as they are asked for, which saves memory."""
        if mask.all():
            return self
        kept = np.flatnonzero(mask) if self.kept is None else self.kept[mask]
        recordings = None if self.recordings is None else self.recordings[mask]
        return replace(self, kept=kept, recordings=recordings)

    @property
    def lines(self) -> np.ndarray:
        lines = self.cells.index.to_numpy()
        return lines if self.kept is None else lines[self.kept]

    def line(self, row: int | np.integer) -> str:
        """Where a row stands, for an error."""
        if self.files and self.recordings is not None:
            return f"{self.files[self.recordings[row]]}:{self.lines[row]}"
        return f"{self.place}:{self.lines[row]}"

    def short_line(self, row: int | np.integer) -> str:
        """The same without folders, for a note: reports go to other machines."""
        return Path(self.line(row)).name

    def column(self, name: str) -> pd.Series:
        column = self.cells[name] if self.kept is None else self.cells[name].iloc[self.kept]
        if not self.missing:
            return column
        if pd.api.types.is_numeric_dtype(column):
            return column.mask(column.isin(self._missing_numbers()))
        return column.mask(column.isin(self.missing), "")

    def holds_numbers(self, name: str) -> bool:
        """Whether most cells, or most distinct cells, are numbers, in an even sample of rows."""
        sample = self.column(name).iloc[:: 1 + len(self) // 2000]
        values, unread = parse_numbers(sample, self.decimal or ".")
        read = np.isfinite(values)
        return bool(unread.sum() <= read.sum() or sample[unread].nunique() < sample[read].nunique())

    def numbers(self, name: str) -> np.ndarray:
        """A column as numbers, NaN where missing. Other text is an error, never a guess."""
        values, unread = parse_numbers(self.column(name), self.decimal)
        if unread.any():
            raise self._not_a_number(name, unread)
        present = (np.abs(values) < _LARGEST) & ~np.isin(values, self._missing_numbers())
        return np.where(present, values, np.nan)

    def _missing_numbers(self) -> np.ndarray:
        return pd.to_numeric(np.array(self.missing, object), errors="coerce")

    def _not_a_number(self, name: str, unread: np.ndarray) -> InputError:
        texts = list(as_text(self.column(name))[unread].unique())
        place, text = self.line(unread.argmax()), texts[0][:40]
        cause = f"column {name!r} holds numbers, but {text!r}"
        if re.fullmatch(r"[-+]?\d{1,3},\d{3}", text):
            remedy = 'set data.decimal to "," or ".", or write it without the comma'
            return fault(place, f"{cause} may have a decimal or a thousands comma", remedy)
        remedy = (
            "correct it, add it to data.missing if it means no reading, "
            "or list the column in data.ignore or data.categorical"
        )
        error = fault(place, f"{cause} is not one", remedy)
        if len(texts) > 3 or any(map(starts_as_number, texts)):
            return error
        return AmbiguityError(error, {"missing": texts})


def column_names(given: Iterable[object]) -> list[str]:
    """Distinct names: a blank one is called after its position, and a repeat gets a number."""
    repeats: Counter[str] = Counter()
    names: dict[str, None] = {}
    for position, written in enumerate(given):
        name = stem = unicodedata.normalize("NFC", str(written)).strip() or f"x{position}"
        while name in names:
            repeats[stem] += 1
            name = f"{stem}.{repeats[stem]}"
        names[name] = None
    return list(names)


def from_frame(rows: Any, place: str) -> Table:
    """A data frame, or anything with rows and columns that pandas takes."""
    try:
        if not isinstance(rows, pd.DataFrame | dict) and np.ndim(rows) != 2:
            raise ValueError(f"it has {np.ndim(rows)} dimensions")
        frame = pd.DataFrame(rows)
    except (ValueError, TypeError) as error:
        remedy = "pass a data frame or a 2-D array, with one row for each sample"
        raise fault(place, f"not a table ({error})", remedy) from None
    enforce_shape(len(frame), len(frame.columns), place)
    if frame.empty:
        raise fault(place, "the table is empty", "give one row for each sample")
    named = not pd.api.types.is_integer_dtype(frame.columns)
    names = column_names(frame.columns if named else [""] * frame.shape[1])
    columns = {name: _column(frame.iloc[:, at]) for at, name in enumerate(names)}
    cells = pd.DataFrame(columns, index=pd.RangeIndex(1, len(frame) + 1), copy=False)
    words = cells.head(100).select_dtypes("str").to_numpy().ravel()
    return Table(place, cells, named, decimal_mark(set(words)))


def with_labels(table: Table, labels: Any) -> Table:
    """The table with one more column, which is its `label`."""
    if np.shape(labels) not in ((len(table.cells),), (len(table.cells), 1)):
        cause = f"{len(table.cells):,} rows, but the labels have shape {np.shape(labels)}"
        raise fault(table.place, cause, "give one label for each row")
    name = column_names([*table.names, getattr(labels, "name", None) or "label"])[-1]
    cells = table.cells.copy(deep=False)
    cells[name] = _column(pd.DataFrame(labels).iloc[:, 0])
    return replace(table, cells=cells, label=name)


def _column(column: pd.Series) -> Any:
    """Numbers stay numbers. All else becomes the text that a CSV file would hold."""
    if pd.api.types.is_any_real_numeric_dtype(column):
        if isinstance(column.dtype, np.dtype):
            return column.to_numpy()
        return column.to_numpy(np.float64, na_value=np.nan)
    return column.astype("str").fillna("").str.strip().array


def is_position(column: str) -> bool:
    return bool(re.fullmatch(r"-?[0-9]{1,9}", column))


def find_column(table: Table, column: str, task: Task, key: str) -> str:
    """The column that a key of the task means: by name or, failing that, by position."""
    names = table.names
    (at,) = positions([column], names)
    if at >= 0:
        return names[at]
    if is_position(column):
        if -len(names) <= int(column) < len(names):
            return names[int(column)]
        remedy = f"positions run from 0 to {len(names) - 1}, and -1 is the last"
    elif table.named:
        remedy = suggest(column, names)
    else:
        remedy = "it has no header, so give a 0-based position (-1 is the last)"
    raise task.error(key, f"{table.place} has no column {column!r}; {remedy}")


def aligned(table: Table, needed: Collection[str], layouts: Sequence[Sequence[str]]) -> Table:
    """The needed columns of another table than the one that named them.

    They are found by name. Without names, the table must be as wide as one of the `layouts`.
    """
    names = table.names
    if not table.named:
        fitting = [layout for layout in layouts if {*needed} <= {*layout}]
        names = next((list(layout) for layout in fitting if len(layout) == len(names)), [])
        if not names:
            cause = f"has {len(table.names)} columns and no header"
            widths = " or ".join(map(str, sorted({len(layout) for layout in fitting})))
            remedy = f"give {widths} columns in the training order, or a header with "
            raise fault(table.place, cause, remedy + listed(needed))
    found = positions(needed, names)
    if absent := [name for name, at in zip(needed, found, strict=True) if at < 0]:
        raise fault(table.place, f"has no column {listed(absent)}", f"it has {listed(names)}")
    return replace(table, cells=table.cells.iloc[:, found].set_axis(list(needed), axis=1))
