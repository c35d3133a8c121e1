"""The largest data that circuitc takes. Each limit is checked as soon as its size is known."""

from dataclasses import dataclass

from circuitc.data.messages import fault


@dataclass(frozen=True)
class Limit:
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
