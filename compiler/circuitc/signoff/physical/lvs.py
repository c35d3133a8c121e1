"""Layout against netlist.

Designators only propose which drawn device is which part. The proposal is then proved: each
value must agree, and nets must pair off one to one, pads tied to their ports by name. A wrong
designator can so fail a good layout, but never pass a bad one.
"""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise

import klayout.db as kdb

from circuitc.circuit.graph import Circuit
from circuitc.devices import Part
from circuitc.process.geometry import BRIDGE, GATE, METAL, OUTLINE
from circuitc.signoff.physical.artwork import MICRONS, Artwork, place
from circuitc.signoff.physical.devices import ExtractedPart, describe, orientations


@dataclass(frozen=True)
class Terminal:
    """A pad or the end of a part, with its net in the netlist and in the layout."""

    owner: str
    point: kdb.Point
    net: str
    traced: int | None

    def __str__(self) -> str:
        return f"{self.owner} at {place(self.point)}"


@dataclass(frozen=True)
class Comparison:
    findings: list[str]
    devices: dict[str, ExtractedPart]
    """Those of the circuit, by designator."""
    terminals: list[Terminal]
    """The pads, then each part's ends in the order of the netlist."""
    traced: dict[kdb.Point, int | None]
    """The net in the layout of every pad and terminal, the coupons' too."""


def compare(artwork: Artwork, found: list[ExtractedPart], circuit: Circuit) -> Comparison:
    points = [pad.position() for pad in artwork.pads]
    points += [point for device in found for point in device.terminals]
    traced = dict(zip(points, trace(artwork, points), strict=True))
    outline = artwork.regions[OUTLINE].bbox()

    labels = [pad for pad in artwork.pads if outline.contains(pad.position())]
    ports = {port.name for port in circuit.ports}
    pads = [
        Terminal(f"pad {pad.string}", pad.position(), pad.string, traced[pad.position()])
        for pad in labels
        if pad.string in ports
    ]
    # Coupons lie outside the outline. Anything there that touches the circuit belongs to it.
    inner = {net for point, net in traced.items() if outline.contains(point)}
    drawn = [device for device in found if inner & {traced[p] for p in device.terminals}]
    parts = {part.name: part for part in circuit.parts}
    devices = {device.name: device for device in drawn if device.name in parts}
    sound = [
        (part, device)
        for part in circuit.parts
        if (device := devices.get(part.name)) and len(device.terminals) == len(part.nets)
    ]
    terminals = pads + _terminals(sound, pads, traced)
    findings = [
        *_pad_faults(labels, ports),
        *_part_faults(drawn, devices, parts),
        *_net_faults(terminals),
    ]
    return Comparison(findings, devices, terminals, traced)


def trace(artwork: Artwork, points: Sequence[kdb.Point]) -> list[int | None]:
    """A number for the net of the metal at each point; None where there is no metal."""
    tracer = kdb.LayoutToNetlist(artwork.cell, MICRONS)
    layers = {name: artwork.regions[name].dup() for name in (METAL, BRIDGE, GATE)}
    layers |= {"via": artwork.contacts[BRIDGE].dup(), "contact": artwork.contacts[GATE].dup()}
    for name, region in layers.items():
        tracer.register(region, name)
        tracer.connect(region)
    for lower, upper in ((METAL, "via"), ("via", BRIDGE), (METAL, "contact"), ("contact", GATE)):
        tracer.connect(layers[lower], layers[upper])
    tracer.extract_netlist()
    nets = (tracer.probe_net(layers[METAL], point) for point in points)
    return [net.cluster_id if net else None for net in nets]


def _pad_faults(labels: list[kdb.Text], ports: set[str]) -> Iterator[str]:
    counts = Counter(label.string for label in labels)
    for name in sorted(ports - counts.keys()):
        yield f"port {name} has no pad"
    for label in labels:
        pad = f"pad {label.string!r} at {place(label.position())}"
        if label.string not in ports:
            yield f"{pad} is no port of the netlist"
        elif counts[label.string] > 1:
            yield f"{pad} shares its name with another pad"


def _part_faults(
    drawn: list[ExtractedPart], devices: dict[str, ExtractedPart], parts: dict[str, Part]
) -> Iterator[str]:
    if not parts:
        yield "the netlist has no parts"
    for name in parts:
        if name not in devices:
            yield f"{name} is in the netlist and not in the layout"
    for device in drawn:
        where = f"{device.name or 'a device'} at {place(device.centre)}"
        if devices.get(device.name) is not device:
            yield f"{ascii(where)[1:-1]} is in the layout and not in the netlist"
        elif device.flaw:
            yield f"{where} {device.flaw}"
        elif not device.agrees_with(part := parts[device.name]):
            found = describe(device.kind, device.values)
            wanted = describe(type(part), part.values)
            yield f"{where} is drawn as {found}, and the netlist has {wanted}"


def _terminals(
    pairs: list[tuple[Part, ExtractedPart]],
    pads: list[Terminal],
    traced: dict[kdb.Point, int | None],
) -> list[Terminal]:
    """Each part takes the orientation whose pairing of nets most other terminals share."""
    votes = Counter((pad.traced, pad.net) for pad in pads)
    for part, device in pairs:
        for points in orientations(device.terminals):
            votes.update({*zip((traced[point] for point in points), part.nets, strict=True)})
    terminals = []
    for part, device in pairs:
        options = [
            [Terminal(part.name, p, n, traced[p]) for p, n in zip(points, part.nets, strict=True)]
            for points in orientations(device.terminals)
        ]
        terminals += max(options, key=lambda ends: _support(ends, votes))
    return terminals


def _support(ends: list[Terminal], votes: Counter) -> tuple[int, list[tuple[str, int]]]:
    """The tie-break gives parts between the same two nets the same orientation."""
    tie_break = sorted((end.net, end.traced or 0) for end in ends)
    return sum(votes[end.traced, end.net] for end in ends), tie_break


def _net_faults(terminals: list[Terminal]) -> Iterator[str]:
    by_net: dict[str, dict[int, list[Terminal]]] = defaultdict(lambda: defaultdict(list))
    by_trace: dict[int, dict[str, list[Terminal]]] = defaultdict(dict)
    for terminal in terminals:
        if terminal.traced is None:
            yield f"open: {terminal} has no metal under it"
            continue
        by_net[terminal.net][terminal.traced].append(terminal)
        by_trace[terminal.traced][terminal.net] = by_net[terminal.net][terminal.traced]
    for net, pieces in by_net.items():
        for one, other in map(_closest, pairwise(pieces.values())):
            yield f"open: net {net} does not join {one} to {other}"
    for joined in by_trace.values():
        for one, other in map(_closest, pairwise(joined.values())):
            yield f"short: nets {one.net} and {other.net} are joined, as from {one} to {other}"


def _closest(groups: tuple[list[Terminal], list[Terminal]]) -> tuple[Terminal, Terminal]:
    """Two terminals that are near each other, and so most likely near the fault."""
    first, second = groups
    other = min(second, key=lambda terminal: terminal.point.distance(first[0].point))
    return min(first, key=lambda terminal: terminal.point.distance(other.point)), other
