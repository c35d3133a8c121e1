"""Wires a placement. Upright wires are metal, and level ones are bridges printed over them.

Above each row lies a channel, which grows until each of its wires has a track. Every upright wire
has room of its own, and every crossing gets an insulator, so routing cannot fail.
"""

from collections import defaultdict
from dataclasses import dataclass
from itertools import accumulate
from typing import NamedTuple

import numpy as np

from circuitc.layout.devices import Footprint, controls, ends
from circuitc.layout.drawing import Box, Drawing, around, drawn
from circuitc.layout.placement import Placement, Spine, bits, first_fit
from circuitc.layout.supplies import Currents
from circuitc.process.geometry import BRIDGE, INSULATOR, METAL, VIA
from circuitc.process.rules import Rules

Key = tuple[int, str, int]
"""Names one bridge by its row, net and bank. In a net's joint row the bank is -1: all of them."""


class Pin(NamedTuple):
    """An upright wire where it meets a channel."""

    net: str
    bank: int
    row: int
    left: int
    width: int
    amperes: float = 0.0


class Wire(NamedTuple):
    net: str
    box: Box


@dataclass(frozen=True)
class Routes:
    floors: list[int]
    """The top of each row, where its channel begins."""
    bridges: list[list[Wire]]
    """By row."""
    uprights: list[Wire]
    height: int

    @property
    def length(self) -> int:
        """Of all wires together."""
        level = sum(wire.box.width for channel in self.bridges for wire in channel)
        return level + sum(wire.box.height for wire in self.uprights)


def route(
    placement: Placement, pads: list[Pin], footprints: dict[str, Footprint], currents: Currents
) -> Routes:
    rules = currents.rules
    pins = pads + _pins(placement, footprints, currents)
    heights = [0] * (1 + max(pin.row for pin in pins))
    heights[0] = rules.whole(rules.units(rules.geometry.pads.length)) + rules.whole(rules.gap / 2)
    for spot in placement.spots:
        heights[spot.row] = max(heights[spot.row], footprints[spot.part.name].height)

    def key(pin: Pin | Spine, row: int) -> Key:
        return row, pin.net, -1 if placement.joints[pin.net] == row else pin.bank

    runs: dict[Key, list[Pin | Spine]] = defaultdict(list)
    for pin in pins:
        runs[key(pin, pin.row)].append(pin)
    for spine in placement.spines:
        # Only the pads' row carries a spine's current; in other rows the pins count their own.
        tap = spine._replace(amperes=0.0)
        for row in spine.rows:
            if (at := key(spine, row)) in runs:
                runs[at].append(tap if row else spine)
    channels: list[dict[Key, Box]] = [{} for _ in heights]
    for at, members in runs.items():
        if len(members) > 1:
            channels[at[0]][at] = _run(members, currents)

    boxes: dict[Key, Box] = {}
    floors, top = [], 0
    for height, channel in zip(heights, channels, strict=True):
        floors.append(top + height)
        tracked, top = _on_tracks(channel, floors[-1], rules)
        boxes |= tracked
    uprights = [
        _upright(pin, floors[pin.row] if pin.row else 0, bridge.top + rules.enclosure)
        for pin in pins
        if (bridge := boxes.get(key(pin, pin.row)))
    ]
    for spine in placement.spines:
        first, last = (boxes[key(spine, row)] for row in (spine.rows[0], spine.rows[-1]))
        uprights.append(_upright(spine, first.bottom - rules.enclosure, last.top + rules.enclosure))
    bridges = [[Wire(at[1], boxes[at]) for at in channel] for channel in channels]
    return Routes(floors, bridges, uprights, top)


def _pins(placement: Placement, footprints: dict[str, Footprint], currents: Currents) -> list[Pin]:
    """A track or a channel works both ways round, so each end faces the rest of its net."""
    lefts = defaultdict(list)
    for spot in placement.spots:
        for net in spot.part.nets:
            lefts[spot.row, net].append(spot.left)
    spans = {at: (min(xs), max(xs)) for at, xs in lefts.items()}
    spines = {(spine.bank, spine.net): spine.left for spine in placement.spines}

    def middle(net: str, bank: int, row: int) -> int:
        low, high = spans[row, net]
        spine = spines.get((bank, net), low)
        return min(low, spine) + max(high, spine)

    pins = []
    for part, bank, row, left in placement.spots:
        first, second = ends(part)
        if middle(second, bank, row) < middle(first, bank, row):
            first, second = second, first
        nets = (*controls(part), first, second)
        for net, offset in zip(nets, footprints[part.name].pins, strict=True):
            amperes = currents.amperes.get((part.name, net), 0.0)
            pins.append(Pin(net, bank, row, left + offset, currents.rules.wire, amperes))
    return pins


def _run(members: list[Pin | Spine], currents: Currents) -> Box:
    """The bridge that joins these, before it has a track."""
    left = min(member.left for member in members) - currents.rules.enclosure
    right = max(member.left + member.width for member in members) + currents.rules.enclosure
    amperes = sum(member.amperes for member in members)
    return Box(left, 0, right, currents.width(BRIDGE, amperes, right - left))


def _on_tracks(runs: dict[Key, Box], floor: int, rules: Rules) -> tuple[dict[Key, Box], int]:
    """Gives each bridge a track, and also the channel's top.

    Left-edge order needs the fewest tracks. Short bridges first (among the pads, outer ones first)
    gives fewer crossings, and is used when it needs no more tracks.
    """
    whole = around(list(runs.values())) if runs else Box(0, 0, 0, 0)

    def crossing(key: Key) -> int:
        box = runs[key]
        return box.width if key[0] else min(box.left - whole.left, whole.right - box.right)

    start, stop = whole.left, whole.left - rules.space[BRIDGE]
    masks = {
        key: bits((box.left - start) // rules.drop, (box.right - stop) // rules.drop)
        for key, box in runs.items()
    }

    def fitted(keys: list[Key]) -> dict[Key, int]:
        # Wide bridges carry current, and so lie nearest the pins that feed it.
        keys = sorted(keys, key=lambda key: runs[key].height == rules.wire)
        return dict(zip(keys, first_fit([masks[key] for key in keys]), strict=True))

    orders = sorted(runs, key=crossing), sorted(runs, key=runs.__getitem__)
    tracks = min(map(fitted, orders), key=lambda found: len(set(found.values())))
    widths = [0] * len(set(tracks.values()))
    for key, track in tracks.items():
        widths[track] = max(widths[track], runs[key].height)
    levels = list(accumulate((width + rules.gap for width in widths), initial=floor))
    margin = rules.whole(rules.gap / 2)
    tracked = {key: runs[key].moved(0, levels[track] + margin) for key, track in tracks.items()}
    return tracked, levels[-1] + 2 * margin - rules.gap


def _upright(wire: Pin | Spine, bottom: int, top: int) -> Wire:
    return Wire(wire.net, Box(wire.left, bottom, wire.left + wire.width, top))


def draw_routes(routes: Routes, rules: Rules) -> Drawing:
    """Where a bridge meets metal of its own net there is a via, and elsewhere an insulator."""
    metal = drawn({METAL: [wire.box for wire in routes.uprights]}).boxes[METAL]
    nets = np.array([wire.net for wire in routes.uprights])
    vias, crossings = [metal[:0]], [metal[:0]]
    for channel in filter(None, routes.bridges):
        bridges = np.array([wire.box for wire in channel])
        near = (metal[:, 1] < bridges[:, 3].max()) & (metal[:, 3] > bridges[:, 1].min())
        low = np.maximum(bridges[:, None, :2], metal[near, :2])
        high = np.minimum(bridges[:, None, 2:], metal[near, 2:])
        over, under = np.nonzero((low < high).all(axis=2))
        met = np.hstack([low[over, under], high[over, under]])
        same = np.array([wire.net for wire in channel])[over] == nets[near][under]
        vias.append(met[same])
        crossings.append(met[~same])
    return drawn(
        {
            METAL: metal,
            BRIDGE: [wire.box for channel in routes.bridges for wire in channel],
            VIA: np.concatenate(vias),
            INSULATOR: np.concatenate(crossings) + rules.cover * np.array([-1, -1, 1, 1]),
        }
    )
