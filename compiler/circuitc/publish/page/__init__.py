"""report.html: the datasheet of a build, in one file that loads nothing and runs no script."""

import base64
from collections import defaultdict
from collections.abc import Mapping
from typing import Any

from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.kit import Kit, Mark
from circuitc.publish.page.charts import cell_families, yield_histogram
from circuitc.publish.page.network import draw_network
from circuitc.publish.page.oscillators import examples, waveforms_and_locking
from circuitc.publish.summary import stages
from circuitc.rendering import render


def page(
    design: Design, vectors: Vectors, report: Mapping[str, Any], files: Mapping[str, bytes]
) -> str:
    """A build that failed early has few figures, and its page shows those that it has."""
    accuracy, copies = report.get("accuracy", {}), report.get("instance_accuracy", ())
    made = report.get("yield")
    own: dict[str, Any]
    if design.network == "pnn":
        own = {
            "network": draw_network(design),
            "cells": cell_families(report["cells"]),
            "power_by_job": _power_by_job(report.get("power_by_part", [])),
        }
    else:
        waveforms, locking = waveforms_and_locking(design, vectors)
        own = {"waveforms": waveforms, "locking": locking, "examples": examples(design, vectors)}
    return render(
        "report/page.html.j2",
        design=design,
        report=report,
        accuracy=accuracy if accuracy.get("mean") is not None else None,
        stages=stages(report) if accuracy else {},
        has_copies=len(copies) > 1,
        histogram=yield_histogram(copies, made["accuracy"]) if made and len(copies) > 1 else None,
        layout=base64.b64encode(files.get("layout.png", b"")).decode(),
        marks_by_basis=_marks_by_basis(design.kit),
        **own,
    )


def _power_by_job(parts: list[dict[str, Any]]) -> list[tuple[str, float]]:
    watts: dict[str, float] = defaultdict(float)
    for part in parts:
        watts[part["role"]] += part["watts"]
    return sorted(watts.items(), key=lambda entry: -entry[1])


def _marks_by_basis(kit: Kit) -> dict[str, list[tuple[str, Mark]]]:
    groups = defaultdict(list)
    for key, mark in kit.marks.items():
        groups[mark.basis].append((key, mark))
    return dict(sorted(groups.items()))
