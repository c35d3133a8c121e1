"""The lab sheet: all that it takes to print the design, connect it and test it."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Any

from circuitc.backends.polygons import covered_area
from circuitc.backends.printers import FORMATS
from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.layout import Layout
from circuitc.process.geometry import NOTES, Layer
from circuitc.publish.lab.bench import bench_test
from circuitc.publish.lab.phases import phase_test
from circuitc.rendering import render


@dataclass(frozen=True)
class Step:
    name: str
    layer: Layer
    file: str
    area: float
    """Over all copies, in m²."""


def print_steps(layout: Layout) -> list[Step]:
    """The layers that have something to print, in order."""
    layers = layout.rules.geometry.layers
    used = [name for name in layers if len(layout.drawing.on(name))]
    return [
        Step(
            name,
            layers[name],
            f"print/{number:02}_{name}.{FORMATS[layers[name].tool][0]}",
            covered_area(layout, name) * len(layout.copies),
        )
        for number, name in enumerate(used, 1)
    ]


def lab_sheet(
    design: Design, layout: Layout, steps: list[Step], vectors: Vectors, report: dict[str, Any]
) -> str:
    metres, die = layout.rules.metres, layout.drawing.bounds
    last_x, last_y = (max(corners) for corners in zip(*layout.copies, strict=True))
    return render(
        "lab/sheet.md.j2",
        design=design,
        layout=layout,
        steps=steps,
        vectors=vectors,
        report=report,
        geometry=layout.rules.geometry,
        notes=NOTES,
        counts=Counter(part.kind for part in design.circuit.parts),
        die=(metres(die.right), metres(die.top)),
        sheet=(metres(last_x + die.right), metres(last_y + die.top)),
        positions=layout.positions,
        pins=_pins(design, layout),
        bench=(phase_test if design.oscillation else bench_test)(design, vectors),
        text=_as_text,
        mm=lambda metres: f"{round(metres * 1e3, 2):g}",
    )


def _as_text(words: str) -> str:
    """On one line, and with nothing that Markdown would take for a table, link, tag or style."""
    return re.sub(r"[][\\`*_<>|&~#$]", r"\\\g<0>", " ".join(words.split()))


def _pins(design: Design, layout: Layout) -> list[dict[str, Any]]:
    uses = {name: f"{volts:g} V" for name, volts in design.circuit.supplies.items()}
    for given in design.inputs:
        category = "" if given.category is None else f" is {given.category}"
        uses[given.port] = f"signal for {given.feature}{category}"
    for output in design.outputs:
        uses[output.port] = "meter" if output.class_ is None else f"meter for {output.class_}"
    if oscillation := design.oscillation:
        uses |= {clock.port: "sine of fixed phase" for clock in oscillation.clocks}
        uses[oscillation.reference] = "meter for the reference phase"
    kinds = {port.name: port.kind for port in design.circuit.ports}
    return [
        {"name": name, "x": x, "kind": kinds[name], "use": uses[name]}
        for name, (x, _) in layout.pads.items()
        if name in kinds
    ]
