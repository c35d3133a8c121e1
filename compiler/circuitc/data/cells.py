"""Names, numbers and times as people write them in a table's cells."""

import re
import unicodedata
import warnings
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd
import pyarrow as pa
from numpy.typing import NDArray
from pandas.tseries.api import guess_datetime_format

# Marks that mean "missing" anywhere, and those that do so only among numbers: "Na", "-" and "none"
# are also names of classes.
MISSING = r"|\?|NA|na|NaN|NAN|(?i:n/a|<na>|#n/a|#[a-z/0]+[!?])|nan"
NO_NUMBER = rf"(?i:{MISSING}|null|none|-+|\.|[-+]?inf(?:inity)?)"

_MONTH = r"(?:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]*\.?"
_DATE = (
    rf"(?:\d{{1,4}}[-/.]\d\d?[-/.]\d{{2,4}}|\d{{4}}[-/.]\d\d?[-/.]\d"
    rf"|\d\d?\.?[ -]{_MONTH}[ -]\d{{2,4}}|{_MONTH} +\d\d?(?:,? \d{{4}})?)"
)
_HOUR = r"\d+:\d\d(?::\d\d)?(?:[.,:]\d+)?(?: ?[ap]m)?(?: ?(?:z|[a-z]{2,3}t|utc|[-+]\d\d:?\d*))?"
TIME = rf"(?i)\[?(?:[a-z]{{3,9}},? )?(?:{_DATE}(?:(?:t|_|,? +){_HOUR}(?: \d{{4}})?)?|{_HOUR})\]?"
TIME_PREFIX = (
    rf"^\[?(?:{_DATE}[T ])?\d\d?:\d\d:\d\d(?:\.\d+)?Z?"
    r"(?:(?:\] *| *-> *)(\S.*)|:? +(-?(?:0|[1-9]\d*)(?:[.,]\d+)?))$"
)
"""A serial monitor's time before the first cell of a line. One of the groups is that cell."""

_GAP = "[ '\u00a0\u202f\u2019]"
_EXPONENT = r"(?:[eE][-+]?[0-9]+)?"
_STYLES = {
    mark: rf"[-+]?(?:(?:[1-9][0-9]{{0,2}}(?:(?:\{group}|{_GAP})[0-9]{{3}})+|[0-9]+)"
    rf"(?:\{mark}[0-9]*)?|\{mark}[0-9]+){_EXPONENT}"
    for mark, group in (".,", ",.")
}
_WITH_UNIT = rf"([$€£]?) ?([-+]?[.,]?[0-9][0-9.,]*{_EXPONENT}) ?([^0-9.,:/+-][^0-9]{{0,9}}[23]?)?"

starts_as_number = re.compile(r"[-+\u2212($€£]?[.,]?\d").match
# "Yes" among many "yes" is a typo. With counts closer than this they are two values, like A and a.
_TYPO_RATIO = 10
_INVISIBLE = re.compile("\x1b\\[[0-9;]*m|[\0\u200b\ufeff]")
_is_number = re.compile(r"[-+]?[0-9]{1,15}(\.[0-9]*)?(e[-+]?[0-9]+)?").fullmatch


def loose(text: str) -> str:
    """What is left of a word without its case, spacing and closing period; a number's value."""
    folded = _INVISIBLE.sub("", unicodedata.normalize("NFKC", text)).casefold()
    if _is_number(folded):
        return repr(float(folded))
    return re.sub(r"(?<=\w)(?:[\s_]+|\.$)", "", folded)


def positions(words: Iterable[str], known: Sequence[str]) -> list[int]:
    """Where each word stands among the known ones, spelled exactly or loosely; else -1."""
    exact = {word: at for at, word in enumerate(known)}
    forms = [loose(word) for word in known]
    counts = Counter(forms)
    alike = {form: at for at, form in enumerate(forms) if counts[form] == 1}
    return [exact[word] if word in exact else alike.get(loose(word), -1) for word in words]


def as_text(column: pd.Series) -> pd.Series:
    """A column of names, also where they are numbers: 1.0 is "1"."""
    if not pd.api.types.is_numeric_dtype(column):
        return column
    codes, values = pd.factorize(column, use_na_sentinel=False)
    names = pd.array([str(value).removesuffix(".0") for value in values], "str")
    return pd.Series(names.take(codes), index=column.index)


def is_missing(column: pd.Series) -> np.ndarray:
    return as_text(column).str.fullmatch(MISSING).to_numpy(bool)


def encode(column: pd.Series, known: Sequence[str]) -> np.ndarray:
    """Each cell's position among the known names, or -1."""
    codes, words = pd.factorize(as_text(column))
    return np.array(positions(words, known), dtype=np.int64)[codes]


def vocabulary(column: pd.Series) -> tuple[tuple[str, ...], dict[str, str]]:
    """A column's distinct names in natural order, and the name that each typo stands for."""
    counts = as_text(column).value_counts()
    counts = counts[~is_missing(counts.index.to_series())]
    usual: dict[str, str] = {}
    names, typos = [], {}
    for word, count in counts.items():
        common = usual.setdefault(loose(word), word)
        if count * _TYPO_RATIO <= counts[common]:
            typos[word] = common
        else:
            names.append(word)
    return tuple(sorted(names, key=natural_order)), typos


def natural_order(name: str) -> tuple[object, ...]:
    """Sorts 2 before 10 and "a2" before "a10", whatever the letter case."""
    form = loose(name)
    if _is_number(form):
        return (0, float(form), name)
    return (1, re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), form), name)


def decimal_mark(cells: Iterable[str]) -> str | None:
    """The decimal mark that these cells show beyond doubt, as 0,5 does and 1,234 does not."""
    point, comma = (re.compile(_STYLES[mark]).fullmatch for mark in ".,")
    marks = {
        "." if point(cell) else "," for cell in cells if bool(point(cell)) != bool(comma(cell))
    }
    return marks.pop() if len(marks) == 1 else None


def parse_numbers(
    column: pd.Series, decimal: str | None
) -> tuple[NDArray[np.float64], NDArray[np.bool_]]:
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
    """Read with the table's decimal mark. The other may stand for it, as in 0,5 among 0.25."""
    fits = {mark: text.str.fullmatch(style).to_numpy(bool) for mark, style in _STYLES.items()}
    point_only, comma_only = fits["."] & ~fits[","], fits[","] & ~fits["."]
    if decimal is None and comma_only.any() and not point_only.any():
        decimal = ","
    first, second = ",." if decimal == "," else ".,"
    grouped = text.str.contains(first, regex=False).to_numpy(bool)
    chosen = {first: fits[first], second: fits[second] & ~fits[first] & ~grouped}
    if decimal is None:
        chosen["."] = fits["."] & ~(fits[","] & text.str.contains(",").to_numpy(bool))
    values = np.full(len(text), np.nan)
    for mark, cells in chosen.items():
        digits = text[cells].str.replace(rf"[^-+0-9eE{mark}]", "", regex=True)
        values[cells] = _floats(digits.str.replace(",", "."))
    return values


def _plain(text: pd.Series) -> pd.Series:
    """Normalise minus signs, read (3) and 3- as -3, and drop the unit that most cells have."""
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


def parse_times(column: pd.Series) -> NDArray[np.float64] | None:
    """Seconds, NaN where missing, or None if the cells share no format of date or time.

    Of day first and month first, the one that moves least from row to row is taken.
    """
    text = column.mask(is_missing(column)).str.strip("[]")
    if text.isna().all():
        return None
    text = text.str.replace(r"^(\d\d?:\d\d)", r"2000-01-01 \1", regex=True)
    readings = []
    with warnings.catch_warnings(action="ignore"):  # pandas remarks on each format that it guesses.
        first = text.dropna().iloc[0]
        guesses = [guess_datetime_format(first, dayfirst) for dayfirst in (False, True)]
        for form in dict.fromkeys(["ISO8601", *filter(None, guesses)]):
            try:
                times = pd.to_datetime(text, format=form, utc=True)
            except ValueError:
                continue
            readings.append((times - times.min()).dt.total_seconds().to_numpy(np.float64))
            if form == "ISO8601":
                break
    return min(readings, key=lambda seconds: np.nansum(np.abs(np.diff(seconds))), default=None)
