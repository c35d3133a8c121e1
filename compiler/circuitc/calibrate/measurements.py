"""A lab's tables of coupon measurements, checked and in SI units."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Any

import numpy as np
import pandas as pd
from pydantic import Field, TypeAdapter, ValidationError

from circuitc.data.cells import as_text, is_missing, parse_numbers, positions
from circuitc.data.files import read_table
from circuitc.data.messages import fault, listed
from circuitc.data.table import Table, aligned, column_names
from circuitc.errors import InputError, suggest
from circuitc.spec.data import TableFormat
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
    table = _units_apart(read_table(path, TableFormat(header=True), [*names, *numbers]))
    if len(table.lines) > MAX_ROWS:
        raise fault(
            str(path), f"has more than {MAX_ROWS:,} rows", "keep fewer points of each curve"
        )
    optional = [name for name in ("sheet", "coupon") if positions([name], table.names) != [-1]]
    found = zip(numbers, positions(numbers, table.names), strict=True)
    units = {name: table.captions[table.names[at]] for name, at in found}
    table = aligned(table, [*optional, *names, *numbers], ())
    measured = table.names[-1]
    table = table.rows(~is_missing(table.column(measured)))
    if not len(table.lines):
        raise fault(str(path), f"the column {measured!r} is empty", "fill in your measurements")
    texts = {name: as_text(table.column(name)) for name in (*optional, *names)}
    quantities = {
        name: _quantities(table, name, kind, units[name]) for name, kind in numbers.items()
    }
    return pd.DataFrame({"sheet": "", "coupon": ""} | texts | quantities, index=table.lines)


def _units_apart(table: Table) -> Table:
    """Each column's captions are its units: from a row of units, or a name like `id (mA)`."""
    parts = [re.fullmatch(r"(.*?) *([(\[].*[)\]])?", name, re.S) for name in table.names]
    names = column_names(part[1] for part in parts if part)
    captions = {}
    for name, part in zip(names, filter(None, parts), strict=True):
        written = (part[2] or "", *table.captions.get(part[0], ()))
        captions[name] = sorted({unit.strip("()[] ") for unit in written} - {"", "-", name})
    return replace(table, cells=table.cells.set_axis(names, axis=1), captions=captions)


def _quantities(table: Table, name: str, kind: Any, units: Sequence[str]) -> list[float]:
    """Read as in a kit, so that `47 kΩ` keeps its prefix. A bare number has the column's unit."""
    if len(units) > 1:
        raise fault(table.place, f"{name} has the units {listed(units)}", "keep one")
    cells = as_text(table.column(name))
    parts = cells.str.extract(r"(?s)^(.*?\d\.?)?\s*(\D*)$").fillna("")
    numbers = parse_numbers(parts[0], table.decimal)[0]
    if (unread := ~np.isfinite(numbers)).any():
        cause = f'cannot read "{cells.iloc[unread.argmax()]}"'
        raise fault(
            f"{table.line(unread.argmax())}: {name}", cause, "write it like 1200.5 or 1.2e3"
        )
    written = [
        f"{number:.15g} {unit or ''.join(units)}".strip()
        for number, unit in zip(numbers.tolist(), parts[1], strict=True)
    ]
    try:
        return TypeAdapter(list[kind]).validate_python(written)
    except ValidationError as invalid:
        first = invalid.errors()[0]
        row = int(first["loc"][0])
        place = f"{table.line(row)}: {name}"
        if first["type"] == "value_error":
            raise InputError(f"{place}: {first['msg'].removeprefix('Value error, ')}") from None
        cause = f"{written[row]} {first['msg'].removeprefix('Input ')}"
        raise fault(place, cause, "give metres, volts, amperes and ohms, or add a unit") from None
