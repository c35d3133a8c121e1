"""Design rules, checked by KLayout on the geometry alone."""

from dataclasses import dataclass
from itertools import combinations

import klayout.db as kdb

from circuitc.process.geometry import (
    BRIDGE,
    ELECTROLYTE,
    GATE,
    INSULATOR,
    METAL,
    SEMICONDUCTOR,
    VIA,
)
from circuitc.signoff.physical.artwork import Artwork, Found, nanometres
from circuitc.signoff.physical.marks import mark_rules
from circuitc.signoff.physical.pads import pad_rules

_MAY_MEET = [{BRIDGE, INSULATOR}, {SEMICONDUCTOR, ELECTROLYTE, GATE}]
"""Layers that are printed on each other. Any layer may also lie on the metal."""


@dataclass(frozen=True)
class Violation:
    rule: str
    marker: kdb.Polygon


def violations(artwork: Artwork) -> list[Violation]:
    found = []
    for check in (_sheet, _each_layer, _clearances, _contacts, _covers, pad_rules, mark_rules):
        for rule, marks in check(artwork):
            shapes = marks.polygons(1) if isinstance(marks, kdb.EdgePairs) else marks
            markers = sorted(shapes.merged().each(), key=lambda marker: marker.bbox().center())
            found += [Violation(rule, marker.dup()) for marker in markers]
    return found


def _microns(size: int) -> str:
    return f"{size / 1e3:g} µm"


def _sheet(artwork: Artwork) -> Found:
    substrate = artwork.geometry.substrate
    sheet = kdb.Region(kdb.Box(0, 0, nanometres(substrate.width), nanometres(substrate.height)))
    for layer, region in artwork.regions.items():
        if layer not in artwork.geometry.gds_numbers:
            yield f"layer {layer} is not in the kit", region
        elif not region.is_empty() and not region.bbox().inside(sheet.bbox()):
            yield f"{layer} lies outside the substrate", region - sheet


def _each_layer(artwork: Artwork) -> Found:
    geometry = artwork.geometry
    for name, region in artwork.printed.items():
        layer, step = geometry.layers[name], nanometres(geometry.step(name))
        width, space = nanometres(layer.width), nanometres(layer.space)
        yield f"{name} is narrower than {_microns(width)}", region.width_check(width)
        yield f"{name} is spaced closer than {_microns(space)}", region.space_check(space)
        yield f"{name} is off its {_microns(step)} grid", region.grid_check(step, step)
        yield (
            f"{name} has a slanted edge",
            region.edges().with_angle(kdb.Edges.OrthoEdges, True).extents(1),
        )


def _margin(artwork: Artwork, rule: str) -> int:
    rules = artwork.geometry.rules
    return nanometres(getattr(rules, rule) + rules.misregistration)


def _clearances(artwork: Artwork) -> Found:
    least = _margin(artwork, "clearance")
    for (first, one), (second, other) in combinations(artwork.printed.items(), 2):
        rule = f"{first} and {second} are closer than {_microns(least)}"
        if METAL in (first, second) or any({first, second} <= stack for stack in _MAY_MEET):
            yield rule, one.separation_check(other, least)
        else:
            yield rule, one.sized(least) & other


def _contacts(artwork: Artwork) -> Found:
    least, regions = _margin(artwork, "overlap"), artwork.regions
    shields = {BRIDGE: INSULATOR, GATE: ELECTROLYTE}
    for layer in (*artwork.geometry.inks, SEMICONDUCTOR, BRIDGE, GATE):
        contacts = regions[layer] & regions[METAL]
        if layer in shields:
            contacts -= regions[shields[layer]]
        yield f"{layer} overlaps metal by less than {_microns(least)}", contacts.width_check(least)


def _covers(artwork: Artwork) -> Found:
    """Subtraction also finds a shape that lies wholly outside, which an edge check would miss."""
    least, regions = _margin(artwork, "enclosure"), artwork.regions
    metal, by = regions[METAL], f"by {_microns(least)}"
    crossings = (regions[BRIDGE] & metal) - regions[VIA]
    yield f"no insulator covers a crossing {by}", crossings.sized(least) - regions[INSULATOR]
    yield "insulator covers a via", regions[VIA] & regions[INSULATOR]

    films = regions[SEMICONDUCTOR].interacting(metal)
    gated = (regions[GATE] & metal).interacting(regions[ELECTROLYTE])
    yield f"no electrolyte covers a channel {by}", films.sized(least) - regions[ELECTROLYTE]
    yield f"no electrolyte parts gate and metal {by}", gated.sized(least) - regions[ELECTROLYTE]
    yield f"no gate covers a channel {by}", (films - metal).sized(least) - regions[GATE]

    # An electrode must span the whole end of a film, wherever the film lands.
    for layer in (*artwork.geometry.inks, SEMICONDUCTOR):
        yield f"metal does not span {layer} {by}", metal.enclosing_check(regions[layer], least)
