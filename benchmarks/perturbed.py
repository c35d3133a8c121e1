"""Writes one printed instance as a netlist, for ngspice to confirm the Monte Carlo."""

from circuitc.backends.spice import netlist
from circuitc.devices import Resistor, Transistor


def perturbed_netlist(circuit, kit, prints, index):
    lines = [netlist(circuit.model_copy(update={"parts": ()}), kit).rpartition(".ends")[0]]
    for part, factor in zip(circuit.all(Resistor), prints["conductance"][index], strict=True):
        lines.append(f"{part.name} {' '.join(part.nets)} {part.ohms / factor:e}")
    for i, part in enumerate(circuit.all(Transistor)):
        own = {name: prints[name][index, i] for name in Transistor.coefficients}
        sizes = f"w={part.width * own['strength']:e} l={part.length:e}"
        device = f"vth={own['threshold']:e} soft={own['softness']:e}"
        lines.append(f"{part.name} {' '.join(part.nets)} egt {sizes} {device}")
        if own["gate_leak"]:
            lines.append(f"R{part.name} {part.gate} {part.source} {1 / own['gate_leak']:e}")
    return "\n".join([*lines, ".ends\n"])
