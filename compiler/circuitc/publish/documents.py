"""Signs off a build's files, and adds those that need the verdict: report, page and lab package."""

import json
import tempfile
from collections.abc import Mapping, Sequence
from pathlib import Path

from circuitc.backends.paperwork import LAB
from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.layout import Layout
from circuitc.publish.folder import digests
from circuitc.publish.lab import lab_package
from circuitc.publish.page import page
from circuitc.publish.report import report
from circuitc.signoff.folder import check_documents, check_package, measure
from circuitc.signoff.report import AGREES, PAGE, REPORT
from circuitc.signoff.verdict import Verdict


def with_documents(
    design: Design,
    layout: Layout | None,
    vectors: Vectors,
    files: dict[str, bytes],
    notes: Sequence[str],
) -> dict[str, bytes]:
    """The whole build. Each document is read back too, and only a ready design has a lab.zip."""

    def build(verdict: Verdict) -> dict[str, bytes]:
        figures = report(design, verdict, notes)
        made = files | verdict.files | (package if verdict.ready else {})
        made[PAGE] = page(design, vectors, figures, made).encode()
        return made | {REPORT: json.dumps(figures | {"files": digests(made)}, indent=1).encode()}

    with tempfile.TemporaryDirectory(prefix="circuitc-") as name:
        folder, package = Path(name), {}
        _write(folder, files)
        measured = measure(folder)
        verdict = measured.verdict
        if layout and measured.vectors and verdict.ready:
            package[LAB] = lab_package(design, layout, measured.vectors, verdict.figures, files)
            _write(folder, package)
        verdict |= check_package(folder, measured)
        # The report lists its own check, so it is written as passed, and again if that was wrong.
        whole = build(verdict | Verdict({"report": AGREES}))
        _write(folder, whole)
        read_back = check_documents(folder, design, verdict)
    return whole if read_back.passed else build(verdict | read_back)


def _write(folder: Path, files: Mapping[str, bytes]) -> None:
    for name, content in files.items():
        (folder / name).write_bytes(content)
