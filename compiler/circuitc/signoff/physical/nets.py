"""What the conductors join, as KLayout traces it, and the resistance of the wires."""

from collections.abc import Sequence
from typing import Any

import klayout.db as kdb
import klayout.pex

from circuitc.process.geometry import BRIDGE, DATABASE_UNIT, GATE, INSULATOR, METAL
from circuitc.signoff.physical.artwork import Artwork
from circuitc.signoff.physical.devices import gate_contacts

pex: Any = klayout.pex  # Its type stubs lack the extractor.
_MICRONS = DATABASE_UNIT * 1e6


def _vias(artwork: Artwork) -> kdb.Region:
    """Wherever a bridge lies on bare metal, whether or not it was meant to."""
    regions = artwork.regions
    return (regions[BRIDGE] & regions[METAL]) - regions[INSULATOR]


def trace(artwork: Artwork, points: Sequence[kdb.Point]) -> list[int | None]:
    """A number for the net of the metal at each point; None where there is no metal."""
    tracer = kdb.LayoutToNetlist(artwork.cell, _MICRONS)
    layers = {name: artwork.regions[name].dup() for name in (METAL, BRIDGE, GATE)}
    layers |= {"via": _vias(artwork), "contact": gate_contacts(artwork)}
    for name, region in layers.items():
        tracer.register(region, name)
        tracer.connect(region)
    for lower, upper in ((METAL, "via"), ("via", BRIDGE), (METAL, "contact"), ("contact", GATE)):
        tracer.connect(layers[lower], layers[upper])
    tracer.extract_netlist()
    nets = (tracer.probe_net(layers[METAL], point) for point in points)
    return [net.cluster_id if net else None for net in nets]


def wire_resistors(artwork: Artwork, points: Sequence[kdb.Point]) -> list[tuple[int, int, float]]:
    """Two nodes and the ohms between them. Node i is at point i; junctions come after those."""
    geometry, technology, vias = artwork.geometry, pex.RExtractorTech(), _vias(artwork)
    for number, layer in enumerate((METAL, BRIDGE)):
        conductor = pex.RExtractorTechConductor()
        conductor.layer, conductor.resistance = number, geometry.layers[layer].sheet_resistance or 0
        technology.add_conductor(conductor)
    via = pex.RExtractorTechVia()
    via.bottom_conductor, via.top_conductor, via.cut_layer = 0, 1, 2
    via.resistance = geometry.via_resistance * (geometry.layers[BRIDGE].width * 1e6) ** 2
    technology.add_via(via)

    shapes = {0: artwork.regions[METAL], 1: artwork.regions[BRIDGE], 2: vias}
    network = pex.RNetExtractor(_MICRONS).extract(technology, shapes, {0: list(points)}, {})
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
