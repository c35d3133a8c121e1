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
    kept: np.ndarray | None = None

    @property
    def names(self) -> list[str]:
        return list(self.cells.columns)

    def column(self, name: str) -> pd.Series:
        return self.cells[name] if self.kept is None else self.cells[name][self.kept]

    def rows(self, kept: np.ndarray) -> "Table":
        """Some rows, given by a mask. Columns are cut as they are asked for, which saves memory."""
        return replace(self, kept=kept)

    @property
    def lines(self) -> np.ndarray:
        lines = self.cells.index.to_numpy()
        return lines if self.kept is None else lines[self.kept]

    def line(self, row: int | np.integer) -> str:
        return f"{self.place}:{self.lines[row]}"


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
