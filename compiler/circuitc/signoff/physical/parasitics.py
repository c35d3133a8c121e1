"""The circuit as it is drawn: measured values, and a resistor for every stretch of wire."""

from collections.abc import Sequence
from typing import Any

import klayout.db as kdb
import klayout.pex

from circuitc.circuit.graph import Circuit
from circuitc.devices import Part, Resistor
from circuitc.process.geometry import BRIDGE, METAL
from circuitc.signoff.physical.artwork import MICRONS, Artwork
from circuitc.signoff.physical.components import components
from circuitc.signoff.physical.lvs import Comparison

pex: Any = klayout.pex  # Its type stubs lack the extractor.
_NEGLIGIBLE = 1e-4
"""Ohms. A wire below this is a plain connection."""


def extracted_circuit(artwork: Artwork, match: Comparison, circuit: Circuit) -> Circuit:
    """Needs a layout that has passed LVS. Each net's name stays with its pad or first terminal."""
    wires = wire_resistors(artwork, [terminal.point for terminal in match.terminals])
    joined = components((a, b) for a, b, _ in wires)
    in_circuit = {joined.get(node) for node in range(len(match.terminals))}
    shorted = components((a, b) for a, b, ohms in wires if ohms < _NEGLIGIBLE)
    same = {node: node for node in (*joined, *range(len(match.terminals)))} | shorted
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
        values = match.devices[part.name].values
        nets = tuple(name(next(nodes)) for _ in part.nets)
        parts.append(part.model_copy(update={"nets": nets, **values}))
    parts += [
        Resistor(name=f"R{stem}{number}", nets=(name(a), name(b)), ohms=ohms, role="wire")
        for number, (a, b, ohms) in enumerate(wires)
        if joined[a] in in_circuit and same[a] != same[b]
    ]
    return Circuit(name=circuit.name, ports=circuit.ports, parts=tuple(parts))


def wire_resistors(artwork: Artwork, points: Sequence[kdb.Point]) -> list[tuple[int, int, float]]:
    """Two nodes and the ohms between them. Node i is at point i; junctions come after those."""
    geometry, technology = artwork.geometry, pex.RExtractorTech()
    for number, layer in enumerate((METAL, BRIDGE)):
        conductor = pex.RExtractorTechConductor()
        conductor.layer, conductor.resistance = number, geometry.layers[layer].sheet_resistance or 0
        technology.add_conductor(conductor)
    via = pex.RExtractorTechVia()
    via.bottom_conductor, via.top_conductor, via.cut_layer = 0, 1, 2
    via.resistance = geometry.via_resistance * (geometry.layers[BRIDGE].width * 1e6) ** 2
    technology.add_via(via)

    shapes = {0: artwork.regions[METAL], 1: artwork.regions[BRIDGE], 2: artwork.contacts[BRIDGE]}
    network = pex.RNetExtractor(MICRONS).extract(technology, shapes, {0: list(points)}, {})
    nodes, junctions = {}, []
    for node in network.each_node():
        if node.type() == pex.RNodeType.VertexPort:
            nodes[node.object_id()] = node.port_index()
        else:
            junctions.append((str(node.location()), node.layer(), node.object_id()))
    nodes |= {junction[-1]: i for i, junction in enumerate(sorted(junctions), len(points))}
    wires = []
    for element in network.each_element():
        a, b = sorted(nodes[end.object_id()] for end in (element.a(), element.b()))
        wires.append((a, b, element.resistance()))
    return sorted(wires)
