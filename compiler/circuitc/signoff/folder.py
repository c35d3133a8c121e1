"""Signs off a build folder as it is on disk."""

import json
from dataclasses import dataclass, replace
from importlib import import_module
from pathlib import Path

from circuitc.backends.files import TESTBENCH
from circuitc.backends.head import HEAD, head_json
from circuitc.backends.paperwork import LAB
from circuitc.backends.tables import BOM, TEST_ROWS, VECTORS
from circuitc.circuit.design import MAX_BYTES, Design, load_design
from circuitc.circuit.graph import Circuit
from circuitc.circuit.vectors import Vectors
from circuitc.circuit.verify import connection_faults, range_faults
from circuitc.errors import InputError
from circuitc.layout.coupons import coupons_for
from circuitc.signoff import physical
from circuitc.signoff.baseline import looser_rules, other_task
from circuitc.signoff.interface import check_inputs, check_outputs, clipped_shares, off_foil
from circuitc.signoff.lab import check_lab
from circuitc.signoff.limits import check_requirements, regressions, yield_warning
from circuitc.signoff.netlist import NETLIST, read_netlist
from circuitc.signoff.report import PAGE, REPORT, check_report
from circuitc.signoff.scores import rivals
from circuitc.signoff.tables import check_bom, read_vectors
from circuitc.signoff.testbench import check_testbench
from circuitc.signoff.verdict import Check, Verdict, judged


@dataclass(frozen=True)
class Measured:
    design: Design
    verdict: Verdict
    vectors: Vectors | None = None
    """Absent if they could not be read."""


def check(folder: Path, baseline: Path | None = None) -> Verdict:
    """Measure the files and judge them. A baseline is measured from its own files in turn."""
    build = measure(folder)
    verdict = build.verdict | check_package(folder, build)
    verdict |= check_documents(folder, build.design, verdict)
    if baseline:
        verdict |= Verdict({"baseline": _check_baseline(measure(baseline), build)})
    return verdict


def measure(folder: Path) -> Measured:
    """All of sign-off that needs no report, and so all that a report is written from."""
    build = _measure(folder, load_design(folder / "circuit.json"))
    require, verdict = build.design.require, build.verdict
    figures = verdict.figures | {"off_foil": off_foil(build.design)}
    if "yield" in figures and not require.accuracy and not _has_a_goal(verdict):
        del figures["yield"]
    checks = verdict.checks | {"require": check_requirements(require, figures)}
    verdict = replace(verdict, checks=checks, figures=figures | yield_warning(require, figures))
    return replace(build, verdict=verdict)


def check_package(folder: Path, build: Measured) -> Verdict:
    """lab.zip, against the layout and what was measured."""
    if build.vectors is None or "power_w" not in build.verdict.figures:
        return _skipped("lab", cause="failed checks") if (folder / LAB).exists() else Verdict({})
    watts = build.verdict.figures["power_w"]
    return Verdict({"lab": check_lab(folder, build.design, build.vectors, watts)})


def check_documents(folder: Path, design: Design, verdict: Verdict) -> Verdict:
    """report.json and the page, against what was measured."""
    files = {name: _bytes(folder / name) for name in (REPORT, PAGE, TESTBENCH, LAB, "layout.png")}
    if design.format == 1 and (folder / TEST_ROWS).exists():
        mixed = f"circuit.json: says format 1, which had no {TEST_ROWS}"
        return Verdict({"report": judged("not one build", [mixed])})
    return Verdict({"report": check_report(design, verdict, files)})


def _has_a_goal(verdict: Verdict) -> bool:
    """Prints that come close to a circuit that only guesses are not good ones."""
    return verdict.checks["chance"].status == "pass" and verdict.figures["yield"]["accuracy"] > 0


def _measure(folder: Path, design: Design) -> Measured:
    circuit, read = read_netlist(_text(folder / NETLIST), design)
    if circuit is None:
        skipped = _skipped("drc", "lvs", "bom", "ngspice", cause="netlist")
        return Measured(design, Verdict({"netlist": read}) | skipped)
    drawn = physical.sign_off(folder, circuit, design.kit, coupons_for(design, design.layout))
    checks = {
        "netlist": read,
        "connections": judged("every net has a DC path", connection_faults(circuit)),
        "ranges": judged("every value can be printed", range_faults(circuit, design.kit)),
        "bom": check_bom(_text(folder / BOM), circuit, drawn.devices),
        "outputs": check_outputs(design),
    }
    if design.oscillation and design.oscillation.head:
        checks["head"] = check_head(_text(folder / HEAD), design)
    verdict = Verdict(checks) | drawn.verdict
    if checks["connections"].findings or not _same_kinds(circuit, design.circuit):
        return Measured(design, verdict | _skipped("ngspice", cause="netlist"))
    try:
        vectors = read_vectors(_text(folder / VECTORS), _text(folder / TEST_ROWS), design)
    except ValueError as error:
        unread = Verdict({"vectors": judged("not read", [str(error)])})
        return Measured(design, verdict | unread | _skipped("ngspice", cause="vectors"))
    verdict |= Verdict({"inputs": check_inputs(design, vectors)}, clipped_shares(design, vectors))
    electrical = import_module(f"circuitc.signoff.{design.network}")
    as_written = design.model_copy(update={"circuit": circuit})
    verdict |= electrical.sign_off(as_written, vectors, drawn.extracted)
    if "accuracy" in verdict.figures:
        deck = check_testbench(_text(folder / TESTBENCH), as_written, vectors)
        verdict |= Verdict({"testbench": deck}, rivals(design, vectors))
    return Measured(design, verdict, vectors)


def _check_baseline(earlier: Measured, build: Measured) -> Check:
    if earlier.vectors is None or "accuracy" not in earlier.verdict.figures:
        return judged("not compared", ["the baseline's files could not be measured"])
    unlike = build.vectors and other_task(
        earlier.design, earlier.vectors, build.design, build.vectors
    )
    worse = [unlike] if unlike else regressions(earlier.verdict.figures, build.verdict.figures)
    findings = [*worse, *looser_rules(earlier.design, build.design)]
    return judged("task, test rows, rules, accuracy, power and area compared", findings)


def check_head(text: str, design: Design) -> Check:
    try:
        is_same = json.loads(text) == json.loads(head_json(design))
    except (ValueError, RecursionError):
        is_same = False
    findings = [] if is_same else [f"{HEAD}: is not the head that is scored, from circuit.json"]
    return judged("the digital weights that are scored", findings)


def _same_kinds(written: Circuit, stored: Circuit) -> bool:
    """The solver for a type of network knows only the kinds of part that such networks have."""
    return {part.kind for part in written.parts} <= {part.kind for part in stored.parts}


def _skipped(*names: str, cause: str) -> Verdict:
    return Verdict(dict.fromkeys(names, Check("skipped", f"mend the {cause} first")))


def _text(path: Path) -> str:
    """A missing file reads as an empty one, and so fails its check."""
    return (_bytes(path) or b"").decode("utf-8-sig", errors="replace")


def _bytes(path: Path) -> bytes | None:
    if not path.is_file():
        return None
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES:,} bytes")
    return path.read_bytes()
