"""Every file that follows from a design alone."""

from importlib import import_module

from circuitc.backends.gds import gds
from circuitc.backends.head import HEAD, head_json
from circuitc.backends.picture import picture
from circuitc.backends.spice import netlist
from circuitc.backends.tables import BOM, TEST_ROWS, VECTORS, bom, raw_csv, vectors_csv
from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.layout import Layout

TESTBENCH = "testbench.sp"


def testbench(design: Design, vectors: Vectors) -> str:
    return import_module(f"circuitc.backends.{design.network}_bench").testbench(design, vectors)


def build_files(design: Design, vectors: Vectors, layout: Layout | None) -> dict[str, bytes]:
    texts = {
        "netlist.sp": netlist(design.circuit, design.kit),
        TESTBENCH: testbench(design, vectors),
        VECTORS: vectors_csv(design, vectors),
        BOM: bom(design.circuit, layout.positions if layout else {}),
        "circuit.json": design.to_json(),
    }
    if design.holdout:
        texts[TEST_ROWS] = raw_csv(design, vectors)
    if design.oscillation and design.oscillation.head:
        texts[HEAD] = head_json(design)
    files = {name: text.encode() for name, text in texts.items()}
    return files | ({"layout.gds": gds(layout), "layout.png": picture(layout)} if layout else {})
