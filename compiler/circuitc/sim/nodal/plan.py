"""A circuit's nodal equations as index tables, with their sparse elimination worked out once."""

import heapq
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from circuitc.compute.lanes import row_starts
from circuitc.devices.base import Capacitance, Channel, Conductance
from circuitc.kit import Kit
from circuitc.sim.elements import Elements

Pivot = tuple[str, list[str], list[str]]
"""A net, with the rows below it and the columns beside it at its turn in the elimination."""


class Branches(NamedTuple):
    """Linear elements, listed from both ends, node after node."""

    starts: np.ndarray
    rows: np.ndarray
    """The far node, the coefficient, and the Jacobian's entry between the two."""


class Channels(NamedTuple):
    rows: np.ndarray
    """Three nodes; three coefficients; the law; the entries in the first and third node's rows."""
    constants: np.ndarray


class Sparsity(NamedTuple):
    """The Jacobian's entries, pivot after pivot: its own, those below it, and those beside it.

    In memory a node's diagonal has the node's number. The lower triangle follows row by row, and
    the upper column by column, so that elimination reads both in order. One more place takes
    whatever touches a source.
    """

    pivots: np.ndarray
    """Where those three runs start, and where the last ends."""
    entries: np.ndarray
    """The entry's other node, its place in memory, and where its products end."""
    products: np.ndarray
    """The places of the earlier entries whose products elimination takes from each entry."""


@dataclass(frozen=True)
class Plan:
    """Unknown nodes come first, in the order of elimination; then the inputs; then the rails."""

    nodes: dict[str, int]
    conductances: Branches
    capacitances: Branches
    channels: Channels
    sparsity: Sparsity
    inputs: slice

    @property
    def operations(self) -> int:
        """About how many a Newton iteration takes."""
        _, entries, products = self.sparsity
        elements = len(self.conductances.rows) + 50 * len(self.channels.rows)
        return elements + 3 * len(entries) + len(products)

    def rows(self, nets: Iterable[str]) -> np.ndarray:
        return np.array([self.nodes[net] for net in nets], np.intp)


def plan(elements: Elements, kit: Kit, inputs: Sequence[str]) -> Plan:
    """`inputs` are the nets whose volts are given."""
    sources = [*inputs, *elements.rails]
    coupled = [
        (row, column)
        for kind in (Conductance, Capacitance, Channel)
        for _, _, wiring in elements.of(kind)
        for nets in wiring
        for row in (nets[0], nets[-1])
        for column in nets
    ]
    pivots = _eliminate(coupled, set(sources))
    nodes = {net: node for node, net in enumerate([*(pivot[0] for pivot in pivots), *sources])}
    pattern = _Pattern(pivots, nodes)

    def numbered(wiring: list[list[str]]) -> np.ndarray:
        return np.array([[nodes[net] for net in nets] for nets in wiring]).T

    def branches(kind: type[Conductance | Capacitance]) -> Branches:
        ends = [np.zeros((3, 0), int)]
        for element, _, wiring in elements.of(kind):
            (a, b), slots = numbered(wiring), elements.slots[element.coefficient]
            ends.append(np.hstack([[a, b, slots], [b, a, slots]]))
        table = np.hstack(ends)
        table = table[:, table[0] != table[1]]
        near, far, slots = table[:, table[0].argsort(kind="stable")]
        return Branches(row_starts(near, len(nodes)), _table(far, slots, pattern.at(near, far)))

    rows, constants = [np.zeros((0, 13), np.uint32)], []
    for element, kind, wiring in elements.of(Channel):
        names = (element.coefficient, *element.parameters, element.coefficient, element.coefficient)
        pins, laws = numbered(wiring), np.full(len(wiring), element.law)
        entries = (pattern.at(row, column) for row in pins[::2] for column in pins)
        rows.append(_table(*pins, *(elements.slots[name] for name in names[:3]), laws, *entries))
        constants += [kind.constants(kit)] * len(wiring)
    channels = Channels(np.vstack(rows), np.array(constants, np.float32).reshape(-1, 5))
    tables = branches(Conductance), branches(Capacitance), channels, pattern.sparsity()
    return Plan(nodes, *tables, slice(len(pivots), len(pivots) + len(inputs)))


def _table(*columns: np.ndarray) -> np.ndarray:
    # Unsigned indices spare the kernels a test for negative ones.
    return np.ascontiguousarray(np.array(columns).T, np.uint32)


class _Pattern:
    """Where the factored Jacobian has entries."""

    def __init__(self, pivots: list[Pivot], nodes: dict[str, int]) -> None:
        self.size = len(nodes)
        self.counts = np.array([(1, len(a), len(b)) for _, a, b in pivots], int).reshape(-1, 3)
        others = (nodes[net] for pivot, below, beside in pivots for net in (pivot, *below, *beside))
        self.others = np.fromiter(others, int)
        own = np.repeat(np.arange(len(pivots)), self.counts.sum(axis=1))
        runs = np.repeat(np.tile([0, 1, 2], len(pivots)), self.counts.ravel())
        keys = np.where(runs == 1, self.others * self.size + own, own * self.size + self.others)
        self.places = np.append(np.lexsort((own, self.others, runs)).argsort(), len(own))
        keys = np.append(keys, self.size**2)
        self.order = keys.argsort()
        self.keys = keys[self.order]

    def at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        """The places in memory."""
        return self.places[self._entries(rows, columns)]

    def _entries(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        keys = rows * self.size + columns
        found = np.searchsorted(self.keys, keys)
        return np.where(self.keys[found] == keys, self.order[found], len(self.others))

    def sparsity(self) -> Sparsity:
        ends = self.counts.cumsum().reshape(-1, 3)
        _, below, beside = self.counts.T
        pivot = np.repeat(np.arange(len(ends)), below * beside)
        within = np.arange(len(pivot)) - ((below * beside).cumsum() - below * beside)[pivot]
        lower, upper = np.divmod(within, beside[pivot]) + ends[pivot, :2].T
        targets = self._entries(self.others[lower], self.others[upper])
        order = targets.argsort(kind="stable")
        product_ends = np.bincount(targets, minlength=len(self.others)).cumsum()
        return Sparsity(
            _table(ends[:, 0] - 1, *ends.T),
            _table(self.others, self.places[:-1], product_ends),
            _table(self.places[lower[order]], self.places[upper[order]]),
        )


def _eliminate(coupled: list[tuple[str, str]], sources: set[str]) -> list[Pivot]:
    """Diagonal pivots in Markowitz order."""
    nets = {net for pair in coupled for net in pair} - sources
    rows: dict[str, set[str]] = {net: set() for net in nets}
    columns: dict[str, set[str]] = {net: set() for net in nets}
    for row, column in coupled:
        if row != column and row in nets and column in nets:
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
