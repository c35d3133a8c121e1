"""Places parts and spines from left to right.

Banks stand side by side and share their rows. A net that leaves its row gets a spine in each bank
that it visits: an upright wire with room of its own. Row 0 holds the pads.
"""

from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from typing import NamedTuple

from circuitc.circuit.graph import Circuit
from circuitc.devices import Part
from circuitc.layout.devices import Footprint, driven_net
from circuitc.layout.strips import Strip
from circuitc.layout.supplies import Currents
from circuitc.process.geometry import METAL

Bank = list[Strip]

# The zones of a bank, from left to right.
_SIGNALS, _RAILS, _ARRIVING, _CELLS, _LEAVING = range(5)


class Spot(NamedTuple):
    part: Part
    bank: int
    row: int
    left: int = 0


class Spine(NamedTuple):
    net: str
    bank: int
    rows: range
    width: int
    amperes: float
    left: int = 0


@dataclass(frozen=True)
class Placement:
    spots: list[Spot]
    spines: list[Spine]
    joints: dict[str, int]
    """For each net, the row in which one bridge joins its spines."""
    width: int


Order = list[Spot | Spine]


def in_order(
    circuit: Circuit, banks: list[Bank], originals: dict[str, str], currents: Currents
) -> tuple[Order, dict[str, int]]:
    """Every part and spine in its order from left to right, and the nets' joints."""
    spots = [
        [
            Spot(part, index, row)
            for row, strip in enumerate(bank, 1)
            for part in (*(part for part, _ in strip.taps), *strip.cell)
        ]
        for index, bank in enumerate(banks)
    ]
    everywhere = [spot for bank in spots for spot in bank]
    drivers = {net: spot for spot in everywhere if (net := driven_net(spot.part))}
    joints = {net: spot.row for spot in reversed(everywhere) for net in spot.part.nets}
    joints |= {net: spot.row for net, spot in drivers.items()}
    joints |= {port.name: 0 for port in circuit.ports}
    ranks = {net: rank for rank, net in enumerate(circuit.nets)}
    leaving = {(spot.bank, net) for net, spot in drivers.items()}
    leaving |= {(i, net) for i in range(len(banks)) for net in circuit.port_names("output")}
    rails = list(circuit.supplies)

    sequence: Order = []
    for index, bank in enumerate(banks):
        slots = _slots(bank, ranks, rails)
        zones = defaultdict(list)
        for spine in sorted(_spines(spots[index], joints, currents), key=lambda s: ranks[s.net]):
            if spine.net in rails:
                zone = (_RAILS, 0)
            else:
                zone = (_LEAVING if (index, spine.net) in leaving else _ARRIVING, 0)
                zone = slots.get(originals.get(spine.net, spine.net), zone)
            zones[zone].append(spine)
        keys = {part.name: slots[lane] for strip in bank for part, lane in strip.taps}
        keyed: list[tuple[tuple[int, ...], Spot | Spine]] = []
        for zone, spines in zones.items():
            places = first_fit([bits(spine.rows.start, spine.rows.stop) for spine in spines])
            keyed += [((*zone, 0, at), spine) for at, spine in zip(places, spines, strict=True)]
        keyed += [((*keys.get(spot.part.name, (_CELLS, 0)), 1), spot) for spot in spots[index]]
        sequence += [item for _, item in sorted(keyed, key=lambda pair: pair[0])]
    return sequence, joints


def bits(start: int, stop: int) -> int:
    """A range of rows or columns, as a bit mask."""
    return (1 << stop) - (1 << start)


def first_fit(masks: list[int]) -> list[int]:
    """For each mask in turn, the first track or slot where it overlaps no earlier one."""
    taken = [0]
    places = []
    for mask in masks:
        place = 0
        while taken[place] & mask:
            place += 1
        taken[place] |= mask
        if taken[-1]:
            taken.append(0)
        places.append(place)
    return places


def _spines(spots: list[Spot], joints: dict[str, int], currents: Currents) -> list[Spine]:
    rows: dict[str, set[int]] = defaultdict(set)
    amperes: dict[str, float] = defaultdict(float)
    for spot in spots:
        for net in spot.part.nets:
            rows[net] |= {spot.row, joints[net]}
            amperes[net] += currents.amperes.get((spot.part.name, net), 0.0)
    rules = currents.rules
    row_height = rules.units(rules.geometry.resistor_height) + 5 * rules.pitch
    spans = {net: range(min(at), max(at) + 1) for net, at in rows.items() if len(at) > 1}
    widths = {n: currents.width(METAL, amperes[n], len(at) * row_height) for n, at in spans.items()}
    return [Spine(net, spots[0].bank, at, widths[net], amperes[net]) for net, at in spans.items()]


def _slots(bank: Bank, ranks: dict[str, int], rails: list[str]) -> dict[str, tuple[int, int]]:
    """The zone and the slot of each lane. Lanes that use different rows share a slot."""
    used: dict[str, int] = defaultdict(int)
    for row, strip in enumerate(bank):
        for _, lane in strip.taps:
            used[lane] |= 1 << row
    signals = sorted(used.keys() - set(rails), key=ranks.__getitem__)
    places = first_fit([used[lane] for lane in signals])
    slots = {lane: (_SIGNALS, place) for lane, place in zip(signals, places, strict=True)}
    # The first rail's resistors go to the left of the rails' spines, and the others to the right.
    return slots | {rail: (_RAILS, -(rail == rails[0])) for rail in rails}


def packed(
    sequence: Order,
    joints: dict[str, int],
    footprints: dict[str, Footprint],
    margin: int,
    leads: list[tuple[int, int]],
) -> Placement:
    """Push each item left until it meets another. Spines from row 0 step over the pads' leads."""
    front = [0] * (1 + max((item.row for item in sequence if isinstance(item, Spot)), default=0))
    spots, spines = [], []
    for item in sequence:
        if isinstance(item, Spot):
            spots.append(Spot(item.part, item.bank, item.row, front[item.row]))
            front[item.row] += footprints[item.part.name].width
            continue
        start, stop = item.rows.start, item.rows.stop
        left = max(front[start:stop]) + margin
        if start == 0:
            left = _clear_of(leads, left, item.width, 2 * margin)
        spines.append(item._replace(left=left))
        front[start:stop] = [left + item.width + margin] * (stop - start)
    return Placement(spots, spines, joints, max(front))


def _clear_of(leads: list[tuple[int, int]], left: int, width: int, gap: int) -> int:
    for start, end in leads[bisect_right(leads, left - gap, key=lambda lead: lead[1]) :]:
        if left + width + gap <= start:
            break
        left = end + gap
    return left
