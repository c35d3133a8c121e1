"""Reads a table from delimited text, an Excel workbook or a Parquet file."""

import csv
import io
import itertools
import re
import zipfile
from collections.abc import Collection, Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

from circuitc.data import limits
from circuitc.data.frames import from_frame
from circuitc.data.grid import HEAD_ROWS, Line, tabulate
from circuitc.data.messages import fault, listed
from circuitc.data.table import Table
from circuitc.errors import InputError, suggest
from circuitc.spec.data import Reading

_FORMATS = "give a CSV or other delimited text, an .xlsx workbook or a Parquet file"
_SEPARATORS = [",", ";", "\t", "|", " "]
_SNIFFED_CHARACTERS = 8000


def read_table(path: Path, reading: Reading, expected: Collection[str] = ()) -> Table:
    """`expected` are names that the caller knows columns by, which help to find the header."""
    place, suffix = str(path), path.suffix.lower()
    try:
        limits.BYTES.enforce(path.stat().st_size, place)
        if suffix in (".parquet", ".pq"):
            table = _parquet(path)
        elif suffix in (".xlsx", ".xlsm"):
            table = _workbook(path, reading, expected)
        else:
            table = tabulate(place, _delimited(path, reading), reading.header, expected)
    except OSError as error:
        raise fault(place, error.strerror or str(error), _FORMATS) from None
    return replace(table, decimal=reading.decimal or table.decimal)


def _delimited(path: Path, reading: Reading) -> Iterator[Line]:
    import chardet

    with path.open("rb") as file:
        content = file.read(limits.BYTES.most + 1)
    limits.BYTES.enforce(len(content), str(path))
    limits.ROWS.enforce(content.count(b"\n") - 1, str(path))
    era = chardet.EncodingEra.MODERN_WEB
    encoding = (
        reading.encoding
        or chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1)["encoding"]
    )
    if encoding is None:
        raise fault(str(path), "this is not text, or holds NUL characters", _FORMATS)
    text = io.TextIOWrapper(io.BytesIO(content), encoding)
    start = 1
    try:
        head = list(itertools.islice(text, HEAD_ROWS))
        head[:1] = [line.removeprefix("\ufeff") for line in head[:1]]
        rows = _parser(head, text, reading.separator)
        for row in rows:
            yield start, row
            start = rows.line_num + 1
    except UnicodeError:
        raise fault(str(path), f"is not {encoding} text", "set data.encoding") from None
    except csv.Error as error:
        raise fault(f"{path}:{start}", str(error), "look for a quote that is not closed") from None


def _parser(head: list[str], rest: Iterator[str], separator: str | None) -> Any:
    import clevercsv

    if head and (declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):
        separator, head = separator or declared[1], ["\n", *head[1:]]
    # The later lines are past any title, and a header may use another spacing than its rows.
    ends = itertools.accumulate(map(len, reversed(head)))
    count = max(2, sum(end < _SNIFFED_CHARACTERS for end in ends))
    sample = "".join(line[:_SNIFFED_CHARACTERS] for line in head[-count:])
    dialect = clevercsv.Sniffer().sniff(
        sample.replace("\0", ""), [separator] if separator else _SEPARATORS
    )
    return csv.reader(
        itertools.chain(head, rest),
        delimiter=separator or (dialect and dialect.delimiter) or ",",
        quotechar="'" if dialect and dialect.quotechar == "'" else '"',
        skipinitialspace=True,
    )


def _workbook(path: Path, reading: Reading, expected: Collection[str]) -> Table:
    import openpyxl

    try:
        with zipfile.ZipFile(path) as archive:
            unpacked = sum(member.file_size for member in archive.infolist())
        limits.BYTES.enforce(unpacked, f"{path}, unpacked")
        book = openpyxl.load_workbook(io.BytesIO(path.read_bytes()), read_only=True, data_only=True)
        sheets = {sheet.title: sheet for sheet in book.worksheets}
        title = reading.sheet or max(sheets, key=lambda name: _size(sheets[name]))
        if title not in sheets:
            raise fault(str(path), f"data.sheet: no sheet {title!r}", suggest(title, sheets))
        table = tabulate(str(path), _sheet_lines(sheets[title]), reading.header, expected)
    except (InputError, OSError):
        raise
    except Exception as error:  # openpyxl has no error type of its own for a damaged file.
        raise fault(str(path), f"not a readable workbook ({error})", "save it again") from None
    if len(sheets) > 1 and not reading.sheet:
        note = f"{path}: read {title!r}, the largest of {listed(sheets)}; data.sheet chooses"
        table = replace(table, notes=(note, *table.notes))
    return table


def _size(sheet: Any) -> int:
    """Counted, since the extent that a sheet declares takes in cells that are only formatted."""
    rows = itertools.islice(sheet.iter_rows(values_only=True), 10 * HEAD_ROWS)
    return sum(len(row) - row.count(None) for row in rows)


def _sheet_lines(sheet: Any) -> Iterator[Line]:
    """Rows padded to one width, as a sheet shows them."""
    sheet.reset_dimensions()
    rows = sheet.iter_rows(values_only=True)
    head = list(itertools.islice(rows, HEAD_ROWS))
    width = max(map(len, head), default=0)
    for number, row in enumerate(itertools.chain(head, rows), start=1):
        cells = ["" if value is None else str(value) for value in row]
        yield number, cells + [""] * (width - len(cells))


def _parquet(path: Path) -> Table:
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(path) as file:
            limits.enforce_shape(file.metadata.num_rows, file.metadata.num_columns, str(path))
            frame = file.read().to_pandas()
    except pyarrow.ArrowException as error:
        raise fault(str(path), f"not readable as Parquet ({error})", "write it again") from None
    return from_frame(frame, str(path))
