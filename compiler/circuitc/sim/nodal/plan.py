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
    """The factored Jacobian in compressed rows. One more entry takes whatever touches a source."""

    starts: np.ndarray
    diagonal: np.ndarray
    columns: np.ndarray


@dataclass(frozen=True)
class Plan:
    """Unknown nodes come first, in the order of elimination; then the inputs; then the rails."""

    nodes: dict[str, int]
    conductances: Branches
    capacitances: Branches
    channels: Channels
    sparsity: Sparsity
    inputs: slice
    operations: int
    """About how many a Newton iteration takes."""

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
    conductances, given = branches(Conductance), slice(len(pivots), len(pivots) + len(inputs))
    operations = len(conductances.rows) + 50 * len(constants)
    operations += sum((len(below) + 2) * (len(beside) + 2) for _, below, beside in pivots)
    tables = conductances, branches(Capacitance), channels, pattern.sparsity(len(pivots))
    return Plan(nodes, *tables, given, operations)


def _table(*columns: np.ndarray) -> np.ndarray:
    # Unsigned indices spare the kernels a test for negative ones.
    return np.ascontiguousarray(np.array(columns).T, np.uint32)


class _Pattern:
    """Where the factored Jacobian has entries."""

    def __init__(self, pivots: list[Pivot], nodes: dict[str, int]) -> None:
        self.size = size = len(nodes)
        keys = [size**2]
        for own, (_, below, beside) in enumerate(pivots):
            keys += [nodes[row] * size + own for row in below]
            keys += [own * size + own, *(own * size + nodes[column] for column in beside)]
        self.keys = np.sort(keys)

    def at(self, rows: np.ndarray, columns: np.ndarray) -> np.ndarray:
        keys = rows * self.size + columns
        found = np.searchsorted(self.keys, keys)
        return np.where(self.keys[found] == keys, found, len(self.keys) - 1)

    def sparsity(self, unknowns: int) -> Sparsity:
        (rows, columns), own = np.divmod(self.keys[:-1], self.size), np.arange(unknowns)
        indices = row_starts(rows, unknowns), self.at(own, own), columns
        return Sparsity(*(array.astype(np.uint32) for array in indices))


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
