"""lab.zip: what the print lab gets."""

import csv
import io
import zipfile
from collections.abc import Iterable, Mapping
from hashlib import sha256
from typing import Any

import numpy as np

from circuitc.backends.gds import sheet_gds
from circuitc.backends.head import HEAD
from circuitc.backends.picture import colours
from circuitc.backends.printers import FORMATS
from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.layout import Layout
from circuitc.process.geometry import NOTES
from circuitc.process.kit import Kit
from circuitc.publish.lab.sheet import Step, lab_sheet, print_steps
from circuitc.rendering import render

_PASSED_ON = ("layout.gds", "layout.png", "bom.csv", "netlist.sp", "vectors.csv", HEAD)
_SWEEP_STEPS = 20


def lab_package(
    design: Design,
    layout: Layout,
    vectors: Vectors,
    report: dict[str, Any],
    files: Mapping[str, bytes],
) -> bytes:
    """`files` are the build's own, so that the lab gets the very bytes that were signed off."""
    steps, geometry = print_steps(layout), layout.rules.geometry
    palette = {"numbers": geometry.gds_numbers, "colours": colours(geometry)}
    members = {name: files[name] for name in _PASSED_ON if name in files}
    members["lab-sheet.md"] = lab_sheet(design, layout, steps, vectors, report).encode()
    members["layers.csv"] = _layer_map(steps)
    members["layers.lyp"] = render("lab/layers.lyp.j2", printed=geometry.layers, **palette).encode()
    members |= {step.file: FORMATS[step.layer.tool][1](layout, step.name) for step in steps}
    if len(layout.copies) > 1:
        members["sheet.gds"] = sheet_gds(layout)
    if layout.coupons:
        members |= _coupon_forms(layout, design.kit)
    sums = (f"{sha256(members[name]).hexdigest()}  {name}\n" for name in sorted(members))
    return _zipped(members | {"SHA256SUMS": "".join(sums).encode()})


def _layer_map(steps: list[Step]) -> bytes:
    rows: list[tuple] = [
        (name, layer.gds, 0, "yes", layer.tool, layer.cure, f"{area * 1e6:.4f}", file)
        for name, layer, file, area in ((s.name, s.layer, s.file, s.area) for s in steps)
    ]
    rows += [(name, number, 0, "no", "", "", "", "") for name, number in NOTES.items()]
    return _table("layer gds datatype printed tool cure_c area_mm2 file", rows)


def _coupon_forms(layout: Layout, kit: Kit) -> dict[str, bytes]:
    """Tables in SI units, whose last column is for the lab to fill."""
    bars = [(c.name, c.ink, c.width, c.length, "") for c in layout.coupons if c.kind == "resistor"]
    supply = max(kit.rails.values())
    sweeps = [
        (coupon.name, coupon.width, coupon.length, f"{gate:.4g}", f"{drain:.4g}", "")
        for coupon in layout.coupons
        if coupon.kind == "transistor"
        for drain in supply * np.array([0.1, 0.4, 1])
        for gate in np.linspace(0, supply, _SWEEP_STEPS + 1)
    ]
    return {
        "coupons/resistors.csv": _table("coupon ink width length resistance", bars),
        "coupons/transistors.csv": _table("coupon width length vgs vds id", sweeps),
    }


def _table(header: str, rows: Iterable[tuple]) -> bytes:
    file = io.StringIO()
    csv.writer(file, lineterminator="\n").writerows([header.split(), *rows])
    return file.getvalue().encode()


def _zipped(members: dict[str, bytes]) -> bytes:
    """With no date, owner or order that could differ between two runs."""
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w") as archive:
        for name in sorted(members):
            entry = zipfile.ZipInfo(name)
            entry.create_system, entry.external_attr = 3, 0o100644 << 16
            archive.writestr(entry, members[name], zipfile.ZIP_DEFLATED)
    return file.getvalue()
