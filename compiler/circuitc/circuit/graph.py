"""The circuit: parts between nets, the instances that they belong to, and their graph."""

from collections import defaultdict
from collections.abc import Iterable
from typing import TYPE_CHECKING, Literal, TypeVar

from circuitc.devices import Device, Identifier, Part
from circuitc.spec.settings import Settings

if TYPE_CHECKING:
    import networkx as nx

MAX_PARTS = 200_000
MAX_PORTS = 1000
"""ngspice refuses a subcircuit with more."""

Kind = TypeVar("Kind")


def value_positions(parts: Iterable[Device]) -> dict[tuple[str, str], int]:
    """Where each value stands in a vector of them all, by its part's designator and its name."""
    names = ((part.name, value) for part in parts for value in part.units)
    return {name: position for position, name in enumerate(names)}


class Port(Settings):
    """A pad. Its name is its net's."""

    name: Identifier
    kind: Literal["input", "output", "supply"]
    volts: float | None = None
    """Of a supply."""


class Instance(Settings):
    """A cell, a crossbar column or a ring in a circuit. Its parts have its name as their group."""

    name: str
    role: str
    """Its job, such as `activation`, `negation`, `column` or `ring`."""
    cell: str | None = None
    """Its name in the kit's `cells`."""
    input: Identifier | None = None
    outputs: tuple[Identifier, ...]
    """The nets that it drives for other instances, or for pads."""


class Circuit(Settings):
    name: Identifier
    ports: tuple[Port, ...]
    parts: tuple[Part, ...]
    instances: tuple[Instance, ...] = ()

    def all(self, kind: type[Kind]) -> list[Kind]:
        """The parts of one kind, in order."""
        return [part for part in self.parts if isinstance(part, kind)]

    def port_names(self, kind: str) -> list[str]:
        return [port.name for port in self.ports if port.kind == kind]

    @property
    def supplies(self) -> dict[str, float]:
        return {port.name: port.volts or 0.0 for port in self.ports if port.kind == "supply"}

    @property
    def nets(self) -> list[str]:
        """Ports first, then inner nets in the order that parts name them."""
        inner = (net for part in self.parts for net in part.nets)
        return list(dict.fromkeys([*(port.name for port in self.ports), *inner]))

    def value_positions(self) -> dict[tuple[str, str], int]:
        return value_positions(self.parts)

    def members(self) -> dict[str, list[Part]]:
        """The parts of each instance, by its name."""
        groups = defaultdict(list)
        for part in self.parts:
            groups[part.group].append(part)
        return groups

    def graph(self) -> "nx.MultiGraph":
        """Parts and nets as nodes, with an edge for each terminal, keyed by its position.

        Designators start with a capital and nets never do, so the two cannot collide.
        """
        import networkx as nx

        graph: nx.MultiGraph = nx.MultiGraph()
        graph.add_nodes_from(self.nets)
        for part in self.parts:
            graph.add_node(part.name, part=part)
            graph.add_edges_from((part.name, net, pin, {}) for pin, net in enumerate(part.nets))
        return graph
