"""Reads a table from a file in any known format, or from a folder of them."""

import bz2
import csv
import gzip
import io
import itertools
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Collection, Iterable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from circuitc.data.cells import as_text, natural_order, starts_as_number
from circuitc.data.grid import HEAD_ROWS, Line, Row, tabulate
from circuitc.data.messages import BYTES, ROWS, enforce_shape, fault, listed
from circuitc.data.table import Table, aligned, from_frame, with_labels
from circuitc.errors import InputError, suggest
from circuitc.spec.data import TableFormat

FILE_CLASS = "file class"
"""The column that a folder's table gets from the names of its files."""

_FORMATS = "give a CSV or other delimited text, an Excel workbook, or a Parquet or ARFF file"
_UNREAD = {
    "a MATLAB file": ".mat",
    "an HDF5 file": ".h5 .hdf5 .hdf",
    "a LabVIEW TDMS file": ".tdms",
    "a NumPy file": ".npy .npz",
    "a pickle": ".pkl .pickle .joblib",
    "JSON": ".json .jsonl .ndjson",
    "an OpenDocument sheet": ".ods",
    "a binary workbook": ".xlsb .numbers",
    "a statistics package's file": ".sav .dta .sas7bdat .rds .rdata",
    "an Arrow file": ".feather .arrow",
    "a database": ".db .sqlite",
    "an archive": ".tar .tgz .7z .rar .zst",
}
_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}
_TABLES = ".csv .tsv .txt .dat .data .log .lvm .arff .xls .xlsx .parquet"
_SEPARATORS = [",", ";", "\t", "|", " "]
_SNIFFED_CHARACTERS = 8000
_XLS = b"\xd0\xcf\x11\xe0"
_is_libsvm = re.compile(rb"(?:#.*\n)*[-+\d.;,]+(?:[ \t]+(?:qid|\d+):[-+\d.eE]+)+\s*[#\n]").match
_ARFF_DIALECTS: dict[str, Any] = {
    r"(?im)^(@attribute|@relation)\t": r"\1 ",
    r"""(?im)^( *@attribute\s+(?:'.*?'|".*?"|\S+)\s+)date\b.*""": r"\1string",
    r"(?im)^( *@attribute\s.*\s)integer[ \t]*$": r"\1numeric",
    r"(?m)^(?![ \t]*[@%]|.*[,{]).*\t.*": lambda row: re.sub("\t+", ",", row[0].strip()),
}
"""What Weka reads, as the ARFF reader needs it. It has no dates, and would round `integer`."""

Merged = tuple[int, int, int]
"""Cells that are merged downward: their first and last line, and their 0-based column."""
SheetReader = Callable[[], tuple[Iterable[Iterable[Any]], list[Merged]]]


def read_table(path: Path, form: TableFormat, expected: Collection[str] = ()) -> Table:
    """`expected` are names that the caller knows columns by, which help to find the header."""
    try:
        return (_folder if path.is_dir() else _file)(path, form, expected)
    except OSError as error:
        raise fault(str(path), error.strerror or str(error), _FORMATS) from None


def _file(path: Path, form: TableFormat, expected: Collection[str]) -> Table:
    place, (suffix, content) = str(path), read_unpacked(path)
    if suffix in (".parquet", ".pq"):
        return _parquet(place, content)
    # Instruments also save plain text as .xls.
    if suffix in (".xlsx", ".xlsm") or content.startswith((_XLS, b"PK\3\4")):
        return _workbook(place, content, form, expected)
    ROWS.enforce(content.count(b"\n") - 1, place)
    if _is_libsvm(content[:1_000_000] + b"\n"):
        return _libsvm(place, content, expected)
    text = _text(place, content, form.encoding)
    try:
        if suffix == ".arff":
            return _arff(place, text.read().removeprefix("\ufeff"))
        if content.startswith(b"LabVIEW Measurement"):
            lines = _delimited(place, text, form.separator or content[19:20].decode().strip("\r\n"))
            table = tabulate(place, _labview(lines), form, ["X_Value"])
            return replace(table, recordings=np.zeros(len(table), int))
        return tabulate(place, _delimited(place, text, form.separator), form, expected)
    except UnicodeError:
        raise fault(place, f"is not {text.encoding} text", "set data.encoding") from None


def read_unpacked(path: Path) -> tuple[str, bytes]:
    """The suffix and the content of a file, or of the one file that it compresses."""
    BYTES.enforce(path.stat().st_size, str(path))
    name, suffix = path.name, path.suffix.lower()
    try:
        if suffix == ".zip":
            archive = zipfile.ZipFile(io.BytesIO(path.read_bytes()))
            members = [n for n in archive.namelist() if not re.search(r"/$|(^|/)(\.|__MACOSX)", n)]
            if len(members) != 1:
                cause = f"a zip archive of {len(members)} files"
                raise fault(str(path), cause, "unpack it, and name the table or the folder")
            name, stream = members[0], archive.open(members[0])
        elif suffix in _DECOMPRESSORS:
            name, stream = path.stem, _DECOMPRESSORS[suffix](path)
        else:
            stream = path.open("rb")
        with stream:
            suffix = Path(name).suffix.lower()
            for kind, suffixes in _UNREAD.items():
                if suffix in suffixes.split():
                    raise fault(str(path), f"this is {kind}, which circuitc cannot read", _FORMATS)
            content = stream.read(BYTES.most + 1)
    except (EOFError, RuntimeError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
        raise fault(str(path), f"cannot be unpacked ({error})", "pack it again") from None
    BYTES.enforce(len(content), f"{path}, unpacked")
    return suffix, content


def _text(place: str, content: bytes, encoding: str | None) -> io.TextIOWrapper:
    import chardet

    era = chardet.EncodingEra.MODERN_WEB
    encoding = (
        encoding
        or chardet.detect(content, encoding_era=era, max_bytes=len(content) + 1)["encoding"]
    )
    if encoding is None:
        raise fault(place, "this is not text, or holds NUL characters", _FORMATS)
    return io.TextIOWrapper(io.BytesIO(content), encoding)


def _delimited(place: str, text: Iterator[str], separator: str | None) -> Iterator[Line]:
    head = list(itertools.islice(text, HEAD_ROWS))
    head[:1] = [line.removeprefix("\ufeff") for line in head[:1]]
    rows = _parser(head, text, separator or None)
    start = 1
    try:
        for row in rows:
            if rows.line_num > start and _swallows_rows(row, rows.dialect.delimiter):
                raise csv.Error(f"one cell runs on to line {rows.line_num}")
            yield start, row
            start = rows.line_num + 1
    except csv.Error as error:
        raise fault(f"{place}:{start}", str(error), "look for a quote that is not closed") from None


def _swallows_rows(row: Row, separator: str) -> bool:
    """Whether the lines of a quoted cell are rows of the table, and not lines of a comment."""
    lines = [line for line in separator.join(row).split("\n") if line.strip()]
    whole = sum(line.count(separator) >= max(1, len(row) - 1) for line in lines)
    return whole > 1 and 2 * whole > len(lines)


def _parser(head: list[str], rest: Iterator[str], separator: str | None) -> Any:
    if head and (declared := re.fullmatch(r'"?sep=(.)"?\s*', head[0])):
        separator, head = separator or declared[1], ["\n", *head[1:]]
    # The later lines are past any title, and a header may use another spacing than its rows.
    ends = itertools.accumulate(map(len, reversed(head)))
    count = max(2, sum(end < _SNIFFED_CHARACTERS for end in ends))
    sample = "".join(line[:_SNIFFED_CHARACTERS] for line in head[-count:])
    dialect = None
    # Sniffing costs 0.2 s, and can change nothing without another separator or quote to choose.
    if "'" in sample or (not separator and any(other in sample for other in _SEPARATORS[1:])):
        import clevercsv

        candidates = [separator] if separator else _SEPARATORS
        dialect = clevercsv.Sniffer().sniff(sample.replace("\0", ""), candidates)
    return csv.reader(
        itertools.chain(head, rest),
        delimiter=separator or (dialect and dialect.delimiter) or ",",
        quotechar="'" if dialect and dialect.quotechar == "'" else '"',
        skipinitialspace=True,
    )


def _labview(lines: Iterable[Line]) -> Iterator[Line]:
    """The data of all segments under one header. Rows without a comment are a cell short."""
    width = 0
    for number, row in lines:
        if row and not width and row[0] == "X_Value":
            width = len(row)
            yield number, row
        elif row and width and (not row[0] or starts_as_number(row[0])):
            yield number, row + [""] * (width - len(row))


def _workbook(place: str, content: bytes, form: TableFormat, expected: Collection[str]) -> Table:
    try:
        sheets = _xls_sheets(content) if content.startswith(_XLS) else _xlsx_sheets(place, content)
        if len(sheets) == 1:
            (title,) = sheets
        else:
            title = form.sheet or max(sheets, key=lambda name: _size(sheets[name]))
        if title not in sheets:
            raise fault(place, f"data.sheet: no sheet {title!r}", suggest(title, sheets))
        table = tabulate(place, _sheet_lines(*sheets[title]()), form, expected)
    except InputError:
        raise
    except Exception as error:  # Neither library has one error type for a damaged file.
        raise fault(place, f"not a readable workbook ({error})", "save it again") from None
    if len(sheets) > 1 and not form.sheet:
        choice = f"read {title!r}, the largest of {listed(sheets)}; data.sheet chooses"
        table = replace(table, notes=(f"{Path(place).name}: {choice}", *table.notes))
    return table


def _xlsx_sheets(place: str, content: bytes) -> dict[str, SheetReader]:
    import openpyxl

    archive = zipfile.ZipFile(io.BytesIO(content))
    BYTES.enforce(sum(member.file_size for member in archive.infolist()), f"{place}, unpacked")
    book = openpyxl.load_workbook(io.BytesIO(content), read_only=True, data_only=True)

    def read(sheet: Any) -> tuple[Iterable[Iterable[Any]], list[Merged]]:
        sheet.reset_dimensions()  # The extent that a sheet declares is often wrong.
        # openpyxl lists merged cells only in the mode that holds a whole workbook in memory.
        spans = re.findall(rb'mergeCell ref="(\w+:\w+)"', archive.read(sheet._worksheet_path))
        bounds = (openpyxl.utils.range_boundaries(span.decode()) for span in spans)
        merged = [(top, bottom, left - 1) for left, top, _, bottom in bounds]
        return sheet.iter_rows(values_only=True), merged

    return {sheet.title: partial(read, sheet) for sheet in book.worksheets}


def _xls_sheets(content: bytes) -> dict[str, SheetReader]:
    import xlrd

    book = xlrd.open_workbook(file_contents=content, formatting_info=True, logfile=io.StringIO())

    def value(cell: Any) -> Any:
        if cell.ctype == xlrd.XL_CELL_DATE:
            return xlrd.xldate_as_datetime(cell.value, book.datemode)
        if cell.ctype == xlrd.XL_CELL_NUMBER:
            return str(cell.value).removesuffix(".0")
        if cell.ctype == xlrd.XL_CELL_BOOLEAN:
            return bool(cell.value)
        return None if cell.ctype == xlrd.XL_CELL_ERROR else cell.value

    def read(sheet: Any) -> tuple[Iterable[Iterable[Any]], list[Merged]]:
        merged = [(top + 1, bottom, left) for top, bottom, left, _ in sheet.merged_cells]
        return (map(value, row) for row in sheet.get_rows()), merged

    return {sheet.name: partial(read, sheet) for sheet in book.sheets()}


def _size(sheet: SheetReader) -> int:
    return sum(value not in (None, "") for row in sheet()[0] for value in row)


def _sheet_lines(values: Iterable[Iterable[Any]], merged: list[Merged]) -> Iterator[Line]:
    """Rows as a sheet shows them: of one width, with a merged cell in each row that it spans."""
    rows = (["" if value is None else str(value) for value in row] for row in values)
    head = list(itertools.islice(rows, HEAD_ROWS))
    width = max(map(len, head), default=0)
    last_lines = {(top, at): bottom for top, bottom, at in merged}
    columns = {at for _, _, at in merged if at < width}
    spanning = dict.fromkeys(columns, (0, ""))
    for number, row in enumerate(itertools.chain(head, rows), start=1):
        row += [""] * (width - len(row))
        for at in columns:
            if (number, at) in last_lines:
                spanning[at] = last_lines[number, at], row[at]
            elif number <= spanning[at][0] and any(row):
                row[at] = spanning[at][1]
        yield number, row


def _parquet(place: str, content: bytes) -> Table:
    import pyarrow.parquet

    try:
        with pyarrow.parquet.ParquetFile(pyarrow.BufferReader(content)) as file:
            enforce_shape(file.metadata.num_rows, file.metadata.num_columns, place)
            frame = file.read().to_pandas()
    except pyarrow.ArrowException as error:
        raise fault(place, f"not readable as Parquet ({error})", "write it again") from None
    return from_frame(frame, place)


def _arff(place: str, text: str) -> Table:
    # scipy's reader cuts a quoted value at its comma, and knows no sparse rows and only ASCII.
    from sklearn.externals import _arff as arff

    for pattern, replacement in _ARFF_DIALECTS.items():
        text = re.sub(pattern, replacement, text)
    try:
        header = arff.load(io.StringIO(text), return_type=arff.DENSE_GEN)
        names, types = zip(*header["attributes"], strict=True)
        enforce_shape(text.count("\n") - len(names), len(names), place)
        frame = pd.DataFrame(arff.load(io.StringIO(text))["data"], columns=names)
    except (arff.ArffException, ValueError) as error:
        # The reader's own `str(error)` fails on a value with a % sign.
        cause = getattr(error, "message", None) or str(error)
        cause = cause.replace("%d", str(getattr(error, "line", "")))[:200].rstrip(".")
        raise fault(
            place, f"not readable as ARFF ({cause})", "correct it, or save it as CSV"
        ) from None
    nominal = [name for name, kind in zip(names, types, strict=True) if isinstance(kind, list)]
    return replace(from_frame(frame, place), nominal=nominal)


def _libsvm(place: str, content: bytes, expected: Collection[str]) -> Table:
    """The label, then x1, x2 and so on by index. An index that a file never gives is 0."""
    from sklearn.datasets import load_svmlight_file

    try:
        values, labels = load_svmlight_file(io.BytesIO(content), zero_based=True)
    except (ValueError, OverflowError) as error:
        cause = f"not readable as libsvm's `label index:value` ({error})"
        raise fault(place, cause, "correct it, or save it as CSV") from None
    enforce_shape(len(labels), values.shape[1], place)
    frame = pd.DataFrame(values.toarray()).add_prefix("x")
    names = [*frame.columns[0 if frame["x0"].any() else 1 :]]
    names += [name for name in expected if re.fullmatch(r"x\d+", name) and name not in names]
    frame = frame.reindex(columns=names, fill_value=0.0)
    frame.insert(0, "label", labels)
    return replace(from_frame(frame, place), label="label")


def table_files(folder: Path) -> list[Path]:
    """The tables in a folder and its subfolders."""
    files = [*folder.glob("[!.]*"), *folder.glob("[!.]*/[!.]*")]
    return sorted(
        (file for file in files if _is_table(file) and file.stem.lower() != "readme"),
        key=lambda file: natural_order(file.as_posix()),
    )


def _is_table(file: Path) -> bool:
    suffix = (Path(file.stem) if file.suffix in _DECOMPRESSORS else file).suffix.lower()
    return suffix in _TABLES.split() and file.is_file()


def _folder(folder: Path, form: TableFormat, expected: Collection[str]) -> Table:
    """One recording in each file. Its class is its subfolder, or its name without a number."""
    if not (files := table_files(folder)):
        raise fault(str(folder), "this folder holds no tables", _FORMATS)
    BYTES.enforce(sum(file.stat().st_size for file in files), str(folder))
    tables, rows = [first := _file(files[0], form, expected)], len(first)
    for file in files[1:]:
        table = _file(file, form, first.names if first.named else expected)
        tables.append(aligned(table, first.names, [first.names]))
        enforce_shape(rows := rows + len(table), len(first.names), str(folder))
    recordings = np.repeat(np.arange(len(files)), [len(table) for table in tables])
    if len(marks := {table.decimal for table in tables} - {None}) > 1:
        raise fault(str(folder), "its files differ in their decimal mark", "save them alike")
    joined = Table(
        str(folder),
        pd.concat([table.cells.apply(as_text) for table in tables]),
        named=first.named,
        decimal=min(filter(None, marks), default=None),
        notes=first.notes,
        recordings=recordings,
        files=[str(file) for file in files],
    )
    classes = [_class_of(file, folder) for file in files]
    return with_labels(joined, pd.Series(np.array(classes)[recordings], name=FILE_CLASS))


def _class_of(file: Path, folder: Path) -> str:
    if file.parent != folder:
        return file.parent.name
    return re.sub(r"(?<=.)(?:[_ -]+\d+| ?\(\d+\))+$", "", file.name.split(".")[0])
