"""Splits rows into training, validation and test rows, so that held-out rows are really new."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from circuitc.data.cells import as_text, is_missing, loose, parse_numbers, parse_times
from circuitc.data.columns import Columns, group_rank
from circuitc.data.messages import AmbiguityError, listed
from circuitc.data.table import Table
from circuitc.spec.task import Task
from circuitc.spec.units import counted

HELD_OUT = ("validation", "test")

Masks = dict[str, np.ndarray]

_TRAINING_SHARES = 3
"""Against one share for each set that is held out: 60/20/20, or 75/25."""
_FEW_ROWS = 32
"""With at most this many distinct rows of categories, repeats are natural and not copies."""
_STRETCHES = 5


@dataclass(frozen=True)
class Ties:
    """What makes some rows depend on others."""

    groups: np.ndarray | None = None
    """Rows with one number stay on one side."""
    times: np.ndarray | None = None
    """Each row's rank in time."""
    by: Sequence[str] = ()
    """The columns that name the groups."""
    notes: list[str] = field(default_factory=list)

    def groups_among(self, mask: np.ndarray, labels: np.ndarray) -> np.ndarray | None:
        """Dense numbers for the groups of some rows, or None if each stands alone."""
        groups = None if self.groups is None else self.groups[mask]
        if self.times is not None and not self.by:
            stretches = _stretches(self.times[mask], labels[mask])
            groups = stretches if groups is None else _joined(groups, stretches)
        if groups is None:
            return None
        groups = pd.factorize(groups)[0]
        return groups if groups.max() + 1 < len(groups) else None


def split_rows(
    labels: np.ndarray, ties: Ties, given: Collection[str], task: Task, most: int | None = None
) -> tuple[Masks, list[str]]:
    """A mask of rows for "train" and for each held-out set that is not `given`, and notes.

    A held-out set gets at `most` so many rows.
    """
    held_out = [role for role in HELD_OUT if role not in given]
    counts = np.bincount(labels)
    if len(labels) < 2 * len(counts) or (held_out and not _shares(counts, held_out).any()):
        cause = f"{counted(len(labels), 'row')} in {len(counts)} classes are too few"
        raise task.error("data.label", f"{cause}; check that it names classes, or add rows")
    if not held_out:
        return {"train": np.ones(len(labels), bool)}, []
    groups = np.arange(len(labels)) if ties.groups is None else ties.groups
    if ties.times is None:
        seed = task.seed if task.data.seed is None else task.data.seed
        ranks = np.argsort(np.random.default_rng(seed).permutation(len(labels)))
        masks, notes = stratified_split(labels, groups, ranks, held_out, most), ties.notes
    else:
        masks, how = _split_in_time(labels, groups, ties.times, held_out)
        notes = [*ties.notes, how]
    masks = _with_every_class(masks, labels, groups)
    if all(mask.any() for mask in masks.values()):
        return masks, notes
    if not ties.by:  # So few distinct rows that none can be spared.
        times = None if ties.groups is None else ties.times
        return split_rows(labels, Ties(times=times), given, task, most)
    problem = (
        f"column {listed(ties.by)} has {counted(len(np.unique(groups)), 'group')}, too few to hold "
        "some out; add more, or set data.group to [] for an accuracy that holds only for these"
    )
    raise AmbiguityError(task.error("data.group", problem), {"group": []})


def _shares(counts: np.ndarray, held_out: Sequence[str]) -> np.ndarray:
    return np.rint(counts / (_TRAINING_SHARES + len(held_out))).astype(int)


def stratified_split(
    labels: np.ndarray,
    groups: np.ndarray,
    ranks: np.ndarray,
    held_out: Sequence[str],
    most: int | None = None,
) -> Masks:
    """Fill each held-out set in turn with whole groups, taken by the rank of their first row.

    Each class is split in the same proportions. Groups of mixed classes count as one more class.
    """
    _, first, groups, sizes = np.unique(
        groups, return_index=True, return_inverse=True, return_counts=True
    )
    mixed = np.bincount(groups, labels != labels[first][groups]) > 0
    strata = np.where(mixed, labels.max() + 1, labels[first])
    shares = _shares(np.bincount(strata, sizes), held_out)
    if most and shares.sum() > most:
        shares = shares * most // shares.sum()
    # A group of more than half its class goes last, and so to training.
    huge = 2 * sizes > np.bincount(strata, sizes)[strata]
    queue = np.argsort(ranks[first] + huge * len(labels))
    roles = np.full(len(sizes), len(held_out))
    for stratum in np.flatnonzero(shares):
        left = queue[strata[queue] == stratum]
        for role, name in enumerate(held_out):
            middles = np.cumsum(sizes[left]) - sizes[left] / 2
            wanted = max(1, int(np.searchsorted(middles, shares[stratum])))
            # Leave at least one group for training, and one for a test set that is still to fill.
            reserved = 1 + (name != "test" and "test" in held_out[role:])
            count = max(0, min(wanted, len(left) - reserved))
            roles[left[:count]], left = role, left[count:]
    return {name: roles[groups] == role for role, name in enumerate([*held_out, "train"])}


def _split_in_time(
    labels: np.ndarray, groups: np.ndarray, times: np.ndarray, held_out: Sequence[str]
) -> tuple[Masks, str]:
    """Holds out the last rows. If a set then lacks a common class, it splits each class alone."""
    backward = list(reversed(held_out))
    ranks = -pd.Series(times).groupby(groups).transform("min").to_numpy()
    masks = stratified_split(np.zeros_like(labels), groups, ranks, backward)
    counts = np.bincount(labels)
    needed = {role: counts > (0 if role == "train" else counts.mean() / 4) for role in masks}
    how = "split in order of time: training rows first, held-out rows last"
    if all(np.bincount(labels[masks[r]], minlength=len(counts))[needed[r]].all() for r in masks):
        return masks, how
    return stratified_split(labels, groups, ranks, backward), f"{how}, within each class"


def _with_every_class(masks: Masks, labels: np.ndarray, groups: np.ndarray) -> Masks:
    """Moves one held-out group into training for each class that training lacks."""
    train = masks["train"].copy()
    for label in np.flatnonzero(np.bincount(labels, train) < np.sign(np.bincount(labels))):
        if label not in labels[train]:
            train |= groups == groups[np.argmax(labels == label)]
    return {role: mask & ~train for role, mask in masks.items()} | {"train": train}


def find_ties(
    table: Table, labels: np.ndarray, columns: Columns, by: Sequence[str], task: Task
) -> Ties:
    """A table's groups in the columns `by`, its order in time, and the copies among its rows."""
    notes = []
    groups = pd.factorize(group_keys(table, by))[0] if by else None
    if groups is not None:
        notes.append(f"split by {listed(by)}: each of its {groups.max() + 1:,} groups stays whole")
    times = None
    if task.data.order and columns.clocks:
        keys = [_clock(table, name, task) for name in reversed(columns.clocks)]
        times = np.argsort(np.lexsort(keys))
    elif groups is None and task.data.order is None:
        times, runs = _evident_order(table, columns.clocks)
        if runs is not None and task.data.group is None and _can_hold_out(runs, labels):
            groups, times = runs, None
            notes.append(f"split by recording: each of {len(np.unique(runs)):,} stays whole")
    readings = [
        pd.factorize(as_text(table.column(name)))[0] if values is None else values
        for name, values in columns.sensors.items()
    ]
    copies = find_copies(readings, strict=groups is not None or times is not None)
    if copies is not None:
        joined = copies if groups is None else _joined(groups, copies)
        # One reading that all subjects share, such as a dropout, must not make them one group.
        if groups is None or 2 * len(np.unique(joined)) > len(np.unique(groups)):
            groups = joined
            notes.append(copies_note(copies))
    return Ties(groups, times, by, notes)


def group_columns(table: Table, labels: np.ndarray, columns: Columns, task: Task) -> list[str]:
    """A subject, device or batch column; or another ID with enough groups, unlike `class_id`."""
    if task.data.group:
        return columns.groups
    for name in columns.groups:
        if group_rank(name) < np.inf or _can_hold_out(group_keys(table, [name]), labels):
            return [name]
    return []


def _can_hold_out(groups: np.ndarray, labels: np.ndarray) -> bool:
    """Whether nearly every row's class has three groups, and no group has over half the rows."""
    counts = pd.Series(groups).groupby(labels).transform("nunique")
    largest = pd.Series(groups).value_counts(normalize=True).max()
    return bool((counts >= 3).mean() > 0.9 and largest <= 0.5)


def group_keys(table: Table, names: Sequence[str]) -> np.ndarray:
    """A number for each row's group, the same in any table. A blank continues the group above."""
    keys = []
    for name in names:
        column = table.column(name)
        codes, words = pd.factorize(as_text(column).mask(is_missing(column)).ffill().fillna(""))
        keys.append(np.array([loose(word) for word in words], object)[codes])
    return row_keys(keys)


def _times(table: Table, name: str) -> np.ndarray | None:
    column = table.column(name)
    numeric = table.holds_numbers(name)
    times = parse_numbers(column, table.decimal)[0] if numeric else parse_times(column)
    return None if times is None else pd.Series(times).ffill().bfill().to_numpy()


def _clock(table: Table, name: str, task: Task) -> np.ndarray:
    if (times := _times(table, name)) is None:
        problem = f"column {name!r} holds neither numbers nor times in one format"
        raise task.error("data.order", f"{problem}; write them like 2025-03-31 14:05:00")
    return times


def _evident_order(
    table: Table, clocks: Sequence[str]
) -> tuple[np.ndarray | None, np.ndarray | None]:
    """Each row's rank in time and, if the clock restarts, its recording."""
    in_file = np.arange(len(table))
    if table.recordings is not None:
        return in_file, table.recordings
    if not clocks:
        return None, None
    readable = [times for name in clocks if (times := _times(table, name)) is not None]
    # Given a date and a time of day, take the date: it steps backward less often.
    times = min(readable, key=lambda times: (np.diff(times) < 0).sum(), default=in_file)
    steps = np.diff(times)
    if 3 * (steps < 0).sum() <= (steps > 0).sum():
        # A clock that only jitters steps back by less than one that restarts.
        restarts = steps < -2.5 * np.median(steps[steps > 0]) if steps.any() else steps < 0
        return in_file, np.concatenate([[0], np.cumsum(restarts)])
    return np.argsort(np.argsort(times, kind="stable")), None


def row_keys(columns: Iterable[np.ndarray]) -> np.ndarray:
    """A 64-bit hash of each row."""
    keys = np.zeros(1, np.uint64)
    for column in columns:
        values = column + 0.0 if column.dtype.kind == "f" else column  # -0.0 is 0.0.
        keys = keys * np.uint64(1_000_003) + pd.util.hash_array(values)
    return keys


def find_copies(columns: Sequence[np.ndarray], strict: bool = False) -> np.ndarray | None:
    """A number that the copies of a row share, or None if there are none.

    Rows of a few categories or levels repeat by nature, and are no copies. With `strict`,
    neither are coarse readings that repeat about as often as chance would have them.
    """
    copies, distinct = pd.factorize(row_keys(columns))
    if not columns or len(distinct) == len(copies):
        return None
    shares = [pd.Series(c).value_counts(normalize=True, dropna=False) for c in columns]
    if strict:
        by_chance = len(copies) * np.prod([(share**2).sum() for share in shares])
        if np.bincount(copies)[copies].mean() - 1 < 10 * by_chance:
            return None
    levels = [len(s) for s, c in zip(shares, columns, strict=True) if c.dtype.kind == "f"]
    coarse = max(levels, default=0) <= np.clip(len(distinct) / 2, 5, _FEW_ROWS)
    possible = np.log([len(share) for share in shares]).sum()
    exhaustive = len(distinct) <= _FEW_ROWS or np.log(4 * len(distinct)) >= possible
    return None if coarse and exhaustive else copies


def copies_note(copies: np.ndarray) -> str:
    return f"kept {counted(len(copies) - copies.max() - 1, 'repeated row')} with the original"


def _stretches(times: np.ndarray, labels: np.ndarray) -> np.ndarray:
    """Neighbours in time with one label, in stretches of at most a fifth of their class."""
    order = np.argsort(times)
    labels, index = labels[order], np.arange(len(times))
    starts = np.maximum.accumulate(np.where(np.diff(labels, prepend=-1) != 0, index, 0))
    longest = -(-np.bincount(labels) // _STRETCHES)
    return np.cumsum((index - starts) % longest[labels] == 0)[np.argsort(order)]


def _joined(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    """The connected components of two groupings."""
    from scipy.sparse import coo_array
    from scipy.sparse.csgraph import connected_components

    other = other + one.max() + 1
    links = coo_array((np.ones(len(one)), (one, other)), shape=(other.max() + 1,) * 2)
    return connected_components(links, directed=False)[1][one]
