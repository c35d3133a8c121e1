"""Finds where a table's data starts, and which row above it names the columns."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from circuitc.data.numerals import NO_NUMBER
from circuitc.data.spelling import loose

Row = list[str]

_starts_as_number = re.compile(r"[-+\u2212($€£]?[.,]?\d").match
_is_missing = re.compile(NO_NUMBER).fullmatch


def usual_width(rows: Sequence[Row]) -> int:
    """The commonest length among the later rows, which are past any title."""
    return Counter(len(row) for row in rows[len(rows) // 2 :]).most_common(1)[0][0]


def locate(
    rows: Sequence[Row], header: bool | None, expected: Collection[str]
) -> tuple[int | None, int]:
    """The index of the header among a file's first rows, if it has one, and of the first data row.

    `header` is what the task says, and `expected` are names that it uses for columns.
    """
    width = usual_width(rows)
    body = [row for row in rows[len(rows) // 2 :] if len(row) == width]
    fullness = sorted(_filled(row) for row in body)[len(body) // 2]
    wide = [
        i for i, row in enumerate(rows) if len(row) >= width - 1 and 2 * _filled(row) > fullness
    ]
    if header is False or not wide:
        return None, min(wide, default=0)

    columns = enumerate(zip(*body, strict=True))
    numeric = [at for at, column in columns if _mostly_numbers(column)]
    names = {loose(name) for name in expected}
    whole = (i for i in wide if len(rows[i]) >= width)
    start = next((i for i in whole if _is_data([rows[i][at] for at in numeric])), len(rows))
    above = [i for i in wide if i < start]
    if start < len(rows) and (not above or _expects(rows[start], names)):
        forced = header and not above
        if forced or _stands_out(rows[start], rows[start + 1 :], numeric, names):
            return start, start + 1
    if not above:
        return None, start
    # Of a title, group names, column names and units, the names have the most distinct cells.
    return max(above, key=lambda i: (_expects(rows[i], names), len(set(rows[i]) - {""}))), start


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _mostly_numbers(cells: Sequence[str]) -> bool:
    present = [cell for cell in cells if not _is_missing(cell)]
    return 2 * sum(bool(_starts_as_number(cell)) for cell in present) > len(present)


def _is_data(cells: Row) -> bool:
    """Whether a row's cells in the columns of numbers are readings. Dashes alone are units."""
    return _mostly_numbers(cells) or all(_is_missing(cell) and cell != "-" for cell in cells)


def _expects(row: Row, names: Collection[str]) -> bool:
    return any(loose(cell) in names for cell in row if not _starts_as_number(cell))


def _stands_out(row: Row, below: Sequence[Row], numeric: list[int], names: Collection[str]) -> bool:
    """Whether a row that could be data is a header: above words only, or of wavelengths, say."""
    columns = list(zip(*(other for other in below if len(other) == len(row)), strict=True))
    new = [at for at, cell in enumerate(row) if not columns or cell not in columns[at]]
    if _expects([row[at] for at in new], names):
        return True
    numbers = [float(cell) for cell in row if re.fullmatch(r"[0-9]+(\.[0-9]+)?", cell)]
    if len(numbers) > 2 and numbers == list(range(_filled(row))) and len(new) > len(row) / 2:
        return True  # pandas names columns so.
    if numeric and numbers != sorted(set(numbers)):
        return False
    if any(not _is_missing(row[at]) and not _starts_as_number(row[at]) for at in numeric):
        return True
    repeating = [
        at
        for at, column in enumerate(columns)
        if at not in numeric and 4 * len(set(column)) <= len(column)
    ]
    return bool(repeating) and all(at in new and not _is_missing(row[at]) for at in repeating)
