"""A lab's tables of coupon measurements, checked and in SI units."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Annotated, Any

import pandas as pd
from pydantic import Field, TypeAdapter, ValidationError

from circuitc.data.columns import aligned
from circuitc.data.files import read_table
from circuitc.data.messages import fault
from circuitc.data.spelling import as_text, is_missing, positions
from circuitc.data.table import Table
from circuitc.errors import suggest
from circuitc.spec.data import Reading
from circuitc.spec.units import Amperes, Metres, Ohms, Volts

MAX_ROWS = 100_000

# The bounds catch a column in the wrong unit, which would fit just as well.
_Size = Annotated[Metres, Field(gt=0, lt=0.3)]
_Bias = Annotated[Volts, Field(gt=-100, lt=100)]
_Current = Annotated[Amperes, Field(gt=-1, lt=1)]
_Resistance = Annotated[Ohms, Field(ge=0)]


def read_transistors(path: Path) -> pd.DataFrame:
    """Points of I-V curves. A device is one `coupon` of one size on one `sheet`."""
    numbers = {"width": _Size, "length": _Size, "vgs": _Bias, "vds": _Bias, "id": _Current}
    return _read(path, numbers, names=())


def read_resistors(path: Path, inks: Collection[str]) -> pd.DataFrame:
    numbers = {"width": _Size, "length": _Size, "resistance": _Resistance}
    rows = _read(path, numbers, names=("ink",))
    for line, ink in rows["ink"].drop_duplicates().items():
        if ink not in inks:
            raise fault(f"{path}:{line}", f"the kit has no ink {ink!r}", suggest(ink, inks))
    return rows


def _read(path: Path, numbers: Mapping[str, Any], names: Collection[str]) -> pd.DataFrame:
    """The rows whose last column, the measured one, is filled in. The index holds their lines."""
    table = read_table(path, Reading(header=True), [*names, *numbers])
    if len(table.lines) > MAX_ROWS:
        raise fault(
            str(path), f"has more than {MAX_ROWS:,} rows", "keep fewer points of each curve"
        )
    optional = [name for name in ("sheet", "coupon") if positions([name], table.names) != [-1]]
    table = aligned(table, [*optional, *names, *numbers], ())
    measured = table.names[-1]
    table = table.rows(~is_missing(table.column(measured)))
    if not len(table.lines):
        raise fault(str(path), f"the column {measured!r} is empty", "fill in your measurements")
    texts = {name: as_text(table.column(name)) for name in (*optional, *names)}
    quantities = {name: _quantities(table, name, kind) for name, kind in numbers.items()}
    return pd.DataFrame({"sheet": "", "coupon": ""} | texts | quantities, index=table.lines)


def _quantities(table: Table, name: str, kind: Any) -> list[float]:
    """Read as in a kit, so that `47 kΩ` keeps its prefix."""
    cells = as_text(table.column(name))
    if table.decimal == ",":
        cells = cells.str.replace(",", ".")
    try:
        return TypeAdapter(list[kind]).validate_python(cells.tolist())
    except ValidationError as invalid:
        first = invalid.errors()[0]
        row = int(first["loc"][0])
        place = f"{table.line(row)}: {name}"
        if first["type"] == "value_error":
            raise fault(
                place, *first["msg"].removeprefix("Value error, ").rsplit("; ", 1)
            ) from None
        cause = f"{cells.iloc[row]} {first['msg'].removeprefix('Input ')}"
        raise fault(place, cause, "give metres, volts, amperes and ohms, or add a unit") from None
