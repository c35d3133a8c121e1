"""What each column is: the label, a sensor, a clock, a subject, or a row's number.

A column is left out only where its name and its values agree, or the task says so. Where the
values alone look like a clock or an ID, the task must decide.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import Enum
from pathlib import Path

import numpy as np
import pandas as pd

from circuitc.data.cells import (
    TIME,
    as_text,
    encode,
    is_missing,
    loose,
    parse_numbers,
    positions,
    vocabulary,
)
from circuitc.data.grid import STATISTIC
from circuitc.data.messages import CLASSES, AmbiguityError, fault, listed
from circuitc.data.table import Table, find_column
from circuitc.spec.task import Task
from circuitc.spec.units import counted

MAX_CATEGORIES = 32
# With fewer rows than this, a measurement may well be in order, or all different, by chance.
_ENOUGH_ROWS = 12
_ENOUGH_STEPS = 50_000
_FEW_LEVELS = 10

# The coarsest first, since one subject has several sessions.
_GROUP_WORDS = (
    *("subject", "subj", "patient", "participant", "person", "volunteer", "user", "donor"),
    *("speaker", "animal", "mouse", "rat", "device", "board", "chip", "wafer", "machine", "node"),
    *("batch", "lot", "specimen", "experiment", "session", "recording", "file", "run", "trial"),
    "sample",
)
_ID_WORDS = {"id", "uid", "uuid", "serial"}
_NUMBER_WORDS = {"n", "no", "nr", "num", "number", "index", "idx", "code", "name"}
_COUNT_WORDS = _NUMBER_WORDS | {"row", "record", "count", "counter", "seq", "sample", "frame"}
_CLOCK_NAME = r"(?i).*(time.?stamp|date.?time|unix.?time).*|date|millis|micros|uptime|x_value.*"
_TIME_WORDS = {"time", "t", "ts", "elapsed", "epoch", "clock", "tick", "ticks", "stamp"}
_TIME_UNITS = {"s", "sec", "secs", "seconds", "ms", "us", "min", "minutes", "h", "hours", "unix"}
_TIME_UNITS |= {"millis", "micros", "second", "minute", "hour", "day", "days", "week"}


class Role(Enum):
    """The value ends the sentence "left out the column, which ..."."""

    SENSOR = "is a sensor"
    CLOCK = "is a timestamp"
    GROUP = "says which rows belong together"
    ID = "is an ID"
    TEXT = "holds too many different texts"


@dataclass(frozen=True)
class Doubt:
    reason: str
    guess: str
    """The key of `data` that most likely should list the column."""


@dataclass
class Columns:
    sensors: dict[str, np.ndarray | None] = field(default_factory=dict)
    """Each sensor's readings in all rows, or None if they are categories."""
    groups: list[str] = field(default_factory=list)
    """Columns that may say which rows belong together, the likeliest first."""
    clocks: list[str] = field(default_factory=list)
    notes: list[str] = field(default_factory=list)


def survey(table: Table, label: str, task: Task) -> Columns:
    """Give each column its role, from the task's keys or else from its name and values."""
    features, ignore, keep, categorical, group, order = (
        [find_column(table, name, task, f"data.{key}") for name in getattr(task.data, key) or ()]
        for key in ("features", "ignore", "keep", "categorical", "group", "order")
    )
    for key, names in (("features", features), ("group", group), ("order", order)):
        if label in names:
            raise task.error(f"data.{key}", f"{label!r} is the label; remove it from this key")
    columns, doubts = Columns(groups=list(group), clocks=list(order)), {}
    for name in dict.fromkeys([*features, *table.names]):
        asked = name in (*features, *keep, *categorical)
        unwanted = name in ignore or (features and name not in features)
        if name == label or (name in (*group, *order) and not asked):
            continue
        numeric = name not in (*categorical, *table.nominal) and table.holds_numbers(name)
        values = None
        if numeric:  # Stray text is no error in a column that will not be sensed.
            unchecked = parse_numbers(table.column(name), table.decimal)[0] if unwanted else None
            values = table.numbers(name) if unchecked is None else unchecked
        role = Role.SENSOR if asked else _role(table, name, values)
        if role is Role.GROUP and task.data.group is None:
            columns.groups.append(name)
        if role is Role.CLOCK and task.data.order is None:
            columns.clocks.append(name)
        if unwanted:
            continue
        if isinstance(role, Doubt):
            doubts[name] = role
        elif role is Role.SENSOR:
            columns.sensors[name] = values
        else:
            columns.notes.append(f"left out {name!r}, which {role.value}; data.keep uses it")
    if doubts:
        raise _undecided(doubts, task)
    if task.data.group is None:
        columns.groups.sort(key=group_rank)
    return columns


def _undecided(doubts: dict[str, Doubt], task: Task) -> AmbiguityError:
    problems, guess = [], dict[str, list[str]]()
    for name, doubt in doubts.items():
        problem = (
            f"column {name!r} {doubt.reason}; list it in data.keep if it is a sensor, "
            "in data.order if it is a clock, or else in data.ignore"
        )
        problems.append(str(task.error("data.source", problem)))
        guess.setdefault(doubt.guess, []).append(name)
    return AmbiguityError("\n".join(problems[:10]), guess)


def group_rank(name: str) -> int | float:
    """The place of a name such as `subject` or `BatchNo` among the group words, or infinity."""
    rest = [word for word in _words(name) if word not in _ID_WORDS | _NUMBER_WORDS]
    word = re.sub(r"(?:id|no|name)$", "", rest[0]) if len(rest) == 1 else ""
    return _GROUP_WORDS.index(word) if word in _GROUP_WORDS else np.inf


def _words(name: str) -> list[str]:
    return [word.lower() for word in re.findall(r"[A-Z]?[a-z]+|[A-Z]+(?![a-z])", name)]


def _is_named_id(name: str) -> bool:
    """`Id_uA` is a drain current, so the word must end the name."""
    return group_rank(name) < np.inf or bool(_ID_WORDS.intersection(_words(name)[-1:]))


def _role(table: Table, name: str, values: np.ndarray | None) -> Role | Doubt:
    if values is None:
        return _text_role(name, table.column(name))
    values = values[np.isfinite(values)]
    if not len(values) or values.min() == values.max():
        return Role.SENSOR
    unnamed = bool(re.fullmatch(r"x\d+|Unnamed: \d+", name)) and not table.label
    row_names = table.named and name == table.names[0] and name in ("x0", "Unnamed: 0")
    return _number_role(name, values, unnamed, row_names)


def _text_role(name: str, column: pd.Series) -> Role | Doubt:
    # An even sample shows timestamps and IDs, and a million of them are slow to tell apart.
    sample = column.iloc[:: 1 + len(column) // 10_000]
    text = as_text(sample)[~is_missing(sample)]
    distinct = text.nunique()
    if text.head(100).str.fullmatch(TIME).mean() > 0.5 or re.fullmatch(_CLOCK_NAME, name):
        return Role.CLOCK
    if distinct > 1 and _is_named_id(name):
        return Role.ID if column.is_unique else Role.GROUP
    if distinct <= MAX_CATEGORIES and (len(text) < _ENOUGH_ROWS or 2 * distinct <= len(text)):
        return Role.SENSOR
    if text.str.contains(r"^[-+<>]?\d|\d[.,]\d|[=:] ?-?\d").mean() > 0.5:
        reason = f"holds texts like {text.iloc[0][:40]!r}, which would have to be plain numbers"
        return Doubt(reason, "ignore")
    return Role.TEXT


def _number_role(name: str, values: np.ndarray, unnamed: bool, row_names: bool) -> Role | Doubt:
    words, steps = set(_words(name)), np.diff(values[:_ENOUGH_STEPS])
    if re.fullmatch(_CLOCK_NAME, name):
        return Role.CLOCK
    whole = bool((values == np.rint(values)).all())
    unique = whole and pd.Index(values).is_unique
    enough = len(values) >= _ENOUGH_ROWS
    # One step in ten may be a gap or a restart.
    step = np.median(steps)
    steady = enough and step != 0 and np.mean(np.abs(steps - step) <= 0.1 * abs(step)) >= 0.9
    rising = enough and (steps > 0).sum() >= 3 * (steps < 0).sum() + 2

    if whole and _is_named_id(name) and not (steady and words == {"sample"}):
        if unique:
            return Role.ID
        if words != {"id"} or steady or np.mean(steps == 0) >= 0.5:
            return Role.GROUP
        return Doubt("may be an ID or a drain current", "keep")
    timelike = words <= _TIME_WORDS | _TIME_UNITS and bool(words - {"s", "h", "min"})
    # T, Ts and sometimes t are temperatures, so the values must look like a clock too.
    if words <= {"t", "ts", "s"}:
        timelike = timelike and name.islower() and (steady or _in_clock_range(values))
    if timelike and (steady or rising or _in_clock_range(values)):
        return Role.CLOCK
    counts_rows = unique and enough and values.min() in (0, 1) and np.ptp(values) == len(values) - 1
    if (row_names and unique) or (steady and whole and words & _COUNT_WORDS):
        return Role.ID
    if counts_rows and (unnamed or words <= _COUNT_WORDS):
        return Role.ID

    if _in_clock_range(values):
        return Doubt("holds numbers like Unix times or dates", "order")
    if steady:
        return Doubt("moves in even steps, as a clock does", "order" if unnamed else "keep")
    if (timelike and "time" in words) or (words & _TIME_WORDS and enough and (steps >= 0).all()):
        return Doubt("may be a clock or a measurement", "order" if timelike else "keep")
    long = unnamed and whole and values.min() >= 1000 and np.median(values) >= 100_000
    if counts_rows or (enough and unique and (long or (words and words <= _COUNT_WORDS))):
        return Doubt("holds whole numbers that never repeat, as an ID does", "ignore")
    return Role.SENSOR


def _in_clock_range(values: np.ndarray) -> bool:
    """A year of Unix time after 2001, in seconds down to nanoseconds, or dates as 20240131."""
    low, high = values.min(), values.max()
    if any(
        1e9 * per <= low < 2.2e9 * per and high - low < 3.2e7 * per for per in (1, 1e3, 1e6, 1e9)
    ):
        return True
    return bool(low > 19000100 and high < 21000000 and (values % 10000 <= 1231).all())


def is_quantity(table: Table, name: str) -> bool:
    """Whether a column has many numbers that are not the codes 0, 1, 2... of recurring classes."""
    if name in table.nominal or not table.holds_numbers(name):
        return False
    counts = pd.Series(parse_numbers(table.column(name), table.decimal or ".")[0]).value_counts()
    if len(counts) <= _FEW_LEVELS:
        return False
    codes = np.sort(counts.index) - np.arange(len(counts))
    return not (counts.min() >= 3 and (codes == codes[0]).all() and codes[0] in (0, 1))


def find_classes(table: Table, label: str, task: Task) -> tuple[tuple[str, ...], list[str]]:
    """The class names as the table spells them, and notes on their spelling."""
    column = table.column(label)
    if task.data.classes:
        return _chosen(task, list(as_text(column).unique())), []
    if is_quantity(table, label):
        problem = (
            f"column {label!r} is a quantity, with {column.nunique():,} different numbers, and "
            "circuitc only classifies; bin it into classes, or list them in data.classes"
        )
        raise task.error("data.label", problem)
    if column.nunique() > 10 * CLASSES.most:
        CLASSES.enforce(column.nunique(), f"{table.place}: column {label!r}")
    classes, typos = vocabulary(column)
    CLASSES.enforce(len(classes), f"{table.place}: column {label!r}")
    if len(classes) < 2:
        found = f"only {listed(classes)}" if classes else "no class"
        raise task.error("data.label", f"column {label!r} holds {found}; two or more are needed")
    _require_plain_classes(column, classes, task)
    notes = [f"read class {typo!r} as {name!r}" for typo, name in typos.items()]
    forms = [loose(name) for name in classes]
    if twins := [name for name in classes if forms.count(loose(name)) > 1]:
        notes.append(f"classes {listed(twins)} are spelled almost alike, and were kept apart")
    return classes, notes


def _require_plain_classes(column: pd.Series, classes: Sequence[str], task: Task) -> None:
    """Stop where rows of statistics would become classes, or most rows would be left out."""
    counts = as_text(column).value_counts()
    if 2 * (unlabelled := counts[is_missing(counts.index.to_series())].sum()) > len(column):
        problem = (
            f"{unlabelled:,} of {len(column):,} rows have no label, as when it is written only "
            "where it changes; fill it in, or list data.classes to leave those rows out"
        )
        raise task.error("data.label", problem)
    named = [name for name in classes if re.fullmatch(f"(?i)(.+ )?{STATISTIC}", name)]
    if rare := [name for name in named if counts[name] <= len(classes)]:
        problem = (
            f"rows labelled {listed(rare)} may be statistics; list the classes in data.classes"
        )
        others = [name for name in classes if name not in rare]
        guess = {"classes": others if len(others) > 1 else list(classes)}
        raise AmbiguityError(task.error("data.label", problem), guess)


def _chosen(task: Task, present: list[str]) -> tuple[str, ...]:
    wanted = task.data.classes or ()
    CLASSES.enforce(len(wanted), "data.classes")
    found = positions(wanted, present)
    if absent := [name for name, at in zip(wanted, found, strict=True) if at < 0]:
        message = f"no row has class {listed(absent)}; the classes are {listed(sorted(present))}"
        raise task.error("data.classes", message)
    if len(set(found)) < len(found):
        raise task.error("data.classes", "names a class twice; keep one")
    return tuple(present[at] for at in found)


def classify_rows(
    table: Table, label: str, classes: Sequence[str], chosen: Sequence[str] | None = None
) -> tuple[np.ndarray, list[str]]:
    """Each row's position in `classes`, or -1 for a row to leave out, and notes on those.

    A class that is not listed is an error, unless the task has `chosen` some.
    """
    column = table.column(label)
    labels = encode(column, classes)
    unlabelled = labels < 0
    unlabelled[labels < 0] = is_missing(column[labels < 0])
    others = (labels < 0) & ~unlabelled
    if others.any() and not chosen:
        cause = f"class {as_text(column).iloc[others.argmax()]!r} is not among the training rows"
        remedy = f"correct it, or set data.classes to some of {listed(classes)}"
        raise fault(table.line(others.argmax()), cause, remedy)
    if (labels < 0).all():
        raise fault(table.place, "no row has a class", f"expected {listed(classes)}")
    reason = "without a label"
    if marks := sorted(set(as_text(column[unlabelled])) - {"", "nan"}):
        reason += f"; if {listed(marks)} is a class, list it in data.classes"
    reasons = {
        reason: (table.short_line(unlabelled.argmax()), unlabelled),
        "of other classes": (Path(table.place).name, others),
    }
    return labels, [
        f"{place}: left out {counted(rows.sum(), 'row')} {reason}"
        for reason, (place, rows) in reasons.items()
        if rows.any()
    ]
