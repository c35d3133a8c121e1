"""report.json: the design's interface, with the figures that sign-off measured on its files."""

from collections.abc import Sequence
from typing import Any

from circuitc.circuit.design import Design
from circuitc.data.messages import abridged
from circuitc.signoff.report import described, figures_of
from circuitc.signoff.verdict import Verdict
from circuitc.sim.pnn.probes import cell_curves
from circuitc.version import __version__


def report(design: Design, verdict: Verdict, notes: Sequence[str]) -> dict[str, Any]:
    used = {pad.feature for pad in design.inputs}
    if unused := [feature for feature in design.features if feature not in used]:
        notes = [*notes, f"not needed, so without a pad: {abridged(unused)}"]
    content = described(design) | {"generator": f"circuitc {__version__}", "notes": list(notes)}
    cells = {"cells": cell_curves(design)} if design.network == "pnn" else {}
    return content | figures_of(design, verdict) | cells
