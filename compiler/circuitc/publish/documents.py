"""The files that need the verdict: the datasheet and, for a design that passed, the lab package."""

from importlib import import_module
from importlib.util import find_spec
from typing import Any

from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.layout import Layout


def documents(
    design: Design,
    layout: Layout | None,
    vectors: Vectors,
    report: dict[str, Any],
    files: dict[str, bytes],
) -> dict[str, bytes]:
    made = {}
    if design.oscillation:
        made |= import_module("circuitc.publish.onn").extra_files(design)
    if find_spec("circuitc.publish.page"):
        from circuitc.publish.page import page

        made["report.html"] = page(design, vectors, report, files).encode()
    if layout and report["passed"] and find_spec("circuitc.publish.lab"):
        from circuitc.publish.lab import lab_package

        made["lab.zip"] = lab_package(design, layout, vectors, report, files)
    return made
