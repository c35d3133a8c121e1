"""Drafts a task file for a table, and tries it on that table."""

import json
import os
import re
import textwrap
from pathlib import Path

from circuitc.data import limits
from circuitc.data.files import read_table
from circuitc.data.loading import load_dataset
from circuitc.data.messages import fault, listed
from circuitc.data.numerals import holds_numbers
from circuitc.data.spelling import loose, vocabulary
from circuitc.data.table import Table
from circuitc.errors import InputError
from circuitc.process.kit import load_kit
from circuitc.rendering import render
from circuitc.spec.data import Reading
from circuitc.spec.document import Document
from circuitc.spec.task import parse_task

SCHEMA_FILE = "circuitc.schema.json"

_LABEL_NAMES = ("label", "class", "target", "outcome", "diagnosis", "species", "category", "y")
_FEW_CLASSES = 10
_IMAGE_SIDE = 7


def draft_task(source: Path, label: str | None, path: Path) -> tuple[str, list[str]]:
    """The text of a task file to be saved at `path`, and notes on what it will read."""
    data: dict[str, str] = {"source": str(source)}
    notes, given = [], {}
    if source.is_dir():
        data["resize"] = str(_IMAGE_SIDE)
    elif label is None:
        given["source"] = read_table(source, Reading())
        label, *others = _label_candidates(given["source"])
        also = f"; it could also be {listed(others)}" if others else ""
        notes.append(f"guessed that the classes are in column {label!r}{also}")
    if label is not None:
        data["label"] = label
    task = parse_task(Document({"data": data, "network": {"type": "pnn"}}, Path(source.name)))
    try:
        dataset = load_dataset(task, load_kit(task.pdk), given)
    except InputError as error:
        # There is no task file yet for the message to point into.
        raise InputError(re.sub(r"^.*?:1: data\.\w+: ", "", str(error))) from None
    notes += [*dataset.notes, f"classes: {listed(dataset.classes)}"]
    if not source.is_absolute():
        data["source"] = Path(os.path.relpath(source, path.parent.resolve())).as_posix()
    text = render(
        "task.yaml.j2",
        schema=SCHEMA_FILE,
        name=_scalar(source.resolve().stem[:100]),
        data={key: _scalar(value) for key, value in data.items()},
        features=[] if dataset.image_shape else [_scalar(name) for name in dataset.features[:20]],
        classes=[_scalar(name) for name in dataset.classes],
        notes=[line for note in notes for line in _comment_lines(note)],
    )
    return text, notes


def _label_candidates(table: Table) -> list[str]:
    """The columns that could hold classes, the likeliest first."""
    names, most = table.names, min(limits.CLASSES.most, len(table.cells) // 4)
    counts = {
        name: len(vocabulary(table.column(name))[0])
        for name in names
        if table.column(name).nunique() <= most
    }

    def likelihood(name: str) -> tuple[bool, ...]:
        classlike = counts[name] == 2 or not holds_numbers(table, name)
        first, last = name == names[0], name == names[-1]
        return loose(name) in _LABEL_NAMES, last and classlike, first and classlike, last, classlike

    ranked = sorted((name for name in counts if counts[name] > 1), key=likelihood, reverse=True)
    if not ranked:
        cause = "no column repeats a few values, as a column of classes does"
        raise fault(table.place, cause, "add one, or name it with --label")
    return ranked[:1] + [name for name in ranked[1:4] if counts[name] <= _FEW_CLASSES]


def _scalar(text: str) -> str:
    """YAML for a text, in quotes unless it is plainly harmless."""
    if re.fullmatch(r"-?[0-9]+|[\w./][\w./-]*", text) and text != "null":
        return text
    escaped = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in escaped)


def _comment_lines(note: str) -> list[str]:
    printable = "".join(character if character.isprintable() else " " for character in note)
    return textwrap.wrap(printable, 92, initial_indent="- ", subsequent_indent="  ")
