"""Numbers as people write them: decimal commas, grouped thousands, units, marks for missing."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray

from circuitc.data.messages import fault
from circuitc.data.table import Table

# Marks that mean "missing" anywhere, and those that do so only among numbers: "-" and "none" are
# also names of classes.
MISSING = r"(?i)|\?|na|n/a|nan|<na>|#n/a|#[a-z/0]+[!?]"
NO_NUMBER = MISSING + r"|null|none|-+|\.|[-+]?inf(?:inity)?"

# Loggers write the largest float for "no reading", and a range that wide would overflow.
_LARGEST = 1e37
_GAP = "[ '\u00a0\u202f\u2019]"
_EXPONENT = r"(?:[eE][-+]?[0-9]+)?"
_STYLES = {
    mark: rf"[-+]?(?:(?:[1-9][0-9]{{0,2}}(?:(?:\{group}|{_GAP})[0-9]{{3}})+|[0-9]+)"
    rf"(?:\{mark}[0-9]*)?|\{mark}[0-9]+){_EXPONENT}"
    for mark, group in (".,", ",.")
}
_WITH_UNIT = r"([$€£]?) ?([-+]?[.,]?[0-9][0-9.,]*) ?([^0-9.,:/+-][^0-9]{0,9}[23]?)?"


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that these cells show beyond doubt, as 0,5 does and 1,234 does not."""
    point, comma = (re.compile(_STYLES[mark]).fullmatch for mark in ".,")
    marks = {
        "." if point(cell) else "," for cell in cells if bool(point(cell)) != bool(comma(cell))
    }
    return marks.pop() if len(marks) == 1 else None


def holds_numbers(table: Table, name: str) -> bool:
    """Whether most of a column's entries are numbers, judged on an even sample of its rows."""
    sample = table.column(name).iloc[:: 1 + len(table.lines) // 2000]
    values, unread = _parse(sample, table.decimal or ".")
    return bool(unread.sum() <= np.isfinite(values).sum())


def read_numbers(table: Table, name: str) -> NDArray[np.float64]:
    """A column as numbers, NaN where missing. Other text is an error, never a guess."""
    column = table.column(name)
    values, unread = _parse(column, table.decimal)
    if unread.any():
        line, text = column.index[unread.argmax()], column.iloc[unread.argmax()]
        place, cause = f"{table.place}:{line}", f"column {name!r} holds numbers, but {text[:40]!r}"
        if re.fullmatch(_STYLES[","], text):
            remedy = 'set data.decimal to "," or ".", or write it without the comma'
            raise fault(place, f"{cause} may have a decimal or a thousands comma", remedy)
        remedy = "correct or empty that cell, or list the column in data.ignore or data.categorical"
        raise fault(place, f"{cause} is not one", remedy)
    return np.where(np.abs(values) < _LARGEST, values, np.nan)


def _parse(column: pd.Series, decimal: str | None) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
    """The values, and which cells hold text that is neither a number nor a mark for missing."""
    none_unread = np.zeros(len(column), bool)
    if pd.api.types.is_numeric_dtype(column):
        return column.to_numpy(np.float64), none_unread
    if decimal != ",":
        try:
            return _floats(column), none_unread
        except pa.ArrowInvalid:
            pass
    codes, distinct = pd.factorize(column)
    text = pd.Series(distinct)
    missing = text.str.fullmatch(NO_NUMBER).to_numpy(bool)
    values = np.full(len(text), np.nan)
    values[~missing] = _styled(text[~missing], decimal)
    if np.isnan(values[~missing]).any():
        values[~missing] = _styled(_plain(text[~missing]), decimal)
    return values[codes], (np.isnan(values) & ~missing)[codes]


def _styled(text: pd.Series, decimal: str | None) -> NDArray[np.float64]:
    """Read with the table's decimal mark, and with the other one where only that fits."""
    fits = {mark: text.str.fullmatch(style).to_numpy(bool) for mark, style in _STYLES.items()}
    first, second = ",." if decimal == "," else ".,"
    chosen = {first: fits[first], second: fits[second] & ~fits[first]}
    if decimal is None:
        chosen["."] = fits["."] & ~(fits[","] & text.str.contains(",").to_numpy(bool))
    values = np.full(len(text), np.nan)
    for mark, cells in chosen.items():
        digits = text[cells].str.replace(rf"[^-+0-9eE{mark}]", "", regex=True)
        values[cells] = _floats(digits.str.replace(",", "."))
    return values


def _plain(text: pd.Series) -> pd.Series:
    """Undo typography and accountants' signs, and drop the unit that most cells have."""
    text = text.str.normalize("NFKC").str.replace("[\u2212\u2013]", "-", regex=True)
    text = text.str.replace(r"^\(([0-9.,]+)\)$|^([0-9.,]+)-$", r"-\1\2", regex=True)
    if 2 * text.str.fullmatch(_WITH_UNIT).sum() <= len(text):
        return text
    parts = text.str.extract(f"^{_WITH_UNIT}$").fillna("")
    unit = parts[0] + parts[2]
    usual = (unit == unit.mode()[0]) & (unit != "")
    return text.mask(usual, parts[1]) if 2 * usual.sum() > len(text) else text


def _floats(text: pd.Series) -> NDArray[np.float64]:
    return np.asarray(pa.array(text).cast(pa.float64()))
