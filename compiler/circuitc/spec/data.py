"""The `data` section of a task."""

import codecs
import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, BeforeValidator, Field

from circuitc.spec.settings import OneOrMore, Settings


def _text(given: Any) -> Any:
    """Python callers pass positions and classes as numbers, and files as paths."""
    return given if isinstance(given, dict | list | tuple | None) else str(given)


def _known_encoding(name: str) -> str:
    try:
        "a".encode(name)
    except LookupError:
        raise ValueError("unknown encoding; expected a name such as utf-8 or cp1252") from None
    return codecs.lookup(name).name


def _separator(written: str) -> str:
    character = {"tab": "\t", "\\t": "\t", "space": " "}.get(written.casefold(), written)
    if not re.fullmatch(r'[^\w"\r\n]', character):
        raise ValueError('expected one character in quotes, such as ";", or `tab` or `space`')
    return character


Text = Annotated[str, BeforeValidator(_text, json_schema_input_type=str | float | bool)]
Column = Text
"""A column's name or, if no column has that name, its 0-based position; -1 is the last."""


class TableFormat(Settings):
    """How to read a table, for the few files that leave it in doubt."""

    header: bool | None = None
    """Whether the table has a row of column names. Detected by default."""
    separator: Annotated[str, AfterValidator(_separator)] | None = None
    """The character between cells, or `tab` or `space`. Detected by default."""
    decimal: Literal[".", ","] | None = None
    """The decimal mark. Detected by default."""
    encoding: Annotated[str, AfterValidator(_known_encoding)] | None = None
    """The text encoding, such as cp1252. Detected by default."""
    sheet: Text | None = None
    """The name of a workbook's sheet; by default the largest."""
    missing: OneOrMore[Text] | None = None
    """Further cells that mean "no reading", such as -200 or <LOD. With [], -999 is a reading."""

    def for_new_rows(self) -> "TableFormat | None":
        """The keys that a design remembers, if any is set. New rows need not have a header."""
        keys = self.model_dump(
            include=set(TableFormat.model_fields) - {"header"}, exclude_none=True
        )
        return TableFormat(**keys) if keys else None


class Data(TableFormat):
    """The labelled rows to learn from."""

    source: Text
    """A table, a folder of recordings or images, `sklearn:iris` or `openml:554`."""
    label: Column | None = None
    """The column of classes: a name, or a 0-based position (-1 is the last)."""
    validation: Text | None = None
    """Rows for choosing among designs; by default a fifth of the source."""
    test: Text | None = None
    """Rows for the reported figures; by default a fifth of the source."""
    seed: Annotated[int, Field(ge=0, lt=2**32)] | None = None
    """Decides which rows are held out; by default the task's seed."""
    group: OneOrMore[Column] | None = None
    """Rows that share a value stay on one side of every split. Detected by default; [] for none."""
    order: OneOrMore[Column] | None = None
    """Split in this column's order: training first, test last. Detected by default; [] for none."""
    features: Annotated[OneOrMore[Column], Field(min_length=1)] | None = None
    """Use exactly these columns."""
    ignore: OneOrMore[Column] = ()
    """Leave out these columns."""
    keep: OneOrMore[Column] = ()
    """Columns that are sensors although they look like clocks or IDs."""
    categorical: OneOrMore[Column] = ()
    """Columns of codes, to get one pad for each value although they look like numbers."""
    classes: Annotated[OneOrMore[Text], Field(min_length=2)] | None = None
    """Keep only the rows of these classes, in this order."""
    resize: Annotated[int, Field(ge=1, le=32)] | None = None
    """Pool images to this many pixels a side."""
    volts: bool = False
    """The columns are already sensor volts: no gain or offset."""
