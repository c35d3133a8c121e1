"""lab.zip: what the print lab gets."""

import io
import zipfile
from collections.abc import Collection, Mapping
from hashlib import sha256

from circuitc.backends.gds import sheet_gds
from circuitc.backends.paperwork import (
    SHEET,
    SHEET_GDS,
    SUMS,
    PrintJob,
    forms,
    lab_sheet,
    passed_on,
)
from circuitc.backends.polygons import covered_area
from circuitc.backends.printers import FORMATS
from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.layout import Layout
from circuitc.protocols import protocol_of
from circuitc.spec.units import pretty


def lab_package(
    design: Design,
    layout: Layout,
    vectors: Vectors,
    watts: float | None,
    files: Mapping[str, bytes],
    avoid: Collection[int] = (),
) -> bytes:
    """`files` are the build's own, so that the lab gets the very bytes that were signed off.

    The bench test takes none of the rows to `avoid`.
    """
    job, bench = _job(layout), protocol_of(design).bench_test(vectors, avoid)
    sheet = lab_sheet(design, job, bench, pretty(watts, "W") if watts else "")
    members = {name: text.encode() for name, text in (forms(design, job) | {SHEET: sheet}).items()}
    members |= {name: files[name] for name in passed_on(design) if name in files}
    members |= {step.file: FORMATS[step.layer.tool][1](layout, step.name) for step in job.steps}
    if job.copies > 1:
        members[SHEET_GDS] = sheet_gds(layout)
    sums = (f"{sha256(members[name]).hexdigest()}  {name}\n" for name in sorted(members))
    return _zipped(members | {SUMS: "".join(sums).encode()})


def _job(layout: Layout) -> PrintJob:
    geometry, metres, die = layout.rules.geometry, layout.rules.metres, layout.drawing.bounds
    last_x, last_y = (max(corners) for corners in zip(*layout.copies, strict=True))
    return PrintJob(
        geometry,
        areas={name: covered_area(layout, name) for name in geometry.layers},
        die=(metres(die.right), metres(die.top)),
        sheet=(metres(last_x + die.right), metres(last_y + die.top)),
        copies=len(layout.copies),
        pads=layout.pads,
        positions=layout.positions,
        coupons=layout.coupons,
    )


def _zipped(members: dict[str, bytes]) -> bytes:
    """With no date, owner or order that could differ between two runs."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in sorted(members):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, members[name], zipfile.ZIP_DEFLATED)
    return file.getvalue()
