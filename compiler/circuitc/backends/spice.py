"""netlist.sp: the device models, then the circuit as one flat subcircuit."""

from circuitc.circuit.graph import Circuit
from circuitc.kit import Kit
from circuitc.rendering import render


def netlist(circuit: Circuit, kit: Kit) -> str:
    return render("netlist.sp.j2", circuit=circuit, kit=kit)
