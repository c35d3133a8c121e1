"""Lays out one circuit with its pads: tries each way of folding it, and draws the smallest."""

import math
from dataclasses import dataclass

from circuitc.circuit.graph import Circuit
from circuitc.errors import InputError
from circuitc.layout.devices import Footprint, draw_part
from circuitc.layout.drawing import Box, Drawing, Label, drawn, overlay
from circuitc.layout.placement import Bank, Placement, in_order, packed
from circuitc.layout.routing import Pin, Routes, draw_routes, route
from circuitc.layout.strips import Strip, levels, wrapped
from circuitc.layout.supplies import Currents, supply_currents
from circuitc.process.geometry import DESIGNATOR, METAL, PAD
from circuitc.process.rules import Rules, round_up

_FOLDS = (1, 2, 3, 4, 6, 9, 14)
_WRAPS = (1, 2, 3, 5)
_PAD_ORDER = ("input", "supply", "output")


@dataclass(frozen=True)
class _Plan:
    placement: Placement
    pads: dict[str, Box]
    routes: Routes

    @property
    def width(self) -> int:
        edges = [0, self.placement.width, *(x for pad in self.pads.values() for x in pad[::2])]
        return max(edges) - min(edges)


def draw_block(rules: Rules, circuit: Circuit, room: tuple[float, float]) -> Drawing:
    """The pads lie along y = 0. If no fold fits the room, the one that comes closest is drawn."""
    footprints = {part.name: draw_part(rules, part) for part in circuit.parts}
    currents = supply_currents(rules, circuit)
    strips, originals = levels(circuit)

    def cost(plan: _Plan) -> tuple[float, int]:
        excess = max(1.0, plan.width / room[0], plan.routes.height / room[1])
        # Wire length counts as area, since more wire means more crossings that can fail.
        return excess, plan.width * plan.routes.height + rules.pitch * plan.routes.length

    plans = []
    for rows in _WRAPS:
        folds = _folds(wrapped(strips, rows))
        plans += [
            min((_plan(circuit, f, originals, footprints, currents) for f in folds), key=cost)
        ]
        if plans[-1].width <= room[0]:
            break
    return _draw(min(plans, key=cost), footprints, rules)


def _folds(strips: list[list[Strip]]) -> list[list[Bank]]:
    """Levels side by side or one above the other, cut into ever more banks."""
    stacked = [strip for level in strips for strip in level]
    folds: dict[tuple[int, ...], list[Bank]] = {}
    for columns in (strips, [stacked]):
        for count in _FOLDS:
            rows = max(2, math.ceil(max(map(len, columns), default=0) / count))
            banks = [
                column[i : i + rows] for column in columns for i in range(0, len(column), rows)
            ]
            folds.setdefault(tuple(map(len, banks)), banks)
    return list(folds.values())


def _plan(
    circuit: Circuit,
    banks: list[Bank],
    originals: dict[str, str],
    footprints: dict[str, Footprint],
    currents: Currents,
) -> _Plan:
    """Packs once to find where the pads go, and again so that spines avoid the pads' leads."""
    rules = currents.rules
    sequence, joints = in_order(circuit, banks, originals, currents)
    margin = rules.whole(rules.gap / 2)
    core = packed(sequence, joints, footprints, margin, []).width
    pads, leads = _pads(circuit, rules, core), []
    for net, pad in pads.items():
        width = currents.width(METAL, currents.totals.get(net, 0.0), core)
        leads.append(Pin(net, -1, 0, rules.whole(pad.left + (pad.width - width) // 2), width))
    spans = [(lead.left, lead.left + lead.width) for lead in leads]
    placement = packed(sequence, joints, footprints, margin, spans)
    routes = route(placement, leads, footprints, currents)
    return _Plan(placement, pads, routes)


def _pads(circuit: Circuit, rules: Rules, core: int) -> dict[str, Box]:
    edge = rules.geometry.pads
    pitch, width = (round_up(rules.units(size), rules.fine) for size in (edge.pitch, edge.width))
    if width < rules.wire + 2 * rules.drop or pitch - width < max(rules.space[METAL], rules.gap):
        raise InputError("the kit's geometry.pads are too fine for its wires; widen their pitch")
    names = [name for kind in _PAD_ORDER for name in circuit.port_names(kind)]
    first = rules.whole((core - (len(names) - 1) * pitch - width) / 2)
    pad = Box(first, 0, first + width, rules.whole(rules.units(edge.length)))
    return {name: pad.moved(index * pitch, 0) for index, name in enumerate(names)}


def _draw(plan: _Plan, footprints: dict[str, Footprint], rules: Rules) -> Drawing:
    pieces = [draw_routes(plan.routes, rules)]
    labels = [Label(PAD, name, *pad.centre) for name, pad in plan.pads.items()]
    for part, _, row, left in plan.placement.spots:
        footprint, floor = footprints[part.name], plan.routes.floors[row]
        x, y = footprint.centre
        pieces.append(footprint.drawing.moved(left, floor))
        labels.append(Label(DESIGNATOR, part.name, left + x, floor + y))
    pads = list(plan.pads.values())
    return overlay([*pieces, drawn({METAL: pads, PAD: pads}, labels)])
