"""Decides which columns become sensors. Only training rows are looked at."""

import re
from collections.abc import Collection
from dataclasses import dataclass

import numpy as np
import pandas as pd

from circuitc.data import limits
from circuitc.data.numerals import holds_numbers, read_numbers
from circuitc.data.spelling import as_text, is_missing, vocabulary
from circuitc.data.table import Table

MAX_CATEGORIES = 32
# With fewer rows than this, a measurement may well be in order, or all different, by chance.
_ENOUGH_ROWS = 12
_FIRST_ROWS = 10_000
_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_TIME = (
    rf"(?i).*(?:\d{{1,4}}[-/.]\d{{1,2}}[-/.]\d{{2,4}}|\d{{4}}-\d\d-\d|\d:\d\d|\d[ -]{_MONTH}[ -]\d"
    rf"|{_MONTH} \d{{1,2}},? \d{{4}}).*"
)
_EMPTY, _CONSTANT = "is empty", "is constant"
_ID_WORDS = {"id", "uid", "uuid", "serial"}
_COUNTING_WORDS = {"no", "nr", "num", "index", "idx", "row", "record", "unnamed"}
_TIME_WORDS = {"t", "ts", "time", "timestamp", "date", "datetime", "epoch", "millis"}


@dataclass(frozen=True)
class Sensor:
    name: str
    categories: tuple[str, ...] = ()
    """Empty for a column of numbers."""
    doubt: str = ""
    """Why it should be left out, unless the task asks for it."""
    remark: str = ""

    @property
    def usable(self) -> bool:
        return self.doubt not in (_EMPTY, _CONSTANT)


def examine(train: Table, name: str, categorical: Collection[str] = ()) -> Sensor:
    if name in categorical or not holds_numbers(train, name):
        return _text_sensor(name, train.column(name))
    values = read_numbers(train, name)
    present = np.isfinite(values)
    if not present.any():
        return Sensor(name, doubt=_EMPTY)
    values, lines = values[present], train.lines[present]
    if values.min() == values.max():
        return Sensor(name, doubt=_CONSTANT)
    if len(values) < _ENOUGH_ROWS:
        return Sensor(name)
    return Sensor(name, doubt=_counter(name, values, lines), remark=_suspicion(values))


def _text_sensor(name: str, column: pd.Series) -> Sensor:
    # Timestamps and IDs show in the first rows, and a million of them are slow to tell apart.
    first = column.head(_FIRST_ROWS)
    text = as_text(first)[~is_missing(first)]
    distinct = text.nunique()
    if text.head(100).str.fullmatch(_TIME).mean() > 0.5:
        doubt = "is a timestamp"
    elif distinct > MAX_CATEGORIES or (len(text) >= _ENOUGH_ROWS and 2 * distinct > len(text)):
        doubt = "holds too many different texts, like an ID"
    else:
        doubt = "is an ID" if _words(name) & _ID_WORDS else ""
    if distinct > limits.INPUTS.most:
        return Sensor(name, tuple(text.unique()), doubt)
    categories, slips = vocabulary(column)
    remark = ", ".join(f"read {slip!r} as {usual!r}" for slip, usual in slips.items())
    return Sensor(name, categories, doubt if len(categories) > 1 else _CONSTANT, remark)


def _counter(name: str, values: np.ndarray, lines: np.ndarray) -> str:
    """Why these numbers count rows or time instead of measuring something, if they do."""
    words, steps = _words(name), np.diff(values)
    whole = bool((values == np.rint(values)).all())
    distinct = len(np.unique(values))
    in_order = (steps >= 0).all() or (steps <= 0).all()
    per_line = steps / np.diff(lines)
    if (words & _TIME_WORDS and in_order and 2 * distinct > len(values)) or _is_clock(
        values, words
    ):
        return "is a timestamp"
    if whole and words & _ID_WORDS:
        return "is an ID"
    if distinct < len(values):
        return ""
    if np.allclose(per_line, per_line[0], rtol=1e-6, atol=0) or (whole and in_order):
        return "counts the rows, like an ID or a clock"
    # Numbers that never repeat although they leave few gaps: a shuffled count.
    dense = np.ptp(values) < min(2 * len(values), len(values) ** 2 / 16)
    return "is an ID" if whole and (dense or words & _COUNTING_WORDS) else ""


def _is_clock(values: np.ndarray, words: set[str]) -> bool:
    """Unix time from 2001 to 2039, in seconds down to nanoseconds, or a date as 20240131."""
    low, high = values.min(), values.max()
    unix = any(1e9 * scale <= low and high < 2.2e9 * scale for scale in (1, 1e3, 1e6, 1e9))
    calendar = low > 19000100 and high < 21000000
    return (unix or calendar) and bool(words & _TIME_WORDS or (np.diff(values) >= 0).all())


def _suspicion(values: np.ndarray) -> str:
    """Long whole numbers that hardly repeat are IDs, or else readings of a fine converter."""
    long = values.min() >= 10_000 and np.median(values) >= 100_000
    if long and (values == np.rint(values)).all() and len(np.unique(values)) > 0.9 * len(values):
        return "may be an ID or a timestamp, but was used; if it is, add it to data.ignore"
    return ""


def _words(name: str) -> set[str]:
    return {word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)}
