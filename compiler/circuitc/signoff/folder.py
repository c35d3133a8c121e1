"""Signs off a build folder as it is on disk."""

import json
from importlib import import_module
from pathlib import Path

from circuitc.backends.head import HEAD, head_json
from circuitc.circuit.design import MAX_BYTES, Design, load_design
from circuitc.circuit.graph import Circuit
from circuitc.circuit.verify import connection_faults, range_faults
from circuitc.errors import InputError
from circuitc.signoff import physical
from circuitc.signoff.limits import check_baseline, check_requirements
from circuitc.signoff.netlist import NETLIST, read_netlist
from circuitc.signoff.tables import BOM, VECTORS, check_bom, read_vectors
from circuitc.signoff.verdict import Check, Verdict, judged


def check(folder: Path, baseline: Path | None = None) -> Verdict:
    """Measure the files and judge them. A baseline is measured from its own files in turn."""
    design = load_design(folder / "circuit.json")
    earlier = baseline and check(baseline).figures
    verdict = _measure(folder, design)
    checks = {"require": check_requirements(design.require, verdict.figures)}
    if isinstance(earlier, dict):
        checks["baseline"] = check_baseline(earlier, verdict.figures)
    return verdict | Verdict(checks)


def _measure(folder: Path, design: Design) -> Verdict:
    circuit, read = read_netlist(_text(folder / NETLIST), design)
    if circuit is None:
        return Verdict({"netlist": read}) | _skipped(
            "drc", "lvs", "bom", "ngspice", cause="netlist"
        )
    drawn = physical.sign_off(folder, circuit, design.kit)
    checks = {
        "netlist": read,
        "connections": judged("every net has a DC path", connection_faults(circuit)),
        "ranges": judged("every value can be printed", range_faults(circuit, design.kit)),
        "bom": check_bom(_text(folder / BOM), circuit, drawn.devices),
    }
    if design.oscillation and design.oscillation.head:
        checks["head"] = _check_head(_text(folder / HEAD), design)
    verdict = Verdict(checks) | drawn.verdict
    if checks["connections"].findings or not _same_kinds(circuit, design.circuit):
        return verdict | _skipped("ngspice", cause="netlist")
    try:
        vectors = read_vectors(_text(folder / VECTORS), design)
    except ValueError as error:
        unread = Verdict({"vectors": judged("not read", [str(error)])})
        return verdict | unread | _skipped("ngspice", cause="vectors")
    electrical = import_module(f"circuitc.signoff.{design.network}")
    as_written = design.model_copy(update={"circuit": circuit})
    return verdict | electrical.sign_off(as_written, vectors, drawn.extracted)


def _check_head(text: str, design: Design) -> Check:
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
    if not path.is_file():
        return ""
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES:,} bytes")
    return path.read_bytes().decode("utf-8-sig", errors="replace")
