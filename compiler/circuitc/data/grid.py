"""Turns the rows of a text file or a worksheet into a table."""

import array
import itertools
import re
from collections.abc import Collection, Iterable, Iterator

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from circuitc.data import limits
from circuitc.data.header import Row, locate, usual_width
from circuitc.data.messages import fault
from circuitc.data.numerals import decimal_mark
from circuitc.data.table import Table, column_names
from circuitc.spec.units import counted

Line = tuple[int, Row]

HEAD_ROWS = 400
_CHUNK_CELLS = 100_000
_is_total = re.compile(r"(?i)(grand )?(totals?|sum|mean|average):?").fullmatch


def tabulate(
    place: str, lines: Iterable[Line], header: bool | None, expected: Collection[str]
) -> Table:
    """`lines` are numbered rows of cells, with whatever stands above and between the data."""
    rest = filter(_is_content, lines)
    head = [(n, [cell.strip() for cell in row]) for n, row in itertools.islice(rest, HEAD_ROWS)]
    if not head:
        raise fault(place, "the table is empty", "give a file with one row for each sample")
    rows = [row for _, row in head]
    width = usual_width(rows)
    limits.COLUMNS.enforce(width, place)
    header_at, start = locate(rows, header, expected)
    given = (
        [""] * width if header_at is None else _header(place, head[header_at], rows[start:], width)
    )
    cells = _columns(place, itertools.chain(head[start:], rest), len(given))

    skipped = [number for i, (number, _) in enumerate(head[:start]) if i != header_at]
    if len(cells) > 1 and _ends_in_totals(cells):
        skipped.append(cells.index[-1])
        cells = cells.iloc[:-1]
    used = [at for at, name in enumerate(given) if name or (cells[at] != "").any()]
    if cells.empty or not used:
        raise fault(place, "the table has no data rows", "add one row for each sample")
    span = slice(used[0], used[-1] + 1)
    cells = cells.iloc[:, span].set_axis(column_names(given[span]), axis=1)
    notes = [f"{place}: skipped {counted(len(skipped), 'line')} outside the table: {skipped}"]
    decimal = decimal_mark({cell for row in rows[start:] for cell in row[:100]})
    return Table(place, cells, header_at is not None, decimal, tuple(notes if skipped else ()))


def _header(place: str, line: Line, data: list[Row], width: int) -> Row:
    number, names = line
    # numpy writes its header as a comment.
    if names[0].startswith("# ") or (names[0] == "#" and len(names) > width):
        names = [names[0][2:], *names[1:]] if names[0] != "#" else names[1:]
    if len(names) == width - 1:
        # Either every row ends in a separator, or the rows have names, as R writes them.
        return [*names, ""] if not any(row[-1] for row in data) else ["", *names]
    if any(names[width:]):
        cause = f"the header has {len(names)} names, but the rows have {counted(width, 'cell')}"
        raise fault(f"{place}:{number}", cause, "quote names that hold the separator")
    return names[:width]


def _columns(place: str, lines: Iterator[Line], width: int) -> pd.DataFrame:
    """Gathers rows into Arrow columns in chunks, as Python's strings take ten times the room."""
    chunks: list[list[pa.Array]] = [[] for _ in range(width)]
    numbers = array.array("q")
    while True:
        cells: Row = []
        before = len(numbers)
        for number, row in itertools.islice(lines, _CHUNK_CELLS // width):
            cells += row if len(row) == width else _mended(f"{place}:{number}", row, width)
            numbers.append(number)
        if len(numbers) == before:
            break
        limits.enforce_shape(len(numbers), width, place)
        for at, column in enumerate(chunks):
            column.append(pc.utf8_trim_whitespace(pa.array(cells[at::width], pa.large_string())))
    columns = (pd.array(pa.chunked_array(column, pa.large_string()), "str") for column in chunks)
    return pd.DataFrame(dict(enumerate(columns)), index=np.asarray(numbers), copy=False)


def _is_content(line: Line) -> bool:
    """Whether a line is more than blanks, a comment, a code fence or an end-of-file mark."""
    row = line[1]
    if len(row) == 1 and row[0].startswith(("#", "```", "\x1a")):
        return False
    return bool(row and (row[0].strip() or "".join(row).strip()))


def _mended(place: str, row: Row, width: int) -> Row:
    """A row without its repeated or trailing separators."""
    if len(filled := [cell for cell in row if cell.strip()]) == width:
        return filled
    if len(row) > width and not "".join(row[width:]).strip():
        return row[:width]
    cause = f"this row has {counted(len(row), 'cell')}, and the others have {width}"
    raise fault(place, cause, "correct or remove it, or set data.separator if that was misjudged")


def _ends_in_totals(cells: pd.DataFrame) -> bool:
    """Whether the last row starts with a word like "Total" that no other row has there."""
    at, word = next((at, cell) for at, cell in enumerate(cells.iloc[-1]) if cell)
    return bool(_is_total(word)) and (cells[at] == word).sum() == 1
