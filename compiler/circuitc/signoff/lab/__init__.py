"""Sign-off of lab.zip: what the lab prints and reads must be the build that was signed off."""

import zipfile
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from pathlib import Path

import klayout.db as kdb

from circuitc.backends.paperwork import LAB, SHEET, SHEET_GDS, SUMS, PrintJob, forms, passed_on
from circuitc.checks import Check, judged
from circuitc.circuit.design import MAX_BYTES, Design
from circuitc.circuit.vectors import Vectors
from circuitc.layout import Point, copies_on_sheet
from circuitc.layout.coupons import coupons_for
from circuitc.process.geometry import OUTLINE
from circuitc.process.rules import rules_of
from circuitc.signoff.lab.archive import DAMAGED, MAX_TEXT, Archive, lines_of
from circuitc.signoff.lab.prints import READERS, Pattern, shape_faults
from circuitc.signoff.lab.sheet import differences, sheet_faults
from circuitc.signoff.physical import LAYOUT
from circuitc.signoff.physical.artwork import (
    Artwork,
    UnreadableError,
    nanometres,
    parse_artwork,
    read_artwork,
)


def check_lab(folder: Path, design: Design, vectors: Vectors, watts: float | None) -> Check:
    """`vectors` are those of the folder, and `watts` is the power that sign-off measured."""
    if not (folder / LAB).exists():
        return Check("n/a", f"the build has no {LAB}")
    if design.kit.geometry is None:
        return judged("nothing to print", [f"{LAB}: the kit has no geometry"])
    try:
        die = read_artwork(folder / LAYOUT, design.kit.geometry)
        copies = _copies(design, die)
        job = _job(design, die, copies)
    except UnreadableError as error:
        return judged("not compared", [f"{LAB}: cannot be held against {LAYOUT}, which {error}"])
    try:
        if not (folder / LAB).is_file() or (folder / LAB).stat().st_size > MAX_BYTES:
            raise zipfile.BadZipFile
        file = zipfile.ZipFile(folder / LAB)
        archive = Archive(file)
    except DAMAGED:
        return judged("not read", [f"{LAB}: is no zip archive of at most {MAX_BYTES:,} bytes"])

    def pattern(layer: str) -> Pattern:
        size = kdb.Vector(*map(nanometres, job.sheet))
        return Pattern(die.regions[layer], copies, size, nanometres(job.geometry.drop_spacing))

    def printed(name: str, layer: str) -> Iterable[str]:
        return READERS[Path(name).suffix](archive.read(name, MAX_BYTES), pattern(layer))

    def form(name: str, text: str) -> Iterable[str]:
        return differences(lines_of(archive.read(name)), text.splitlines())

    members: dict[str, Callable[[], Iterable[str]]] = {
        SHEET: lambda: sheet_faults(archive.read(SHEET), design, job, vectors, watts),
        **{step.file: partial(printed, step.file, step.name) for step in job.steps},
        **{name: partial(form, name, text) for name, text in forms(design, job).items()},
        **{name: partial(_passed_on, archive, folder / name, die) for name in passed_on(design)},
    }
    if len(copies) > 1:
        members[SHEET_GDS] = lambda: _repeats(archive.read(SHEET_GDS, MAX_BYTES), die, copies)
    members[SUMS] = archive.checksum_faults
    with file:
        findings = [*archive.strays(members), *_faults(members)]
    summary = f"{len(job.steps)} print files read back, and {len(members)} files compared in all"
    return judged(summary, (f"{LAB}: {finding}" for finding in findings))


def _faults(members: dict[str, Callable[[], Iterable[str]]]) -> Iterator[str]:
    for name, faults in members.items():
        try:
            yield from (f"{name}: {fault}" for fault in faults())
        except UnreadableError as error:
            yield f"{name}: {error}"


def _copies(design: Design, die: Artwork) -> list[kdb.Vector]:
    """Where the task's copies of the die lie."""
    rules = rules_of(design.kit)
    grid, corner = nanometres(rules.geometry.grid), die.bounds.p2
    if die.regions[OUTLINE].is_empty() or min(corner.x, corner.y) < grid:
        raise UnreadableError("has no circuit on the substrate")
    room = copies_on_sheet(rules, corner.x // grid, corner.y // grid)
    wanted = max(len(room), 1) if design.layout.copies == "fill" else design.layout.copies
    if wanted > len(room):
        raise UnreadableError(f"fits the substrate {len(room)} times, and not {wanted}")
    return [kdb.Vector(x * grid, y * grid) for x, y in room[:wanted]]


def _job(design: Design, die: Artwork, copies: list[kdb.Vector]) -> PrintJob:
    """As measured in the GDS."""
    rules, geometry = rules_of(design.kit), die.geometry
    grid, corner = nanometres(geometry.grid), die.bounds.p2

    def metres(point: kdb.Point) -> Point:
        return rules.metres(point.x / grid), rules.metres(point.y / grid)

    outline = die.regions[OUTLINE].bbox()
    pads = {p.string: metres(p.position()) for p in die.pads if outline.contains(p.position())}
    positions = {label.string: metres(label.position()) for label in die.designators}
    coupons = coupons_for(design, design.layout)
    lacking = [port.name for port in design.circuit.ports if port.name not in pads]
    if lacking := lacking + [coupon.name for coupon in coupons if coupon.name not in positions]:
        raise UnreadableError(f"lacks {lacking[0]}")
    last = kdb.Vector(max(copy.x for copy in copies), max(copy.y for copy in copies))
    areas = {name: on.area() / grid**2 * geometry.grid**2 for name, on in die.printed.items()}
    sizes = metres(corner), metres(corner + last)
    return PrintJob(geometry, areas, *sizes, len(copies), pads, positions, tuple(coupons))


def _passed_on(archive: Archive, path: Path, die: Artwork) -> Iterator[str]:
    if not path.is_file() or path.stat().st_size > MAX_BYTES:
        raise UnreadableError("is not in the build folder, or is too large there")
    ours = path.read_bytes()
    theirs = archive.read(path.name, MAX_BYTES if path.name == LAYOUT else 2 * len(ours) + MAX_TEXT)
    if theirs == ours:
        return
    if path.name == LAYOUT:
        yield from _repeats(theirs, die, [kdb.Vector()])
    elif path.suffix == ".png" or lines_of(theirs) != lines_of(ours):
        yield "differs from the one in the build folder"


def _repeats(content: bytes, die: Artwork, copies: list[kdb.Vector]) -> Iterator[str]:
    """Faults of a GDS file that should hold the die at these places, and nothing else."""
    sheet = parse_artwork(content, die.geometry)
    for layer in dict.fromkeys([*die.regions, *sheet.regions]):
        found, drawn = (artwork.regions.get(layer, kdb.Region()) for artwork in (sheet, die))
        yield from (f"{layer} {fault}" for fault in shape_faults(found, drawn, copies))
    if sheet.labels() != die.labels(copies):
        yield f"its labels differ from those of {LAYOUT}"
