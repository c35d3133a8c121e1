"""From a network's values to the component graph."""

from circuitc.circuit.graph import Circuit
from circuitc.circuit.parts import Part, Resistor, ResistorShape, Transistor
from circuitc.middle.pnn.topology import WIRE, Network
from circuitc.process.kit import Kit
from circuitc.process.printable import printable_resistors


def lower(network: Network, kit: Kit, name: str, drawn: bool = True) -> Circuit:
    """The parts that have a value, numbered in order, and the ports that they use.

    Unless `drawn`, resistors keep their exact values, printable or not.
    """
    topology, values = network.topology, network.values.tolist()
    positions = {Resistor: iter(topology.conductances), Transistor: iter(topology.widths)}
    counts = {Resistor: 0, Transistor: 0}
    tables = {ink: printable_resistors(kit, ink) for ink in kit.inks if drawn}
    resistors = zip(topology.template.all(Resistor), topology.conductances, strict=True)
    joined = dict(part.nets for part, position in resistors if values[position] == WIRE)
    parts: list[Part] = []
    for part in topology.template.parts:
        assert isinstance(part, Resistor | Transistor)
        position = next(positions[type(part)])
        if values[position] in (0, WIRE):
            continue
        counts[type(part)] += 1
        sizes: dict[str, object] = {"name": f"{part.name[0]}{counts[type(part)]}"}
        sizes["nets"] = tuple(joined.get(net, net) for net in part.nets)
        if isinstance(part, Transistor):
            sizes |= {"width": values[position], "length": values[position + 1]}
        elif drawn and part.shape:
            table, ink = tables[part.shape.ink], part.shape.ink
            row = table.nearest([1 / values[position]])[0]
            width, length, legs = table.width[row], table.length[row], table.legs[row]
            sizes["shape"] = ResistorShape(ink=ink, width=width, length=length, legs=legs)
            sizes["ohms"] = float(table.ohms[row])
        else:
            sizes["ohms"] = 1 / values[position]
        parts.append(part.model_copy(update=sizes))
    used = {net for part in parts for net in part.nets} | {kit.ground}
    ports = tuple(port for port in topology.template.ports if port.name in used)
    return Circuit(name=name, ports=ports, parts=tuple(parts))
