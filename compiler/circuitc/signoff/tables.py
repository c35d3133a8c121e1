"""Reads bom.csv, vectors.csv and test_rows.csv back."""

import csv
import io
import math
from collections import Counter
from collections.abc import Iterator, Mapping

import numpy as np

from circuitc.backends.tables import (
    BOM,
    as_text,
    bom_entry,
    raw_columns,
    vector_columns,
)
from circuitc.checks import Check, judged
from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit
from circuitc.circuit.vectors import TEST_ROWS, VECTORS, Vectors
from circuitc.signoff.physical.devices import ExtractedPart

_TOLERANCE = 1e-3
_POSITION_TOLERANCE = 1e-3
"""Metres: a position need only lead the eye to its part."""


def check_bom(text: str, circuit: Circuit, drawn: Mapping[str, ExtractedPart]) -> Check:
    """Every part has one row, which agrees with the netlist and with the layout."""
    try:
        rows = list(csv.DictReader(io.StringIO(text, newline=""), restval=""))
    except csv.Error as error:
        return judged("not read", [f"{BOM}: {error}"])
    parts = {part.name: part for part in circuit.parts}
    counts = Counter(row.get("designator") for row in rows)
    findings = [
        f"{BOM}: {counts[name] or 'no'} rows for {name}" for name in parts if counts[name] != 1
    ]
    for line, row in enumerate(rows, 2):
        name = row.get("designator", "")
        if name not in parts:
            findings.append(f"{BOM}:{line}: {name!r} is not in the netlist")
            continue
        references = {"netlist": bom_entry(parts[name]), "layout": _as_drawn(drawn.get(name))}
        for source, entry in references.items():
            findings += (
                f"{BOM}:{line}: {name} {x} in the {source}" for x in _differences(row, entry)
            )
    return judged(f"{len(rows)} rows compared", findings)


def _as_drawn(device: ExtractedPart | None) -> dict[str, float | str]:
    if device is None:
        return {}
    entry: dict[str, float | str] = {"width_m": device.width, "length_m": device.length}
    entry |= {"x_m": device.position[0], "y_m": device.position[1]}
    return entry | ({"ink": device.ink, "value": device.ohms} if device.ink and device.ohms else {})


def _differences(row: Mapping[str, str], entry: Mapping[str, float | str]) -> Iterator[str]:
    for column, expected in entry.items():
        written = row.get(column, "")
        if column not in ("role", "group") and not _same(written, expected, column):
            yield f"has {column} {written!r}, but {expected}"


def _same(written: str, expected: float | str, column: str) -> bool:
    if isinstance(expected, str):
        return written == expected
    try:
        reach = _POSITION_TOLERANCE if column in ("x_m", "y_m") else 0
        return math.isclose(float(written), expected, rel_tol=_TOLERANCE, abs_tol=reach)
    except ValueError:
        return False


def read_vectors(text: str, raw_text: str, design: Design) -> Vectors:
    """Raises ValueError, with the place, if the two files do not fit the design or each other."""
    numbers, labels = _labelled_rows(VECTORS, text, vector_columns(design), design)
    inputs, outputs = np.hsplit(numbers, [len(design.inputs)])
    if not (holdout := design.holdout):
        return Vectors(inputs, outputs, labels)
    raw, raw_labels = _labelled_rows(TEST_ROWS, raw_text, raw_columns(holdout), design)
    for name, count in ((VECTORS, len(labels)), (TEST_ROWS, len(raw_labels))):
        if count != holdout.rows:
            raise ValueError(f"{name}: has {count:,} of the {holdout.rows:,} test rows")
    for row in np.flatnonzero(labels != raw_labels):
        raise ValueError(f"{VECTORS}:{row + 2}: has another label in {TEST_ROWS}")
    groups = raw[:, -1] if holdout.grouped else None
    return Vectors(inputs, outputs, labels, raw[:, : len(holdout.columns)], groups)


def _labelled_rows(
    name: str, text: str, columns: list[str], design: Design
) -> tuple[np.ndarray, np.ndarray]:
    """A table of numbers, with a class in its last column."""
    labels = {_with_lf(as_text(label)): at for at, label in enumerate(design.classes)}
    reader = csv.reader(io.StringIO(_with_lf(text), newline=""))
    numbers, answers = [], []
    try:
        if not text:
            raise ValueError("is missing or empty")
        if next(reader, None) != list(map(_with_lf, columns)):
            raise ValueError(f"expected the columns {', '.join(columns)}")
        for row in filter(None, reader):
            if len(row) != len(columns) or row[-1] not in labels:
                raise ValueError(f"expected {len(columns) - 1} numbers and one of the classes")
            numbers.append(np.array(row[:-1], float))
            answers.append(labels[row[-1]])
            if not math.isfinite(numbers[-1].sum()):
                raise ValueError("holds a value that is not finite")
        if not answers:
            raise ValueError("has no rows")
    except (ValueError, csv.Error) as error:
        raise ValueError(f"{name}:{max(reader.line_num, 1)}: {error}") from None
    return np.array(numbers), np.array(answers)


def _with_lf(text: str) -> str:
    """A change of line endings also reaches the line breaks inside a name."""
    return text.replace("\r\n", "\n")
