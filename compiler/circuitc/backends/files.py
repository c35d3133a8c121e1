"""Every file that follows from a design alone."""

from importlib import import_module

from circuitc.backends.gds import gds
from circuitc.backends.head import HEAD, head_json
from circuitc.backends.picture import picture
from circuitc.backends.spice import netlist
from circuitc.backends.tables import bom, vectors_csv
from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.layout import Layout


def build_files(design: Design, vectors: Vectors, layout: Layout | None) -> dict[str, bytes]:
    bench = import_module(f"circuitc.backends.{design.network}_bench")
    texts = {
        "netlist.sp": netlist(design.circuit, design.kit),
        "testbench.sp": bench.testbench(design, vectors),
        "vectors.csv": vectors_csv(design, vectors),
        "bom.csv": bom(design.circuit, layout.positions if layout else {}),
        "circuit.json": design.to_json(),
    }
    if design.oscillation and design.oscillation.head:
        texts[HEAD] = head_json(design)
    files = {name: text.encode() for name, text in texts.items()}
    return files | ({"layout.gds": gds(layout), "layout.png": picture(layout)} if layout else {})
