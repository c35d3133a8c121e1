"""The circuit as it is drawn: measured values, and a resistor for every stretch of wire."""

import networkx as nx

from circuitc.circuit.graph import Circuit
from circuitc.devices import Part, Resistor
from circuitc.signoff.physical.artwork import Artwork
from circuitc.signoff.physical.lvs import Comparison
from circuitc.signoff.physical.nets import wire_resistors

_NEGLIGIBLE = 1e-4
"""Ohms. A wire below this is a plain connection."""


def extracted_circuit(artwork: Artwork, match: Comparison, circuit: Circuit) -> Circuit:
    """Needs a layout that has passed LVS. Each net's name stays with its pad or first terminal."""
    wires = wire_resistors(artwork, [terminal.point for terminal in match.terminals])
    graph = nx.Graph(wire[:2] for wire in wires)
    ours = (nodes for nodes in nx.connected_components(graph) if min(nodes) < len(match.terminals))
    in_circuit = set().union(*ours)
    same = nx.utils.UnionFind()
    for a, b, ohms in wires:
        if ohms < _NEGLIGIBLE:
            same.union(a, b)
    firsts: dict[str, int] = {}
    for node, terminal in enumerate(match.terminals):
        firsts.setdefault(terminal.net, node)
    names = {same[node]: net for net, node in firsts.items()}
    stem = "wire"
    while any(net.startswith(stem) for net in firsts):
        stem = f"w{stem}"

    def name(node: int) -> str:
        return names.setdefault(same[node], f"{stem}{node}")

    parts: list[Part] = []
    nodes = iter(range(len(circuit.ports), len(match.terminals)))
    for part in circuit.parts:
        device = match.devices[part.name]
        sizes = {"width": device.width, "length": device.length}
        values = {"ohms": device.ohms} if isinstance(part, Resistor) else sizes
        nets = tuple(name(next(nodes)) for _ in part.nets)
        parts.append(part.model_copy(update={"nets": nets, **values}))
    parts += [
        Resistor(name=f"R{stem}{number}", nets=(name(a), name(b)), ohms=ohms, role="wire")
        for number, (a, b, ohms) in enumerate(wires)
        if a in in_circuit and same[a] != same[b]
    ]
    return Circuit(name=circuit.name, ports=circuit.ports, parts=tuple(parts))
