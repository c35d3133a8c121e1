"""Tells when two spellings of a name mean the same thing."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np
import pandas as pd

from circuitc.data.numerals import MISSING

# "Yes" among many "yes" is a slip. With counts closer than this they are two values, like A and a.
_SLIP_RATIO = 10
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
    """A column's distinct names in natural order, and what each slip of spelling stands for."""
    counts = as_text(column)[~is_missing(column)].value_counts()
    usual: dict[str, str] = {}
    names, slips = [], {}
    for word, count in counts.items():
        common = usual.setdefault(loose(word), word)
        if count * _SLIP_RATIO <= counts[common]:
            slips[word] = common
        else:
            names.append(word)
    return tuple(sorted(names, key=_natural)), slips


def _natural(name: str) -> tuple[object, ...]:
    """Sorts 2 before 10 and "a2" before "a10", whatever the letter case."""
    form = loose(name)
    if _is_number(form):
        return (0, float(form), name)
    return (1, re.sub(r"[0-9]+", lambda digits: digits[0].zfill(20), form), name)
