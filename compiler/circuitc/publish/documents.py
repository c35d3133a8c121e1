"""Writes a build's files, signs them off, and adds those that need the verdict."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from dataclasses import replace
from pathlib import Path

from circuitc.backends.files import build_files
from circuitc.backends.paperwork import LAB
from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.data.messages import abridged
from circuitc.layout import Layout
from circuitc.progress import Progress, step
from circuitc.publish.folder import digests
from circuitc.publish.lab import lab_package
from circuitc.publish.page import page
from circuitc.signoff.documents import AGREES
from circuitc.signoff.folder import check_documents, check_package, judge, measure
from circuitc.signoff.report import Report
from circuitc.stored import PAGE, REPORT


def signed_off(
    design: Design,
    layout: Layout | None,
    vectors: Vectors,
    notes: Sequence[str],
    progress: Progress,
) -> tuple[dict[str, bytes], Report]:
    """The whole build. Each document is read back too, and only a ready design has a lab.zip."""
    with step(progress, "Writing the files"):
        files = build_files(design, vectors, layout)
    package: dict[str, bytes] = {}

    def with_documents(report: Report) -> dict[str, bytes]:
        made = files | report.verdict.files | (package if report.verdict.ready else {})
        made[PAGE] = page(report, vectors, made).encode()
        return made | {REPORT: json.dumps(report.as_json() | {"files": digests(made)}).encode()}

    with tempfile.TemporaryDirectory(prefix="circuitc-") as name:
        folder = Path(name)
        _write(folder, files)
        build = measure(folder, progress)
        verdict = judge(build)
        if layout and build.vectors and build.measurement and verdict.ready:
            watts, avoid = build.measurement.figures.power_w, build.measurement.ambiguous
            with step(progress, "Writing the lab package"):
                package[LAB] = lab_package(design, layout, build.vectors, watts, files, avoid)
            _write(folder, package)
        # The report lists its own check, so it is written as passed, and again if that was wrong.
        verdict = verdict.with_checks(**check_package(folder, build, progress), report=AGREES)
        report = Report(design, verdict, [*notes, *_unused(design)])
        with step(progress, "Writing the report"):
            whole = with_documents(report)
            _write(folder, {name: whole[name] for name in (PAGE, REPORT)})
            read_back = check_documents(folder, report)
    if read_back != AGREES:
        report = replace(report, verdict=verdict.with_checks(report=read_back))
        whole = with_documents(report)
    return whole, report


def _unused(design: Design) -> list[str]:
    used = {pad.feature for pad in design.inputs}
    unused = [feature for feature in design.features if feature not in used]
    return [f"not needed, so without a pad: {abridged(unused)}"] if unused else []


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).write_bytes(content)
