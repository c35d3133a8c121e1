"""The files that need the verdict: the datasheet and, for a design that passed, the lab package."""

from typing import Any

from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.layout import Layout
from circuitc.publish.lab import lab_package
from circuitc.publish.page import page


def documents(
    design: Design,
    layout: Layout | None,
    vectors: Vectors,
    report: dict[str, Any],
    files: dict[str, bytes],
) -> dict[str, bytes]:
    made = {"report.html": page(design, vectors, report, files).encode()}
    if layout and report["passed"]:
        made["lab.zip"] = lab_package(design, layout, vectors, report, files)
    return made
