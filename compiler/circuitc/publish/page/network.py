"""A pNN drawn as the network that it is."""

from collections import defaultdict
from dataclasses import dataclass
from typing import ClassVar

import networkx as nx

from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit
from circuitc.devices import Resistor

_MOST_LINKS = 2000
_LETTER_WIDTH = 9


@dataclass(frozen=True)
class Node:
    kind: str
    label: str
    x: int
    y: int


@dataclass(frozen=True)
class Link:
    name: str
    ohms: float
    source: Node
    target: Node
    negative: bool
    width: float
    opacity: float


@dataclass(frozen=True)
class Drawing:
    WIDTH: ClassVar = 760
    LONGEST_LABEL: ClassVar = 24
    height: int
    nodes: list[Node]
    links: list[Link]
    hidden_links: int


def draw_network(design: Design) -> Drawing:
    circuit, members = design.circuit, design.circuit.members()
    columns = (members[each.name] for each in circuit.instances if each.role == "column")
    crossbar = [part for parts in columns for part in parts if isinstance(part, Resistor)]
    conductance: dict[str, float] = defaultdict(float)
    for part in crossbar:
        conductance[part.group] += 1 / part.ohms
    inputs = {
        pad.port: pad.feature if pad.category is None else f"{pad.feature} = {pad.category}"
        for pad in design.inputs
    }
    origin = _origins(circuit)
    outputs = {origin[pad.port]: pad.class_ or pad.port for pad in design.outputs}
    weights = {
        part: (origin[next(net for net in part.nets if net != part.group)], part.group)
        for part in crossbar
        if part.role != "bias"
    }
    graph: nx.DiGraph = nx.DiGraph()
    graph.add_nodes_from([*inputs, *conductance])
    graph.add_edges_from(weights.values())
    nodes, height = _placed(graph, inputs, outputs)

    shares = {part: 1 / part.ohms / conductance[part.group] for part in weights}
    strongest = sorted(shares, key=shares.__getitem__)[-_MOST_LINKS:]
    boldest = 7 if len(weights) < 150 else 3
    links = []
    for part in strongest:
        source, target = (nodes[net] for net in weights[part])
        weight = shares[part] / shares[strongest[-1]]
        look = round(0.6 + boldest * weight, 1), round(0.35 + 0.55 * weight**0.5, 2)
        links.append(Link(part.name, part.ohms, source, target, part.role != "weight", *look))
    return Drawing(height, list(nodes.values()), links, len(weights) - len(links))


def _origins(circuit: Circuit) -> dict[str, str]:
    """For each net, the input or column that its signal comes from, through any cells."""
    origins = {net: net for net in circuit.nets}
    for instance in circuit.instances:
        if instance.input:
            origins[instance.outputs[0]] = origins[instance.input]
    return origins


def _placed(
    graph: nx.DiGraph, inputs: dict[str, str], outputs: dict[str, str]
) -> tuple[dict[str, Node], int]:
    """Inputs on the left, outputs on the right, and neurons by their distance from the outputs."""
    order = {net: at for at, net in enumerate(graph)}
    backward = nx.topological_generations(graph.reverse())
    inner = [sorted(set(nets) - {*inputs, *outputs}, key=order.__getitem__) for nets in backward]
    layers = [list(inputs), *filter(None, reversed(inner)), list(outputs)]
    height = max(260, 21 * max(map(len, layers)))
    left, right = (
        24 + _LETTER_WIDTH * min(max(map(len, side.values())), Drawing.LONGEST_LABEL)
        for side in (inputs, outputs)
    )
    pitch = (Drawing.WIDTH - left - right) / (len(layers) - 1)
    nodes = {}
    for depth, layer in enumerate(layers):
        for row, net in enumerate(layer):
            kind = "input" if net in inputs else "output" if net in outputs else "neuron"
            x, y = left + depth * pitch, (row + 0.5) * height / len(layer)
            nodes[net] = Node(kind, (inputs | outputs).get(net, net), round(x), round(y))
    return nodes, height
