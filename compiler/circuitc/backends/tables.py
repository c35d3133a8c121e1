"""bom.csv, vectors.csv and test_rows.csv."""

import csv
import io
import re
from collections.abc import Iterable, Mapping, Sequence

from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit
from circuitc.circuit.holdout import Holdout
from circuitc.circuit.vectors import Vectors
from circuitc.devices import Part

BOM = "bom.csv"
BOM_COLUMNS = (
    "designator",
    "kind",
    "value",
    "unit",
    "ink",
    "width_m",
    "length_m",
    "x_m",
    "y_m",
    "role",
    "group",
)


def as_text(text: str) -> str:
    """A cell that no spreadsheet runs as a formula. A plain number needs no guard."""
    is_number = re.fullmatch(r"[-+]?\d+(\.\d+)?", text)
    return f"'{text}" if re.match(r"\s*[-+=@']", text) and not is_number else text


def table(header: Iterable[str], rows: Iterable[Sequence[object]]) -> str:
    file = io.StringIO()
    writer = csv.writer(file, lineterminator="\n")
    writer.writerow(header)
    writer.writerows(rows)
    return file.getvalue()


def bom_entry(part: Part) -> dict[str, float | str]:
    """A part's row, without its position."""
    notes = {"role": as_text(part.role), "group": as_text(part.group)}
    return {"designator": part.name, "kind": part.kind, **part.bom_entry, **notes}


def bom(circuit: Circuit, positions: Mapping[str, tuple[float, float]]) -> str:
    def row(part: Part) -> list[str]:
        entry = bom_entry(part) | dict(
            zip(("x_m", "y_m"), positions.get(part.name, ()), strict=False)
        )
        cells = (entry.get(column, "") for column in BOM_COLUMNS)
        return [cell if isinstance(cell, str) else f"{cell:.10g}" for cell in cells]

    return table(BOM_COLUMNS, map(row, circuit.parts))


def vector_columns(design: Design) -> list[str]:
    return [*(pad.port for pad in design.inputs), *(pad.port for pad in design.outputs), "label"]


def vectors_csv(design: Design, vectors: Vectors) -> str:
    names = [as_text(name) for name in design.classes]
    sides = zip(vectors.inputs.tolist(), vectors.outputs.tolist(), vectors.labels, strict=True)
    rows = ([*(f"{x:.9g}" for x in drive + answer), names[label]] for drive, answer, label in sides)
    return table(vector_columns(design), rows)


def raw_columns(holdout: Holdout) -> list[str]:
    return [*map(as_text, holdout.columns), *["group"] * holdout.grouped, "label"]


def raw_csv(design: Design, vectors: Vectors) -> str:
    """The same rows as the data had them, with every digit, to check the pads' map by."""
    assert design.holdout and vectors.values is not None
    names, count = [as_text(name) for name in design.classes], len(vectors.labels)
    groups = [[]] * count if vectors.groups is None else vectors.groups[:, None].tolist()
    sides = zip(vectors.values.tolist(), groups, vectors.labels, strict=True)
    rows = ([*values, *group, names[label]] for values, group, label in sides)
    return table(raw_columns(design.holdout), rows)
