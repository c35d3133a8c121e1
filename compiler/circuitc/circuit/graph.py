"""The circuit: parts between nets, and the graph that they form."""

from typing import TypeVar

import networkx as nx

from circuitc.circuit.parts import Identifier, Part, Port
from circuitc.spec.settings import Settings

MAX_PARTS = 200_000
MAX_PORTS = 1000
"""ngspice refuses a subcircuit with more."""

Kind = TypeVar("Kind")


class Circuit(Settings):
    name: Identifier
    ports: tuple[Port, ...]
    parts: tuple[Part, ...]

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

    def graph(self) -> nx.MultiGraph:
        """Parts and nets as nodes, with an edge for each terminal, keyed by its position.

        Designators start with a capital and nets never do, so the two cannot collide.
        """
        graph: nx.MultiGraph = nx.MultiGraph()
        graph.add_nodes_from(self.nets)
        for part in self.parts:
            graph.add_node(part.name, part=part)
            graph.add_edges_from((part.name, net, pin, {}) for pin, net in enumerate(part.nets))
        return graph
