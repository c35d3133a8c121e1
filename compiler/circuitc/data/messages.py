"""How data is refused: the wording of errors and notes, and the limits on size."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from circuitc.errors import InputError


class AmbiguityError(InputError):
    """Data that can be read in two ways. `init` writes the `guess` into the task's `data`."""

    def __init__(self, message: object, guess: Mapping[str, Any] | None = None) -> None:
        super().__init__(str(message))
        self.guess = guess or {}


def fault(place: str, cause: str, remedy: str) -> InputError:
    return InputError(f"{place}: {cause}; {remedy}")


def abridged(phrases: Sequence[str], most: int = 12) -> str:
    rest = f" and {len(phrases) - most:,} more" if len(phrases) > most else ""
    return ", ".join(phrases[:most]) + rest


def listed(names: Iterable[object]) -> str:
    return abridged([repr(str(name)[:40]) for name in names])


@dataclass(frozen=True)
class Limit:
    """Each limit is checked as soon as its size is known."""

    most: int
    what: str
    remedy: str

    def enforce(self, count: int, place: str) -> None:
        if count > self.most:
            cause = f"{count:,} {self.what}, and the limit is {self.most:,}"
            raise fault(place, cause, self.remedy)


BYTES = Limit(500_000_000, "bytes", "keep a sample of the rows")
ROWS = Limit(2_000_000, "rows", "keep a sample of the rows")
COLUMNS = Limit(4096, "columns", "a table has one row for each sample, not one column")
CELLS = Limit(60_000_000, "cells", "keep a sample of the rows, or fewer columns")
INPUTS = Limit(1024, "inputs", "choose some with data.features, or drop some with data.ignore")
CLASSES = Limit(
    64, "classes", "check that data.label is a column of classes, or choose some with data.classes"
)


def enforce_shape(rows: int, columns: int, place: str) -> None:
    COLUMNS.enforce(columns, place)
    ROWS.enforce(rows, place)
    CELLS.enforce(rows * columns, place)
