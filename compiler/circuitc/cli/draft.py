"""Drafts a task file for a table, and tries it on that table."""

import json
import math
import os
import re
import textwrap
from pathlib import Path
from typing import Any

from circuitc.data.cells import loose, vocabulary
from circuitc.data.columns import group_rank, is_quantity
from circuitc.data.dataset import Dataset
from circuitc.data.files import read_table
from circuitc.data.images import is_images
from circuitc.data.loading import load_dataset
from circuitc.data.messages import CLASSES, AmbiguityError, fault, listed
from circuitc.data.sources import LABEL_NAMES
from circuitc.data.table import Table
from circuitc.errors import InputError
from circuitc.kit import load_kit
from circuitc.rendering import render
from circuitc.spec.document import Document
from circuitc.spec.task import Task, parse_task

SCHEMA_FILE = "circuitc.schema.json"

_FEW_CLASSES = 10
_IMAGE_SIDE = 7


def draft_task(source: Path, label: str | None, path: Path) -> tuple[str, list[str]]:
    """The text of a task file to be saved at `path`, and notes on what it will read."""
    data: dict[str, Any] = {"source": str(source)} | ({} if label is None else {"label": label})
    if is_images(str(source), Path()):
        data["resize"] = str(_IMAGE_SIDE)
    given = set(data)
    dataset, notes = _load_with_guesses(source, data)
    notes += [*dataset.notes, f"classes: {listed(dataset.classes)}"]
    if not source.is_absolute():
        data["source"] = Path(os.path.relpath(source, path.parent.resolve())).as_posix()
    text = render(
        "task.yaml.j2",
        schema=SCHEMA_FILE,
        name=_yaml(source.resolve().stem[:100]),
        data={key: _yaml(value) for key, value in data.items()},
        guessed=[key for key in data if key not in {*given, "label"}],
        features=[] if dataset.image_shape else [_yaml(name) for name in dataset.features[:20]],
        classes=[_yaml(name) for name in dataset.classes],
        notes=[line for note in notes for line in _comment_lines(note)],
    )
    return text, notes


def _load_with_guesses(source: Path, data: dict[str, Any]) -> tuple[Dataset, list[str]]:
    """Load the data, adding to `data` a guess for each key that a compile would ask for."""
    notes: list[str] = []
    table = None
    while True:
        try:
            if not source.is_dir() and table is None and "label" not in data:
                table = read_table(source, _task(source, data).data)
                if not table.label:
                    data["label"], *others = _label_candidates(table)
                    also = f"; it could also be {listed(others)}" if others else ""
                    notes.append(f"guessed that the classes are in column {data['label']!r}{also}")
            task = _task(source, data)
            given = {} if table is None else {"source": table}
            return load_dataset(task, load_kit(task.pdk), given), notes
        except InputError as error:
            # There is no task file yet for the message to point into.
            problem = re.sub(r"(?m)^.*?:1: data\.\w+: ", "", str(error))
            guess = error.guess if isinstance(error, AmbiguityError) else {}
            new = {key: _merged(data.get(key), value) for key, value in guess.items()}
            if data | new == data:
                raise InputError(problem) from None
            data |= new
            causes = (line.rsplit("; ", 1)[0] for line in problem.splitlines())
            keys = ", ".join(f"`{key}: {_yaml(value)}`" for key, value in guess.items())
            notes.append(
                f"guessed {keys}, since {'; '.join(causes).replace(str(source), source.name)}"
            )


def _merged(earlier: Any, guess: Any) -> Any:
    return list(dict.fromkeys([*earlier, *guess])) if isinstance(earlier, list) else guess


def _task(source: Path, data: dict[str, Any]) -> Task:
    return parse_task(Document({"data": data, "network": {"type": "pnn"}}, Path(source.name)))


def _label_candidates(table: Table) -> list[str]:
    """The columns that could hold classes, the likeliest first."""
    names, most = table.names, min(CLASSES.most, len(table) // 4)
    counts = {
        name: len(vocabulary(table.column(name))[0])
        for name in names
        if table.column(name).nunique() <= most
        and not is_quantity(table, name)
        and group_rank(name) == math.inf
    }
    # A column that is named as the label is meant, even if it then proves to be a quantity.
    if named := [name for name in names if loose(name) in LABEL_NAMES and name not in counts]:
        counts[named[0]] = most

    def likelihood(name: str) -> tuple[bool, ...]:
        classlike = counts[name] == 2 or not table.holds_numbers(name)
        first, last = name == names[0], name == names[-1]
        return (
            loose(name) in (*LABEL_NAMES, "y"),
            last and classlike,
            first and classlike,
            last,
            classlike,
        )

    ranked = sorted((name for name in counts if counts[name] > 1), key=likelihood, reverse=True)
    if not ranked:
        cause = "no column repeats a few values, as a column of classes does"
        if is_quantity(table, names[-1]):
            cause += f": {names[-1]!r} is a quantity"
        raise fault(table.place, cause, "add one, or name it with --label")
    return ranked[:1] + [name for name in ranked[1:4] if counts[name] <= _FEW_CLASSES]


def _yaml(text: str | bool | list[str]) -> str:
    """YAML for a value. A text is in quotes unless it is plainly harmless."""
    if isinstance(text, bool):
        return json.dumps(text)
    if isinstance(text, list):
        return f"[{', '.join(map(_yaml, text))}]"
    if re.fullmatch(r"-?[0-9]+|[\w./][\w./-]*", text) and text != "null":
        return text
    escaped = json.dumps(text, ensure_ascii=False)
    return "".join(c if c.isprintable() else f"\\U{ord(c):08x}" for c in escaped)


def _comment_lines(note: str) -> list[str]:
    printable = "".join(character if character.isprintable() else " " for character in note)
    return textwrap.wrap(printable, 92, initial_indent="- ", subsequent_indent="  ")
