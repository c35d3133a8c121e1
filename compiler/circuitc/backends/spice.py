"""netlist.sp: the device models, then the circuit as one flat subcircuit."""

from circuitc.circuit.graph import Circuit
from circuitc.circuit.parts import Block, Capacitor, Part, Resistor, Transistor
from circuitc.process.kit import Kit
from circuitc.rendering import exponent, render


def netlist(circuit: Circuit, kit: Kit) -> str:
    return render("netlist.sp.j2", circuit=circuit, kit=kit, value=_value)


def _value(part: Part) -> str:
    match part:
        case Resistor():
            return exponent(part.ohms)
        case Capacitor():
            return exponent(part.farads)
        case Transistor():
            return f"egt w={exponent(part.width)} l={exponent(part.length)}"
        case Block():
            return part.model
