"""Writes one printed instance as a netlist, for ngspice to confirm the Monte Carlo."""

from circuitc.backends.spice import netlist
from circuitc.circuit.parts import Resistor, Transistor


def perturbed_netlist(circuit, kit, prints, index):
    lines = [netlist(circuit.model_copy(update={"parts": ()}), kit).rpartition(".ends")[0]]
    for part, factor in zip(circuit.all(Resistor), prints.conductance[index], strict=True):
        lines.append(f"{part.name} {' '.join(part.nets)} {part.ohms / factor:e}")
    for i, part in enumerate(circuit.all(Transistor)):
        width = part.width * prints.width[index, i] * prints.current[index, i]
        sizes = f"w={width:e} l={part.length * prints.length[index, i]:e}"
        device = f"vth={prints.threshold[index, i]:e} soft={prints.softness[index, i]:e}"
        lines.append(f"{part.name} {' '.join(part.nets)} egt {sizes} {device}")
        lines.append(f"I{part.name} {' '.join(part.nets[1:])} {prints.leak[index, i]:e}")
    return "\n".join([*lines, ".ends\n"])
