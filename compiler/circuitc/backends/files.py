"""Every file that follows from a design alone."""

from circuitc.backends.gds import gds
from circuitc.backends.picture import picture
from circuitc.backends.spice import netlist
from circuitc.backends.tables import BOM, bom, raw_csv, vectors_csv
from circuitc.circuit.design import Design
from circuitc.circuit.vectors import TEST_ROWS, VECTORS, Vectors
from circuitc.layout import Layout
from circuitc.protocols import protocol_of
from circuitc.stored import DESIGN, NETLIST, TESTBENCH


def build_files(design: Design, vectors: Vectors, layout: Layout | None) -> dict[str, bytes]:
    protocol = protocol_of(design)
    texts = {
        NETLIST: netlist(design.circuit, design.kit),
        TESTBENCH: protocol.testbench(vectors),
        VECTORS: vectors_csv(design, vectors),
        BOM: bom(design.circuit, layout.positions if layout else {}),
        DESIGN: design.to_json(),
        **protocol.files(),
    }
    if design.holdout:
        texts[TEST_ROWS] = raw_csv(design, vectors)
    files = {name: text.encode() for name, text in texts.items()}
    return files | ({"layout.gds": gds(layout), "layout.png": picture(layout)} if layout else {})
