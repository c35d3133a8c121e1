"""The nodal equations of a topology, with their sparse elimination worked out once."""

import heapq
from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

Pair = tuple[str, str]


class Program(NamedTuple):
    """Index tables for the kernels. Unknown nodes come first, in the order of elimination.

    The Jacobian is a list of entries: entry k is node k's diagonal, and the last one is a bin for
    whatever touches a source.
    """

    unknowns: int
    entries: int
    branches: np.ndarray
    """Two nodes, then the entries aa, ab, ba, bb."""
    channels: np.ndarray
    """Drain, gate and source, then the entries of the drain's row and of the source's."""
    currents: np.ndarray
    """The node that each leaves, and the node that it enters."""
    lower: np.ndarray
    upper: np.ndarray
    """Entry, row and column, by pivot."""
    updates: np.ndarray
    """Target, lower and upper entry, by pivot."""
    ends: np.ndarray
    """Where each pivot's rows of `lower` and `updates` end."""


@dataclass(frozen=True)
class Plan:
    nodes: dict[str, int]
    program: Program

    def rows(self, nets: Sequence[str]) -> np.ndarray:
        return np.array([self.nodes[net] for net in nets], dtype=np.intp)


def plan(
    sources: Sequence[str],
    branches: Sequence[Pair],
    channels: Sequence[tuple[str, str, str]],
    currents: Sequence[Pair],
) -> Plan:
    """Plan for conductances, transistors and current sources between named nets."""
    fixed = set(sources)
    named = (net for element in (*branches, *channels, *currents) for net in element)
    unknown = [net for net in dict.fromkeys(named) if net not in fixed]
    branch_stamps = [[(row, column) for row in pair for column in pair] for pair in branches]
    channel_stamps = [[(row, column) for row in nets[::2] for column in nets] for nets in channels]
    coupled = [p for stamp in branch_stamps + channel_stamps for p in stamp if fixed.isdisjoint(p)]
    pivots = _eliminate(unknown, coupled)

    nodes = {net: index for index, net in enumerate([*(p[0] for p in pivots), *sources])}
    lower = [(row, pivot) for pivot, rows, _ in pivots for row in rows]
    upper = [(pivot, column) for pivot, _, columns in pivots for column in columns]
    diagonal = [(pivot, pivot) for pivot, _, _ in pivots]
    entry = {pair: index for index, pair in enumerate(diagonal + lower + upper)}
    updates = [
        (entry[row, column], entry[row, pivot], entry[pivot, column])
        for pivot, rows, columns in pivots
        for row in rows
        for column in columns
    ]

    def stamped(elements: Sequence[Sequence[str]], stamps: Sequence[Sequence[Pair]]) -> list:
        return [
            [*map(nodes.get, nets), *(entry.get(pair, len(entry)) for pair in stamp)]
            for nets, stamp in zip(elements, stamps, strict=True)
        ]

    sizes = [(len(rows), len(rows) * len(columns)) for _, rows, columns in pivots]
    program = Program(
        unknowns=len(unknown),
        entries=len(entry) + 1,
        branches=_table(stamped(branches, branch_stamps), 6),
        channels=_table(stamped(channels, channel_stamps), 9),
        currents=_table([[nodes[a], nodes[b]] for a, b in currents], 2),
        lower=_table([(entry[a, b], nodes[a], nodes[b]) for a, b in lower], 3),
        upper=_table([(entry[a, b], nodes[a], nodes[b]) for a, b in upper], 3),
        updates=_table(updates, 3),
        ends=np.cumsum(_table(sizes, 2), axis=0, dtype=np.int64),
    )
    return Plan(nodes, program)


def _table(rows: Sequence, width: int) -> np.ndarray:
    # Unsigned indices spare the kernels a test for negative ones.
    return np.array(rows, dtype=np.uint32).reshape(-1, width)


def _eliminate(nets: list[str], coupled: list[Pair]) -> list[tuple[str, list[str], list[str]]]:
    """Diagonal pivots in Markowitz order, each with the rows and columns that it touches."""
    rows: dict[str, set[str]] = {net: set() for net in nets}
    columns: dict[str, set[str]] = {net: set() for net in nets}
    for row, column in coupled:
        if row != column:
            rows[column].add(row)
            columns[row].add(column)

    def priority(net: str) -> tuple[int, str]:
        return len(rows[net]) * len(columns[net]), net

    queue = sorted(map(priority, nets))
    pivots = []
    while queue:
        cost, pivot = heapq.heappop(queue)
        if pivot not in rows or cost != priority(pivot)[0]:
            continue
        below, beside = rows.pop(pivot), columns.pop(pivot)
        for row in below:
            columns[row] |= beside
            columns[row] -= {row, pivot}
        for column in beside:
            rows[column] |= below
            rows[column] -= {column, pivot}
        for net in below | beside:
            heapq.heappush(queue, priority(net))
        pivots.append((pivot, sorted(below), sorted(beside)))
    return pivots
