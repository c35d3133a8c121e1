"""What must hold of any circuit before it is simulated or drawn."""

from collections import Counter
from collections.abc import Iterator

import networkx as nx

from circuitc.circuit.graph import Circuit
from circuitc.circuit.parts import Block, Part, Resistor, Transistor
from circuitc.process.cells import Range
from circuitc.process.kit import Kit
from circuitc.spec.units import pretty

_SLACK = 1e-6


def connection_faults(circuit: Circuit) -> Iterator[str]:
    """Repeated names, loose ends, and nets whose voltage no source decides."""
    for name, count in Counter(part.name.upper() for part in circuit.parts).items():
        if count > 1:
            yield f"{count} parts are named {name}"
    graph, kinds = circuit.graph(), {port.name: port.kind for port in circuit.ports}
    for net in circuit.nets:
        if net == "gnd":
            yield "net gnd: SPICE would tie it to its own ground"
        if net in kinds and kinds[net] != "supply" and not graph.degree(net):
            yield f"port {net} connects to nothing"
        if net not in kinds and graph.degree(net) == 1:
            yield f"net {net} floats: only {next(iter(graph[net]))} connects to it"

    paths: nx.Graph = nx.Graph()
    paths.add_nodes_from(["", *circuit.nets])
    paths.add_edges_from(("", name) for name, kind in kinds.items() if kind != "output")
    paths.add_edges_from(filter(None, map(_conducting, circuit.parts)))
    driven = nx.node_connected_component(paths, "")
    yield from (
        f"net {net} has no DC path to a source" for net in circuit.nets if net not in driven
    )


def _conducting(part: Part) -> tuple[str, str] | None:
    """The nets that a part joins at DC. A gate and a capacitor pass nothing."""
    return (
        (part.nets[0], part.nets[-1]) if isinstance(part, Resistor | Transistor | Block) else None
    )


def range_faults(circuit: Circuit, kit: Kit) -> Iterator[str]:
    """Values that the kit cannot print."""
    for part in circuit.parts:
        if isinstance(part, Resistor) and kit.inks:
            ink = kit.inks.get(part.shape.ink if part.shape else "")
            spans = [ink.span] if ink else [ink.span for ink in kit.inks.values()]
            widest = min(low for low, _ in spans), max(high for _, high in spans)
            yield from _outside(part.name, part.ohms, widest, "Ω")
        elif isinstance(part, Transistor) and not kit.transistor:
            yield f"{part.name}: the kit has no transistor"
        elif isinstance(part, Transistor) and kit.transistor:
            yield from _outside(f"{part.name} width", part.width, kit.transistor.width, "m")
            yield from _outside(f"{part.name} length", part.length, kit.transistor.length, "m")


def _outside(name: str, value: float, ends: Range, unit: str) -> Iterator[str]:
    if not ends[0] * (1 - _SLACK) <= value <= ends[1] * (1 + _SLACK):
        low, high = (pretty(end, unit) for end in ends)
        yield f"{name}: {pretty(value, unit)} is outside the kit's {low} to {high}"
