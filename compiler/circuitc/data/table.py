"""A table as it was read, before any column has a meaning."""

import unicodedata
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd


@dataclass(frozen=True)
class Table:
    place: str
    """What messages call it."""
    cells: pd.DataFrame
    """Each column holds text, "" where empty, or numbers. The index holds the file's lines."""
    named: bool = True
    """Without a header, columns are called x0, x1 and so on."""
    decimal: str | None = None
    notes: tuple[str, ...] = ()

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    def rows(self, which: np.ndarray) -> "Table":
        return replace(self, cells=self.cells.iloc[which])

    def line(self, row: int | np.integer) -> str:
        return f"{self.place}:{self.cells.index[row]}"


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
