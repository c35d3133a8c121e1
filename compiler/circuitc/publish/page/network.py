"""A pNN drawn as the network that it is."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import dataclass
from typing import ClassVar

from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit
from circuitc.circuit.holdout import column_name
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
class Diagram:
    WIDTH: ClassVar = 760
    LONGEST_LABEL: ClassVar = 24
    height: int
    nodes: list[Node]
    links: list[Link]
    hidden_links: int


def draw_network(design: Design) -> Diagram:
    circuit, members = design.circuit, design.circuit.members()
    columns = (members[each.name] for each in circuit.instances if each.role == "column")
    crossbar = [part for parts in columns for part in parts if isinstance(part, Resistor)]
    conductance: dict[str, float] = defaultdict(float)
    for part in crossbar:
        conductance[part.group] += 1 / part.ohms
    inputs = {pad.port: column_name(pad) for pad in design.inputs}
    origin = _origins(circuit)
    outputs = {origin[pad.port]: pad.class_ or pad.port for pad in design.outputs}
    weights = {
        part: (origin[next(net for net in part.nets if net != part.group)], part.group)
        for part in crossbar
        if part.role != "bias"
    }
    nodes, height = _placed(conductance, weights.values(), inputs, outputs)

    shares = {part: 1 / part.ohms / conductance[part.group] for part in weights}
    strongest = sorted(shares, key=shares.__getitem__)[-_MOST_LINKS:]
    boldest = 7 if len(weights) < 150 else 3
    links = []
    for part in strongest:
        source, target = (nodes[net] for net in weights[part])
        weight = shares[part] / shares[strongest[-1]]
        look = round(0.6 + boldest * weight, 1), round(0.35 + 0.55 * weight**0.5, 2)
        links.append(Link(part.name, part.ohms, source, target, part.role != "weight", *look))
    return Diagram(height, list(nodes.values()), links, len(weights) - len(links))


def _origins(circuit: Circuit) -> dict[str, str]:
    """For each net, the input or column that its signal comes from, through any cells."""
    origins = {net: net for net in circuit.nets}
    for instance in circuit.instances:
        if instance.input:
            origins[instance.outputs[0]] = origins[instance.input]
    return origins


def _placed(
    columns: Iterable[str],
    edges: Collection[tuple[str, str]],
    inputs: dict[str, str],
    outputs: dict[str, str],
) -> tuple[dict[str, Node], int]:
    """Inputs on the left, outputs on the right, and neurons by their distance from the outputs."""
    waiting, inner = list(columns), list[list[str]]()
    while waiting:
        left_over = set(waiting)
        feeding = {source for source, target in edges if target in left_over}
        inner.append([net for net in waiting if net not in feeding and net not in outputs])
        waiting = [net for net in waiting if net in feeding] if left_over - feeding else []
    layers = [list(inputs), *filter(None, reversed(inner)), list(outputs)]
    height = max(260, 21 * max(map(len, layers)))
    left, right = (
        24 + _LETTER_WIDTH * min(max(map(len, side.values())), Diagram.LONGEST_LABEL)
        for side in (inputs, outputs)
    )
    pitch = (Diagram.WIDTH - left - right) / (len(layers) - 1)
    nodes = {}
    for depth, layer in enumerate(layers):
        for row, net in enumerate(layer):
            kind = "input" if net in inputs else "output" if net in outputs else "neuron"
            x, y = left + depth * pitch, (row + 0.5) * height / len(layer)
            nodes[net] = Node(kind, (inputs | outputs).get(net, net), round(x), round(y))
    return nodes, height
