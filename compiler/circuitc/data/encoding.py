"""Turns a table's columns into one value for each input pad."""

from collections.abc import Mapping, Sequence

import numpy as np

from circuitc.circuit.design import Input
from circuitc.data.numerals import read_numbers
from circuitc.data.spelling import as_text, encode, is_missing
from circuitc.data.table import Table
from circuitc.spec.units import counted


def pad_values(
    table: Table, inputs: Sequence[Input], categories: Mapping[str, Sequence[str]]
) -> tuple[np.ndarray, dict[str, int], list[str]]:
    """The values before gain and offset, each feature's missing cells, and unknown categories.

    A category that is missing or unknown leaves all the pads of its feature at 0.
    """
    values = np.empty((len(table.lines), len(inputs)))
    missing: dict[str, int] = {}
    unknown = []
    codes: dict[str, np.ndarray] = {}
    for at, pad in enumerate(inputs):
        name = pad.feature
        if pad.category is None:
            numbers = read_numbers(table, name)
            absent = np.isnan(numbers)
            values[:, at] = np.where(absent, pad.fill or 0.0, numbers)
            missing[name] = int(absent.sum())
            continue
        if name not in codes:
            codes[name] = encode(table.column(name), categories[name])
            absent = is_missing(table.column(name))
            missing[name] = int(absent.sum())
            if (new := (codes[name] < 0) & ~absent).any():
                text = as_text(table.column(name)).iloc[new.argmax()]
                unknown.append(
                    f"{table.line(new.argmax())}: {name} is {text[:40]!r}, which no training row "
                    f"has; its pads stay low in {counted(new.sum(), 'such row')}"
                )
        values[:, at] = codes[name] == categories[name].index(pad.category)
    return values, missing, unknown
