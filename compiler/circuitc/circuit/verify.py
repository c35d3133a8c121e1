"""What must hold of any circuit before it is simulated or drawn."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from typing import TypeVar

from circuitc.circuit.graph import Circuit
from circuitc.kit import Kit
from circuitc.spec.units import pretty

Node = TypeVar("Node", bound=Hashable)

_SLACK = 1e-6


def reachable(starts: Iterable[Node], onward: Mapping[Node, Iterable[Node]]) -> set[Node]:
    """Training verifies each candidate, and networkx would take ten times as long."""
    found = set(starts)
    waiting = list(found)
    while waiting:
        new = set(onward.get(waiting.pop(), ())) - found
        found |= new
        waiting += new
    return found


def connection_faults(circuit: Circuit) -> Iterator[str]:
    """Repeated names, loose ends, and nets whose voltage no source decides."""
    for name, count in Counter(part.name.upper() for part in circuit.parts).items():
        if count > 1:
            yield f"{count} parts are named {name}"
    touching, joined = defaultdict(list), defaultdict(list)
    for part in circuit.parts:
        for net in part.nets:
            touching[net].append(part.name)
        if path := part.dc_path:
            joined[path[0]].append(path[1])
            joined[path[1]].append(path[0])
    nets, kinds = circuit.nets, {port.name: port.kind for port in circuit.ports}
    for net in nets:
        if net == "gnd":
            yield "net gnd: SPICE would tie it to its own ground"
        if net in kinds and kinds[net] != "supply" and not touching[net]:
            yield f"port {net} connects to nothing"
        if net not in kinds and len(touching[net]) == 1:
            yield f"net {net} floats: only {touching[net][0]} connects to it"
    driven = reachable((name for name, kind in kinds.items() if kind != "output"), joined)
    yield from (f"net {net} has no DC path to a source" for net in nets if net not in driven)


def range_faults(circuit: Circuit, kit: Kit) -> Iterator[str]:
    """Values that the kit cannot print."""
    for part in circuit.parts:
        try:
            limits = part.limits(kit)
        except ValueError as error:
            yield f"{part.name}: {error}"
            continue
        for name, (least, most) in limits.items():
            if not least * (1 - _SLACK) <= part.values[name] <= most * (1 + _SLACK):
                value, low, high = (
                    pretty(x, part.units[name]) for x in (part.values[name], least, most)
                )
                which = f"{part.name} {name}" if len(part.units) > 1 else part.name
                yield f"{which}: {value} is outside the kit's {low} to {high}"
