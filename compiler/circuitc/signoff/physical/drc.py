"""Design rules, checked by KLayout on the geometry alone."""

from dataclasses import dataclass
from itertools import combinations, pairwise
from pathlib import Path
from tempfile import TemporaryDirectory

import klayout.db as kdb

from circuitc.process.geometry import (
    BRIDGE,
    ELECTROLYTE,
    GATE,
    INSULATOR,
    METAL,
    OUTLINE,
    SEMICONDUCTOR,
    VIA,
)
from circuitc.signoff.physical.artwork import MICRONS, Artwork, Found, nanometres
from circuitc.signoff.physical.marks import mark_rules

_MAY_MEET = [{BRIDGE, INSULATOR}, {SEMICONDUCTOR, ELECTROLYTE, GATE}]
"""Layers that are printed on each other. Any layer may also lie on the metal."""


@dataclass(frozen=True)
class Violation:
    rule: str
    marker: kdb.Polygon


def violations(artwork: Artwork) -> list[Violation]:
    found = []
    for check in (_sheet, _each_layer, _clearances, _contacts, _covers, _pads, mark_rules):
        for rule, marks in check(artwork):
            shapes = marks.polygons(1) if isinstance(marks, kdb.EdgePairs) else marks
            markers = sorted(shapes.merged().each(), key=lambda marker: marker.bbox().center())
            found += [Violation(rule, marker.dup()) for marker in markers]
    return found


def marker_file(cell_name: str, violations: list[Violation]) -> bytes:
    """A report database, which KLayout's marker browser opens."""
    from klayout import rdb

    database = rdb.ReportDatabase("DRC")
    database.top_cell_name = cell_name
    cell = database.create_cell(cell_name)
    rules = dict.fromkeys(violation.rule for violation in violations)
    categories = {rule: database.create_category(rule) for rule in rules}
    to_microns = kdb.CplxTrans(MICRONS)
    for violation in violations:
        item = database.create_item(cell.rdb_id(), categories[violation.rule].rdb_id())
        item.add_value(violation.marker.transformed(to_microns))
    with TemporaryDirectory() as folder:
        path = Path(folder, "drc.lyrdb")
        database.save(str(path))
        return path.read_bytes()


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
    least = _margin(artwork, "overlap")
    for layer, contacts in artwork.contacts.items():
        yield f"{layer} overlaps metal by less than {_microns(least)}", contacts.width_check(least)


def _covers(artwork: Artwork) -> Found:
    """Subtraction also finds a shape that lies wholly outside, which an edge check would miss."""
    least, regions = _margin(artwork, "enclosure"), artwork.regions
    metal, by = regions[METAL], f"by {_microns(least)}"
    crossings = artwork.on_metal[BRIDGE] - regions[VIA]
    yield f"no insulator covers a crossing {by}", crossings.sized(least) - regions[INSULATOR]
    yield "insulator covers a via", regions[VIA] & regions[INSULATOR]

    films = regions[SEMICONDUCTOR].interacting(metal)
    gated = artwork.on_metal[GATE].interacting(regions[ELECTROLYTE])
    yield f"no electrolyte covers a channel {by}", films.sized(least) - regions[ELECTROLYTE]
    yield f"no electrolyte parts gate and metal {by}", gated.sized(least) - regions[ELECTROLYTE]
    yield f"no gate covers a channel {by}", (films - metal).sized(least) - regions[GATE]

    # An electrode must span the whole end of a film, wherever the film lands.
    for layer in (*artwork.geometry.inks, SEMICONDUCTOR):
        yield f"metal does not span {layer} {by}", metal.enclosing_check(regions[layer], least)


def _pads(artwork: Artwork) -> Found:
    """A connector or probe must find bare metal of the kit's pad size at each pad's label."""
    geometry, outline = artwork.geometry, artwork.regions[OUTLINE].bbox()
    pads, grid = geometry.pads, nanometres(geometry.grid)
    width, length, pitch = map(nanometres, (pads.width, pads.length, pads.pitch))

    def area(centre: kdb.Point) -> kdb.Box:
        """A coupon's pads are for probes, and may be square. Centres are rounded to the grid."""
        height = length if outline.contains(centre) else min(width, length)
        return kdb.Box(centre, centre).enlarged(width // 2 - grid, height // 2 - grid)

    centres = sorted((label.position() for label in artwork.pads), key=lambda centre: centre.x)
    areas = kdb.Region([kdb.Polygon(area(centre)) for centre in centres])
    yield "metal does not fill a pad", areas - artwork.regions[METAL]
    for layer, region in artwork.printed.items():
        if layer != METAL:
            yield f"{layer} covers a pad", areas & region

    step = nanometres(geometry.step(METAL))
    astray = [
        kdb.Polygon(area(right))
        for left, right in pairwise(filter(outline.contains, centres))
        if right.y != left.y or abs(right.x - left.x - pitch) > step
    ]
    yield f"a pad is out of line, or off the pitch of {pitch / 1e6:g} mm", kdb.Region(astray)
