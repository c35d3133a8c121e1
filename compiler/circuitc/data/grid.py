"""Finds the table among the rows of a text file or a worksheet: its header, data and end."""

import array
import itertools
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Sequence
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.compute as pc

from circuitc.data.cells import (
    NO_NUMBER,
    TIME_PREFIX,
    decimal_mark,
    loose,
    parse_numbers,
    starts_as_number,
)
from circuitc.data.messages import COLUMNS, AmbiguityError, abridged, enforce_shape, fault
from circuitc.data.table import Table, column_names
from circuitc.spec.data import TableFormat
from circuitc.spec.units import counted

Row = list[str]
Line = tuple[int, Row]

HEAD_ROWS = 400
STATISTIC = (
    r"(?:(?:grand |sub)?totals?|sum|mean|avg|std|sd|st(?:d|andard)?\.? ?(?:dev|err)[a-z]*"
    r"|var(?:iance)?|count)[.:]?"
)
_ALSO_A_CLASS = r"(?:average|median|min(?:imum)?|max(?:imum)?|range)[.:]?"
_CHUNK_CELLS = 100_000
_is_missing = re.compile(NO_NUMBER).fullmatch


def tabulate(
    place: str, lines: Iterable[Line], form: TableFormat, expected: Collection[str]
) -> Table:
    """`lines` are numbered rows of cells, with whatever stands above and between the data."""
    rest: Iterator[Line] = filter(_is_content, lines)
    head = [(n, [cell.strip() for cell in row]) for n, row in itertools.islice(rest, HEAD_ROWS)]
    if not head:
        raise fault(place, "the table is empty", "give a file with one row for each sample")
    timed = 2 * sum(bool(re.match(TIME_PREFIX, row[0])) for _, row in head) > len(head)
    if timed:
        head, rest = [*map(_without_time, head)], map(_without_time, rest)
    rows = [["" if cell in (form.missing or ()) else cell for cell in row] for _, row in head]
    # The later rows lie below any title.
    width = Counter(len(row) for row in rows[len(rows) // 2 :]).most_common(1)[0][0]
    COLUMNS.enforce(width, place)
    header_at, start = _locate(place, rows, width, form.header, expected)
    given = [""] * width
    body: Iterator[Line] = itertools.chain(head[start:], rest)
    if header_at is not None:
        given = _header(place, head[header_at], rows[start:], width)
        # Joined logs repeat their header, and any units below it.
        heading = [row for _, row in head[header_at:start]]
        body = filter(lambda line: line[1] not in heading, body)
    cells = _columns(place, body, len(given))
    decimal = decimal_mark({cell for row in rows[start:] for cell in row[:100]})

    above = [line for i, line in enumerate(head[:start]) if i != header_at]
    end = len(cells) - _summary_rows(cells, form.decimal or decimal)
    skipped = [str(number) for number in (*(n for n, _ in above), *cells.index[end:])]
    cells = cells.iloc[:end]
    used = [at for at, name in enumerate(given) if name or (cells[at] != "").any()]
    if cells.empty or not used:
        raise fault(place, "the table has no data rows", "add one row for each sample")
    span = slice(used[0], used[-1] + 1)
    names = column_names(given[span])
    captions = [row[span] for _, row in above if len(row) >= len(given)]
    notes = ["took the time off the start of each line"] if timed else []
    if skipped:
        notes.append(
            f"skipped {counted(len(skipped), 'line')} outside the table: {abridged(skipped)}"
        )
    return Table(
        place,
        cells.iloc[:, span].set_axis(names, axis=1),
        named=header_at is not None,
        decimal=decimal,
        notes=tuple(f"{Path(place).name}: {note}" for note in notes),
        captions=dict(zip(names, zip(*captions, strict=True), strict=False)),
        recordings=np.zeros(len(cells), int) if timed else None,
    )


def _without_time(line: Line) -> Line:
    number, row = line
    return number, [re.sub(TIME_PREFIX, r"\1\2", row[0]), *row[1:]]


def _locate(
    place: str, rows: Sequence[Row], width: int, header: bool | None, expected: Collection[str]
) -> tuple[int | None, int]:
    """The index of the header among a file's first rows, if it has one, and of the first data row.

    `header` is what the task says, and `expected` are names that it uses for columns.
    """
    fills = sorted(_filled(row) for row in rows[len(rows) // 2 :] if len(row) == width)
    usual = fills[len(fills) // 2]
    wide = [i for i, row in enumerate(rows) if len(row) >= width - 1 and 2 * _filled(row) > usual]
    if header is False or not wide:
        return None, min(wide, default=0)

    # Each row that may be the header, with how many cells look like data and how many like names.
    votes: dict[int, tuple[int, int]] = {}
    for i in wide[:50]:
        votes[i] = _votes(rows, i, width)
        if not votes[i][1] and len(rows[i]) >= width:
            break
    known = {loose(name) for name in expected}
    matches = {i: _matches(rows[i], known, *votes[i]) for i in votes}
    headers = [i for i, (data, names) in votes.items() if matches[i] or (names and not data)]
    first = next((i for i in wide if len(rows[i]) >= width), wide[0])
    if not headers and (header or _numbers_columns(rows[first], rows[first + 1 :])):
        headers = [first]
    if not headers:
        data, names = votes.get(first, (0, 0))
        if names and not known:
            cause = f"the row {', '.join(rows[first])[:60]!r} could be column names or data"
            error = fault(place, cause, "set data.header to true or false")
            numbers = [float(cell) for cell in rows[first] if re.fullmatch(r"\d+(\.\d+)?", cell)]
            wavelengths = len(numbers) > 2 and numbers == sorted(set(numbers))
            raise AmbiguityError(error, {"header": wavelengths or names > data})
        return None, first
    # Of a title, group names, column names and units, the names have the most distinct cells.
    at = max(headers, key=lambda i: (matches[i], len(set(rows[i]) - {""})))
    start = at + 1
    while start < min(len(rows), at + 4) and _is_caption(*_votes(rows, start, width)):
        start += 1
    return at, start


def _filled(row: Row) -> int:
    return len(row) - row.count("")


def _is_caption(data: int, names: int) -> bool:
    return names > 0 and not data


def _votes(rows: Sequence[Row], at: int, width: int) -> tuple[int, int]:
    """How many of a row's cells are like those below them, and how many are unlike."""
    row = rows[at]
    # A merged name also fills the row under it.
    below = [other for other in rows[at + 2 :] or rows[at + 1 :] if len(other) == width]
    if below and not any(map(starts_as_number, row)) and any(map(starts_as_number, below[-1])):
        below = [other for other in below if other != row]  # Joined logs repeat their header.
    columns = zip(*below, strict=True)
    data = names = 0
    for cell, column in itertools.islice(zip(row, columns, strict=False), 200):
        if _is_missing(cell):
            continue
        distinct = {other for other in set(column) if not _is_missing(other)}
        numbers = [other for other in distinct if starts_as_number(other)]
        if cell in distinct or (
            starts_as_number(cell) and _letters(cell) in {"", *map(_letters, numbers)}
        ):
            data += 1
        elif 2 * len(numbers) > len(distinct) or 0 < 4 * len(distinct) <= len(column):
            names += 1
    return data, names


def _letters(cell: str) -> str:
    """A cell less its digits and signs: the same for `12 mm` and `7 mm`, unlike `2nd_probe`."""
    return re.sub(r"(?<=[\d.])[eE](?=[-+]?\d)|[\W\d]", "", cell)


def _matches(row: Row, known: Collection[str], data: int, names: int) -> int:
    """How many expected names a row has. In a row like data, one alone may be chance."""
    cells = [cell for cell in row if cell]
    found = [cell for cell in cells if loose(cell) in known]
    if len(set(found)) == len(cells):
        return len(found)
    return sum(not starts_as_number(cell) for cell in found) if names or not data else 0


def _numbers_columns(row: Row, below: Sequence[Row]) -> bool:
    """Whether a row is 0, 1, 2 and so on, as pandas names columns, above other values."""
    numbers = [cell for cell in row if starts_as_number(cell)]
    if len(numbers) < 3 or numbers != [str(n) for n in range(len(numbers))]:
        return False
    repeated = {
        at for other in below for at, cell in enumerate(other) if row[at : at + 1] == [cell]
    }
    return 2 * len(repeated) < len(row)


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
        enforce_shape(len(numbers), width, place)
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


def _summary_rows(cells: pd.DataFrame, decimal: str | None) -> int:
    """How many closing rows are statistics, named by a word that no row above has there."""
    is_word = re.compile(f"(?i){STATISTIC}|{_ALSO_A_CLASS}").fullmatch
    words: list[tuple[int, str]] = []
    for row in cells.iloc[:-13:-1].to_numpy()[: len(cells) - 1]:
        found = ((at, cell) for at, cell in enumerate(row) if is_word(cell))
        if not (once := [(at, word) for at, word in found if (cells[at] == word).sum() == 1]):
            break
        words.append(once[0])
    if len(words) != 1 or re.fullmatch(f"(?i){STATISTIC}", words[0][1]):
        return len(words)
    # A lone "average" may be a class. It is not where it stands among numbers, or is their mean.
    if starts_as_number(cells[words[0][0]].iloc[-2]):
        return 1
    columns = [parse_numbers(cells[at], decimal)[0] for at in cells.columns[:20]]
    pairs = [(v[-1], v[:-1][np.isfinite(v[:-1])]) for v in columns if np.isfinite(v[-1])]
    return int(all(len(v) and abs(last - v.mean()) <= 0.05 * v.std() for last, v in pairs))
