"""The lab package's texts: the lab sheet, the layer map and the coupon forms.

A compile writes them from the layout. Sign-off writes them again from what it measures in the
GDS, and compares, so the wording that a released format was written with must stay available.
"""

import re
from collections import Counter
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from circuitc.backends.picture import colours
from circuitc.backends.printers import FORMATS
from circuitc.backends.tables import table
from circuitc.circuit.design import Design
from circuitc.layout import Point
from circuitc.layout.coupons import Coupon
from circuitc.process.geometry import NOTES, Geometry, PrintLayer
from circuitc.protocols import protocol_of
from circuitc.protocols.base import BenchTest
from circuitc.rendering import render

LAB, SHEET, SHEET_GDS, SUMS = "lab.zip", "lab-sheet.md", "sheet.gds", "SHA256SUMS"
_SWEEP_STEPS = 20


@dataclass(frozen=True)
class Step:
    name: str
    layer: PrintLayer
    file: str
    area: float
    """Over all copies, in m²."""


@dataclass(frozen=True)
class PrintJob:
    """What the texts say of the layout. Sizes and places are in metres."""

    geometry: Geometry
    areas: Mapping[str, float]
    """What each layer covers of one die."""
    die: Point
    sheet: Point
    copies: int
    pads: Mapping[str, Point]
    positions: Mapping[str, Point]
    coupons: tuple[Coupon, ...]

    @property
    def steps(self) -> list[Step]:
        """The layers that have something to print, in order."""
        used = [(name, layer) for name, layer in self.geometry.layers.items() if self.areas[name]]
        return [
            Step(
                name,
                layer,
                f"print/{number:02}_{name}.{FORMATS[layer.tool][0]}",
                self.areas[name] * self.copies,
            )
            for number, (name, layer) in enumerate(used, 1)
        ]


def passed_on(design: Design) -> list[str]:
    """The build's own files that the lab gets too."""
    usual = ["layout.gds", "layout.png", "bom.csv", "netlist.sp", "vectors.csv"]
    return [*usual, *protocol_of(design).files()]


def lab_sheet(design: Design, job: PrintJob, bench: BenchTest, power: str) -> str:
    """All that it takes to print the design, connect it and test it."""
    return render(
        "lab/sheet.md.j2",
        design=design,
        protocol=protocol_of(design),
        job=job,
        geometry=job.geometry,
        power=power,
        notes=NOTES,
        counts=Counter(part.kind for part in design.circuit.parts),
        pins=_pins(design, job),
        bench=bench,
        text=_as_text,
        mm=lambda metres: f"{round(metres * 1e3, 2):g}",
    )


def forms(design: Design, job: PrintJob) -> dict[str, str]:
    """The layer map, its colours, and tables in SI units whose last column the lab fills."""
    geometry = job.geometry
    palette = {"numbers": geometry.gds_numbers, "colours": colours(geometry)}
    texts = {
        "layers.csv": _layer_map(job.steps),
        "layers.lyp": render("lab/layers.lyp.j2", printed=geometry.layers, **palette),
    }
    return texts | (_coupon_forms(job.coupons, design) if job.coupons else {})


def _layer_map(steps: list[Step]) -> str:
    rows: list[tuple] = [
        (name, layer.gds, 0, "yes", layer.tool, layer.cure, f"{area * 1e6:.4f}", file)
        for name, layer, file, area in ((s.name, s.layer, s.file, s.area) for s in steps)
    ]
    rows += [(name, number, 0, "no", "", "", "", "") for name, number in NOTES.items()]
    return table(
        ["layer", "gds", "datatype", "printed", "tool", "cure_c", "area_mm2", "file"], rows
    )


def _coupon_forms(coupons: tuple[Coupon, ...], design: Design) -> dict[str, str]:
    bars = [(c.name, c.ink, c.width, c.length, "") for c in coupons if c.kind == "resistor"]
    supply = max(design.kit.rails.values())
    sweeps = [
        (coupon.name, coupon.width, coupon.length, f"{gate:.4g}", f"{drain:.4g}", "")
        for coupon in coupons
        if coupon.kind == "transistor"
        for drain in supply * np.array([0.1, 0.4, 1])
        for gate in np.linspace(0, supply, _SWEEP_STEPS + 1)
    ]
    return {
        "coupons/resistors.csv": table(["coupon", "ink", "width", "length", "resistance"], bars),
        "coupons/transistors.csv": table(["coupon", "width", "length", "vgs", "vds", "id"], sweeps),
    }


def _as_text(words: str) -> str:
    """On one line, and with nothing that Markdown would take for a table, link, tag or style."""
    return re.sub(r"[][\\`*_<>|&~#$]", r"\\\g<0>", " ".join(words.split()))


def _pins(design: Design, job: PrintJob) -> list[dict[str, Any]]:
    uses = {name: f"{volts:g} V" for name, volts in design.circuit.supplies.items()}
    for given in design.inputs:
        category = "" if given.category is None else f" is {given.category}"
        uses[given.port] = f"signal for {given.feature}{category}"
    for output in design.outputs:
        uses[output.port] = "meter" if output.class_ is None else f"meter for {output.class_}"
    uses |= protocol_of(design).other_pads()
    pins = [
        {"name": port.name, "x": job.pads[port.name][0], "kind": port.kind, "use": uses[port.name]}
        for port in design.circuit.ports
    ]
    return sorted(pins, key=lambda pin: pin["x"])
