"""Sign-off of layout.gds: design rules, layout against netlist, area, and wire resistance."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from pathlib import Path

import klayout.db as kdb

from circuitc.checks import Check, judged
from circuitc.circuit.graph import Circuit
from circuitc.kit import Kit
from circuitc.layout.coupons import Coupon
from circuitc.process.rules import rules_of
from circuitc.signoff.physical.artwork import Artwork, UnreadableError, place, read_artwork
from circuitc.signoff.physical.coupons import coupon_faults
from circuitc.signoff.physical.devices import ExtractedPart, extract_parts
from circuitc.signoff.physical.drc import marker_file, violations
from circuitc.signoff.physical.lvs import compare
from circuitc.signoff.physical.parasitics import extracted_circuit
from circuitc.signoff.verdict import Figures, Verdict

LAYOUT, MARKERS = "layout.gds", "drc.lyrdb"


@dataclass(frozen=True)
class Physical:
    verdict: Verdict
    """The checks `drc` and `lvs`, the figure `area_mm2`, and markers for any violations."""
    devices: dict[str, ExtractedPart] = field(default_factory=dict)
    """The parts as they are drawn, by designator."""
    extracted: Circuit | None = None
    """With its wires as resistors. Absent unless LVS passed."""


def sign_off(folder: Path, circuit: Circuit, kit: Kit, coupons: Sequence[Coupon] = ()) -> Physical:
    if kit.geometry is None:
        return Physical(_both(Check("n/a", "the kit has no geometry")))
    try:
        artwork = read_artwork(folder / LAYOUT, rules_of(kit).geometry)
        if all(region.is_empty() for region in artwork.printed.values()):
            raise UnreadableError("holds nothing to print")
    except UnreadableError as error:
        return Physical(_both(judged("no layout to check", [f"{LAYOUT}: {error}"])))

    broken = violations(artwork)
    devices = extract_parts(artwork, kit)
    match = compare(artwork, devices, circuit)
    unlike = [*match.findings, *coupon_faults(coupons, artwork, devices, match.traced)]
    places = [f"{LAYOUT}: {place(v.marker.bbox().center())}: {v.rule}" for v in broken]
    size = f"{len(circuit.parts)} parts and {len(circuit.nets)} nets"
    checks = {
        "drc": judged(
            f"{len(broken)} violations; see {MARKERS}" if broken else "no violations", places
        ),
        "lvs": judged(f"{size} compared", (f"{LAYOUT}: {finding}" for finding in unlike)),
    }
    files = {MARKERS: marker_file(artwork.cell, broken)} if broken else {}
    extracted = None if match.findings else extracted_circuit(artwork, match, circuit)
    verdict = Verdict(checks, Figures(area_mm2=_area(artwork)), files)
    return Physical(verdict, match.devices, extracted)


def _both(check: Check) -> Verdict:
    return Verdict({"drc": check, "lvs": check})


def _area(artwork: Artwork) -> float:
    """In mm², around every shape that touches the outline, so a small outline hides nothing."""
    box = kdb.Box()
    for inside, _ in artwork.by_outline.values():
        box += inside.bbox()
    return box.area() / 1e12
