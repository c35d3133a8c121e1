"""Finds names and ranges in one section of a kit that the rest of it cannot meet."""

from __future__ import annotations

from collections import Counter
from collections.abc import Collection, Iterator
from typing import TYPE_CHECKING

from circuitc.devices import Device, Resistor
from circuitc.errors import suggest
from circuitc.kit.cells import INPUT, OUTPUT, Cell
from circuitc.spec.document import Key
from circuitc.spec.units import Range

if TYPE_CHECKING:
    from circuitc.kit import Kit

Problems = Iterator[tuple[Key, str]]

RESERVED_NETS = frozenset({"gnd", "temper", "agauss", "aunif", "gauss", "unif", "limit", "sweep"})
"""ngspice rewrites these wherever they stand. A rail `sweep` would clash with a bench's source."""


def inconsistencies(kit: Kit) -> Problems:
    if 0 not in kit.rails.values():
        yield ("rails",), "needs a rail at 0 V"
    for name in sorted(RESERVED_NETS.intersection(kit.rails)):
        yield ("rails", name), "ngspice reserves this name; choose another"
    for name, cell in kit.cells.items():
        yield from _cell(kit, ("cells", name), cell)
    if crossbar := kit.crossbar:
        yield from _printable(
            kit, ("crossbar", "resistance"), Resistor, "ohms", crossbar.resistance
        )
        for key in ("high", "low"):
            yield from _known(("crossbar", key), getattr(crossbar, key), kit.rails)
        for key in ("activation", "negation"):
            yield from _known(("crossbar", key), getattr(crossbar, key), kit.cells)
    if kit.ring and (printed := kit.ring.printed):
        yield from _known(("ring", "printed", "supply"), printed.supply, kit.rails)
        if not kit.transistor:
            yield ("ring", "printed"), "needs the kit's `transistor` section"
    if _looks_p_type(kit):
        cause = "a negative threshold on negative rails looks like a p-type transistor"
        yield ("transistor", "threshold"), f"{cause}; add `polarity: p` or `polarity: n` beside it"


def _looks_p_type(kit: Kit) -> bool:
    if not kit.transistor or kit.transistor.polarity or kit.transistor.threshold >= 0:
        return False
    used = [kit.crossbar.high, kit.crossbar.low] if kit.crossbar else kit.rails
    return any(kit.rails.get(rail, 0) < 0 for rail in used)


def _cell(kit: Kit, key: Key, cell: Cell) -> Problems:
    ends = Counter(net for part in cell.parts.values() for net in part.wiring)
    named = {INPUT, OUTPUT, *kit.rails}
    for name, part in cell.parts.items():
        for net in part.wiring:
            if net not in named and ends[net] == 1:
                others = [*kit.rails, *(other for other in ends if other != net)]
                cause = f'"{net}" is no rail, and no other part is on it'
                yield (*key, "parts", name), f"{cause}; {suggest(net, others)}"
        for value, span in part.ranges.items():
            yield from _printable(kit, (*key, "parts", name, value), part.device, value, span)


def _known(key: Key, name: str, names: Collection[str]) -> Problems:
    if name not in names:
        yield key, f'unknown name "{name}"; {suggest(name, names)}'


def _printable(kit: Kit, key: Key, device: type[Device], value: str, ends: Range) -> Problems:
    try:
        device.require_printable(kit, value, ends)
    except ValueError as error:
        yield key, str(error)
