"""Signs off a build folder as it is on disk: it measures once, and then judges."""

from dataclasses import dataclass, field, replace
from pathlib import Path

from circuitc.backends.paperwork import LAB
from circuitc.backends.tables import BOM
from circuitc.checks import Check, judged
from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit
from circuitc.circuit.vectors import TEST_ROWS, VECTORS, Vectors
from circuitc.circuit.verify import connection_faults, range_faults
from circuitc.layout.coupons import coupons_for
from circuitc.progress import Progress, silent, step
from circuitc.protocols import protocol_of
from circuitc.protocols.base import Measurement, Protocol, UnsolvableError
from circuitc.signoff import format_1, physical
from circuitc.signoff.baseline import looser_rules, other_task
from circuitc.signoff.documents import Documents
from circuitc.signoff.interface import check_inputs, check_outputs, clipped_shares, off_foil
from circuitc.signoff.lab import check_lab
from circuitc.signoff.limits import check_requirements, low_yield, regressions
from circuitc.signoff.netlist import check_protocol_files, check_testbench, read_netlist
from circuitc.signoff.report import Report
from circuitc.signoff.tables import check_bom, read_vectors
from circuitc.signoff.verdict import Figures, Verdict
from circuitc.stored import DESIGN, NETLIST, TESTBENCH, load_design, read_text


@dataclass(frozen=True)
class Measured:
    """A build's files, read and simulated. A fault in one stops that, and leaves the rest None."""

    design: Design
    file_checks: dict[str, Check]
    """Whether the files can be read, and agree with one another."""
    figures: Figures
    aids: dict[str, bytes] = field(default_factory=dict)
    vectors: Vectors | None = None
    measurement: Measurement | None = None


def check(folder: Path, baseline: Path | None = None, progress: Progress = silent) -> Verdict:
    """A baseline is measured from its own files in turn."""
    build = measure(folder, progress)
    verdict = judge(build).with_checks(**check_package(folder, build, progress))
    verdict = verdict.with_checks(report=check_documents(folder, Report(build.design, verdict)))
    if baseline:
        with step(progress, "Measuring the baseline"):
            verdict = verdict.with_checks(baseline=_check_baseline(measure(baseline), build))
    return verdict


def measure(folder: Path, progress: Progress = silent) -> Measured:
    design = load_design(folder / DESIGN)
    stored = protocol_of(design)
    figures = Figures(off_foil(stored))
    circuit, read = read_netlist(read_text(folder / NETLIST), design)
    if circuit is None:
        skipped = _skipped("drc", "lvs", "bom", "ngspice", cause="netlist")
        return Measured(design, {"netlist": read} | skipped, figures)

    with step(progress, "Checking the layout"):
        drawn = physical.sign_off(folder, circuit, design.kit, coupons_for(design, design.layout))
    checks = {
        "netlist": read,
        "connections": judged("every net has a DC path", connection_faults(circuit)),
        "ranges": judged("every value can be printed", range_faults(circuit, design.kit)),
        "bom": check_bom(read_text(folder / BOM), circuit, drawn.devices),
        "outputs": check_outputs(stored),
        **check_protocol_files(folder, stored),
        **drawn.verdict.checks,
    }
    figures = replace(figures, area_mm2=drawn.verdict.measured.area_mm2)

    def stopped(cause: str, **failed: Check) -> Measured:
        skipped = _skipped("ngspice", cause=cause)
        return Measured(design, checks | failed | skipped, figures, drawn.verdict.files)

    if checks["connections"].findings or not _same_kinds(circuit, design.circuit):
        return stopped("netlist")
    try:
        vectors = read_vectors(read_text(folder / VECTORS), read_text(folder / TEST_ROWS), design)
    except ValueError as error:
        return stopped("vectors", vectors=judged("not read", [str(error)]))
    checks["inputs"] = check_inputs(design, vectors)
    figures = replace(figures, clipped=clipped_shares(design, vectors))

    protocol = protocol_of(design.model_copy(update={"circuit": circuit}))
    try:
        measurement = protocol.measure(vectors, drawn.extracted, progress)
    except UnsolvableError as error:
        return stopped("netlist", **{error.check: judged("not solved", [f"{NETLIST}: {error}"])})
    checks["testbench"] = check_testbench(read_text(folder / TESTBENCH), protocol, vectors)
    figures = _scored(figures, protocol, vectors, measurement)
    return Measured(design, checks, figures, drawn.verdict.files, vectors, measurement)


def judge(build: Measured) -> Verdict:
    """Every check but those of the lab package and the report, which are written from this."""
    checks, figures = dict(build.file_checks), build.figures
    if build.measurement and figures.scores:
        checks |= build.measurement.checks() | figures.scores.checks()
    checks["require"] = check_requirements(build.design.require, figures)
    return Verdict(checks, figures, build.aids)


def check_package(folder: Path, build: Measured, progress: Progress = silent) -> dict[str, Check]:
    """lab.zip, against the layout and what was measured."""
    if not (build.vectors and (electrical := build.figures.electrical)):
        return _skipped("lab", cause="failed checks") if (folder / LAB).exists() else {}
    with step(progress, "Checking the lab package"):
        return {"lab": check_lab(folder, build.design, build.vectors, electrical.power_w)}


def check_documents(folder: Path, report: Report) -> Check:
    """report.json and the page, against what was measured."""
    kind = format_1.Documents if report.design.format == 1 else Documents
    return kind(folder, report).check()


def _scored(
    figures: Figures, protocol: Protocol, vectors: Vectors, measurement: Measurement
) -> Figures:
    scores = protocol.goal.assess(vectors, measurement.trials, protocol.respond)
    rows = {"test": len(vectors.labels)} | measurement.rows | scores.rows
    if vectors.groups is not None:
        rows["groups"] = len(set(vectors.groups.tolist()))
    warning = low_yield(protocol.design.require, scores.yield_)
    electrical = measurement.figures
    return replace(figures, rows=rows, low_yield=warning, scores=scores, electrical=electrical)


def _check_baseline(earlier: Measured, build: Measured) -> Check:
    if earlier.vectors is None:
        return judged("not compared", ["the baseline's files could not be measured"])
    unlike = build.vectors and other_task(
        earlier.design, earlier.vectors, build.design, build.vectors
    )
    worse = [unlike] if unlike else regressions(earlier.figures, build.figures)
    findings = [*worse, *looser_rules(earlier.design, build.design)]
    return judged("task, test rows, rules, accuracy, power and area compared", findings)


def _same_kinds(written: Circuit, stored: Circuit) -> bool:
    """A protocol's solver may know only the kinds of part that its designs have."""
    return {part.kind for part in written.parts} <= {part.kind for part in stored.parts}


def _skipped(*names: str, cause: str) -> dict[str, Check]:
    return dict.fromkeys(names, Check("skipped", f"mend the {cause} first"))
