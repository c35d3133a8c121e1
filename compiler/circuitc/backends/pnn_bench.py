"""A pNN's test bench for ngspice, and what ngspice answers to it."""

import re

import numpy as np

from circuitc.backends.spice import netlist
from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.rendering import render
from circuitc.sim import ngspice

MAX_ROWS = 5000
"""Beyond this, ngspice and Monte Carlo take an even sample of the test rows."""


def testbench(design: Design, vectors: Vectors) -> str:
    return _deck(design, vectors.sample(MAX_ROWS).inputs)


def ngspice_outputs(
    design: Design, drive: np.ndarray, circuit_text: str | None = None
) -> np.ndarray:
    """Output volts by row; NaN for each row that ngspice did not solve."""
    files = {"netlist.sp": circuit_text or netlist(design.circuit, design.kit)}
    printed = ngspice.run(_deck(design, drive), files)["stdout"].decode(errors="replace")
    volts = np.full((len(drive), len(design.outputs)), np.nan)
    for row, cells in re.findall(r"^(\d+)\t(.*)$", printed, re.MULTILINE):
        if int(row) < len(volts) and len(found := cells.split()[1:]) == volts.shape[1]:
            volts[int(row)] = found
    return volts


def _deck(design: Design, drive: np.ndarray) -> str:
    return render(
        "testbench.sp.j2",
        circuit=design.circuit,
        conditions=design.conditions,
        inputs=[pad.port for pad in design.inputs],
        outputs=[pad.port for pad in design.outputs],
        rows=drive.tolist(),
    )
