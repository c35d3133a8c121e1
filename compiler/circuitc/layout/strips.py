"""Sorts a circuit's parts into strips: a neuron or a ring each, with its crossbar resistors.

Roles and groups are only hints. Whatever they say, every part lands in exactly one strip.
"""

import math
from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

from circuitc.circuit.graph import Circuit
from circuitc.devices import Part
from circuitc.kit.cells import MAX_PARTS
from circuitc.layout.devices import driven_net, ends

_LINK_ROLES = ("weight", "negative weight", "bias", "coupling")

Tap = tuple[Part, str]
"""A part, and the net whose lane of the crossbar it sits in."""


@dataclass(frozen=True)
class Strip:
    """What one row of one bank holds: a stretch of crossbar, then a cell."""

    taps: tuple[Tap, ...]
    cell: tuple[Part, ...] = ()


def levels(circuit: Circuit) -> tuple[list[list[Strip]], dict[str, str]]:
    """Strips by their distance from the inputs, and for each inverted net its original.

    A level starts with a strip of the inverters that feed it, each in the lane of its input.
    """
    rails = set(circuit.supplies)
    links = [part for part in circuit.parts if part.role in _LINK_ROLES and len(part.nets) == 2]
    cells = _cells(circuit, {link.name for link in links})
    driven = {*filter(None, map(driven_net, circuit.parts)), *circuit.port_names("input")}
    inverters, originals = _inverters(circuit, cells)
    heads = {cell[0].name for cell in inverters.values()}
    cells = [cell for cell in cells if cell[0].name not in heads]
    strips = _strips(cells, links, rails, driven, originals)
    depths = _depths(strips, circuit.port_names("input"), rails)
    found = []
    for depth in sorted(set(depths)):
        members = [strip for strip, at in zip(strips, depths, strict=True) if at == depth]
        lanes = dict.fromkeys(lane for strip in members for _, lane in strip.taps)
        head = tuple((part, lane) for lane in lanes for part in inverters.pop(lane, ()))
        found.append([Strip(head), *members] if head else members)
    if inverters:
        found.append([Strip((), cell) for cell in inverters.values()])
    return found, originals


def wrapped(levels: list[list[Strip]], rows: int) -> list[list[Strip]]:
    """Narrower and taller: the lanes of the widest level are spread over this many rows."""
    lanes = [dict.fromkeys(lane for strip in level for _, lane in strip.taps) for level in levels]
    widest = max([1, *map(len, lanes)])
    found = []
    for level, own in zip(levels, lanes, strict=True):
        count = max(1, math.ceil(rows * len(own) / widest))
        turns = {lane: place % count for place, lane in enumerate(own)}
        pieces = (
            Strip(
                tuple(tap for tap in strip.taps if turns[tap[1]] == turn),
                strip.cell if turn == count - 1 else (),
            )
            for strip in level
            for turn in range(count)
        )
        found.append([piece for piece in pieces if piece.taps or piece.cell])
    return found


def _cells(circuit: Circuit, links: set[str]) -> list[tuple[Part, ...]]:
    groups = defaultdict(list)
    for part in circuit.parts:
        if part.name not in links:
            groups[part.group].append(part)
    return [
        _in_wiring_order(parts[start : start + MAX_PARTS])
        for parts in groups.values()
        for start in range(0, len(parts), MAX_PARTS)
    ]


def _in_wiring_order(parts: list[Part]) -> tuple[Part, ...]:
    """Take next the part that leaves the fewest wires running on, since each needs a track."""
    waiting = Counter(net for part in parts for net in set(part.nets))
    active = [part for part in parts if driven_net(part)]
    outputs = set(map(driven_net, active))
    running = {net for net, count in waiting.items() if count == 1}.difference(*map(ends, active))
    ordered = []

    def opened(part: Part) -> tuple[int, bool]:
        added = sum((waiting[net] > 1) - (net in running) for net in set(part.nets))
        return added, not outputs.isdisjoint(set(part.nets) - running)

    while parts:
        part = min(parts, key=opened)
        waiting.subtract(set(part.nets))
        running |= set(part.nets)
        ordered.append(part)
        parts = [other for other in parts if other is not part]
    return tuple(ordered)


def _inverters(
    circuit: Circuit, cells: list[tuple[Part, ...]]
) -> tuple[dict[str, tuple[Part, ...]], dict[str, str]]:
    """The negative-weight cells by the net that each inverts, and that net for each output."""
    by_group = {cell[0].group: cell for cell in cells}
    inverters, originals = {}, {}
    for instance in circuit.instances:
        if instance.role == "negation" and instance.input and instance.input not in inverters:
            inverters[instance.input] = by_group[instance.name]
            originals[instance.outputs[0]] = instance.input
    return inverters, originals


def _strips(
    cells: list[tuple[Part, ...]],
    links: Sequence[Part],
    rails: set[str],
    driven: set[str],
    originals: dict[str, str],
) -> list[Strip]:
    """A link joins the strip that owns one of its ends, and sits in the other end's lane."""
    owner = {net: i for i, cell in enumerate(cells) for part in cell for net in part.nets}
    load = Counter(owner.get(net) for link in links for net in link.nets)

    def claim(net: str) -> tuple[bool, bool, int, int]:
        # The lowest owns the link: a column's summing net, or the ring with fewer couplings.
        return net in rails, net in driven, load[owner.get(net)], -owner.get(net, 0)

    taps: dict[int | str, list[Tap]] = {index: [] for index in range(len(cells))}
    for link in links:
        near, far = sorted(link.nets, key=claim)
        taps.setdefault(owner.get(near, near), []).append((link, originals.get(far, far)))
    return [
        Strip(tuple(row), cells[home] if isinstance(home, int) else ())
        for home, row in taps.items()
    ]


def _depths(strips: list[Strip], inputs: list[str], rails: set[str]) -> list[int]:
    """How many strips lie between each and the inputs; 0 for one that they do not reach."""
    nets = [
        {net for part, lane in strip.taps for net in (*part.nets, lane)}.union(
            *(part.nets for part in strip.cell)
        )
        - rails
        for strip in strips
    ]
    depths: dict[int, int] = {}
    reached = set(inputs)
    for depth in range(len(strips)):
        level = [i for i, own in enumerate(nets) if i not in depths and own & reached]
        if not level:
            break
        depths |= dict.fromkeys(level, depth)
        reached.update(*(nets[i] for i in level))
    return [depths.get(index, 0) for index in range(len(strips))]
