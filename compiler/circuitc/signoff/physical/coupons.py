"""LVS of the coupons: what lies between a coupon's pads must be its own small netlist."""

from collections import Counter
from collections.abc import Hashable, Iterable, Iterator, Mapping, Sequence
from typing import Any

import klayout.db as kdb
import networkx as nx

from circuitc.layout.coupons import Coupon
from circuitc.signoff.physical.artwork import Artwork, place
from circuitc.signoff.physical.devices import ExtractedPart, orientations


def coupon_faults(
    coupons: Sequence[Coupon],
    artwork: Artwork,
    devices: list[ExtractedPart],
    traced: Mapping[kdb.Point, int | None],
) -> Iterator[str]:
    if not coupons:
        return
    counts = Counter(label.string for label in artwork.pads)
    points = {label.string: label.position() for label in artwork.pads}
    die = _graph(
        ((device, [traced[point] for point in device.terminals]) for device in devices),
        {label: traced[point] for label, point in points.items()},
    )
    for coupon in coupons:
        if lacking := [label for label in coupon.pads if counts[label] != 1]:
            yield f"the task asks for coupons, and {coupon.name} has no single pad {lacking[0]}"
            continue
        point = points[next(iter(coupon.pads))]
        drawn = die.subgraph(nx.node_connected_component(die, ("net", traced[point]))).copy()
        wanted = _graph(((part, part.nets) for part in coupon.parts), coupon.pads)
        if not nx.is_isomorphic(wanted, drawn, _same_node, dict.__eq__):
            yield f"coupon {coupon.name} at {place(point)} is missing, miswired or of another size"


def _graph(parts: Iterable[tuple[Any, Sequence[Hashable]]], pads: Mapping[str, Any]) -> nx.Graph:
    """Parts and nets. An edge lists the part's terminals on that net; equivalent ones alike."""
    graph = nx.Graph()
    for label, net in pads.items():
        graph.add_node(("net", net))
        graph.nodes["net", net].setdefault("pads", set()).add(label)
    for number, (part, nets) in enumerate(parts):
        graph.add_node(number, part=part)
        classes = list(map(min, *orientations(range(len(nets)))))
        for net in nets:
            on_net = sorted(at for at, own in zip(classes, nets, strict=True) if own == net)
            graph.add_edge(number, ("net", net), terminals=on_net)
    return graph


def _same_node(wanted: dict[str, Any], drawn: dict[str, Any]) -> bool:
    if "part" in wanted and "part" in drawn:
        return not drawn["part"].flaw and drawn["part"].agrees_with(wanted["part"])
    return wanted == drawn
