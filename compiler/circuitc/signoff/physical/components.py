"""Connected components. Importing networkx would add 70 ms to every compile and check."""

from collections import defaultdict
from collections.abc import Hashable, Iterable
from typing import TypeVar

Node = TypeVar("Node", bound=Hashable)


def components(edges: Iterable[tuple[Node, Node]]) -> dict[Node, Node]:
    """For each node on an edge, the one that stands for all that are connected to it."""
    neighbours = defaultdict(list)
    for a, b in edges:
        neighbours[a].append(b)
        neighbours[b].append(a)
    roots: dict[Node, Node] = {}
    for root in neighbours:
        stack = [root]
        while stack:
            if (node := stack.pop()) not in roots:
                roots[node] = root
                stack += neighbours[node]
    return roots
