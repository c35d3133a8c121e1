"""LVS of the coupons: what lies between a coupon's pads must be its own small netlist."""

from collections import Counter
from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise

import klayout.db as kdb

from circuitc.devices import Part
from circuitc.layout.coupons import Coupon
from circuitc.signoff.physical.artwork import Artwork, place
from circuitc.signoff.physical.components import components
from circuitc.signoff.physical.devices import ExtractedPart, orientations

Drawn = tuple[ExtractedPart, list[int | None]]
"""A part in the layout, with the traced net of each terminal."""
Pairing = set[tuple[str, int | None]]
"""Nets of a coupon's netlist, each with a traced net."""


def coupon_faults(
    coupons: Sequence[Coupon],
    artwork: Artwork,
    found: list[ExtractedPart],
    traced: Mapping[kdb.Point, int | None],
) -> Iterator[str]:
    counts = Counter(label.string for label in artwork.pads)
    points = {label.string: label.position() for label in artwork.pads}
    pads = {label: traced[point] for label, point in points.items()}
    die = [(part, [traced[point] for point in part.terminals]) for part in found if part.terminals]
    joined = components(pair for _, nets in die for pair in pairwise([*nets, nets[0]]))
    for coupon in coupons:
        if lacking := [label for label in coupon.pads if counts[label] != 1]:
            yield f"the task asks for coupons, and {coupon.name} has no single pad {lacking[0]}"
            continue
        first = next(iter(coupon.pads))
        own = {net for net, root in joined.items() if root == joined.get(pads[first])}
        drawn = [(part, nets) for part, nets in die if nets[0] in own]
        has_its_pads = coupon.pads.keys() == {label for label, net in pads.items() if net in own}
        pairing = {(net, pads[label]) for label, net in coupon.pads.items()}
        if not (has_its_pads and _is_isomorphic(coupon.parts, drawn, pairing)):
            where = place(points[first])
            yield f"coupon {coupon.name} at {where} is missing, miswired or of another size"


def _is_isomorphic(parts: Sequence[Part], drawn: list[Drawn], pairing: Pairing) -> bool:
    """Backtracking, which takes the part with the fewest candidates first."""
    if not parts or len(parts) != len(drawn):
        return len(parts) == len(drawn)
    candidates = [list(_candidates(part, drawn, pairing)) for part in parts]
    at = min(range(len(parts)), key=lambda i: len(candidates[i]))
    return any(
        _is_isomorphic([*parts[:at], *parts[at + 1 :]], [*drawn[:i], *drawn[i + 1 :]], extended)
        for i, extended in candidates[at]
    )


def _candidates(part: Part, drawn: list[Drawn], pairing: Pairing) -> Iterator[tuple[int, Pairing]]:
    """Each drawn part that this one can be, if nets are still to pair off one to one."""
    for index, (found, nets) in enumerate(drawn):
        if found.flaw or None in nets or not found.agrees_with(part):
            continue
        for order in orientations(nets):
            extended = pairing | set(zip(part.nets, order, strict=True))
            if all(len(set(side)) == len(extended) for side in zip(*extended, strict=True)):
                yield index, extended
