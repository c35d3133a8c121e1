"""Looks inside a pNN: where its power goes, and the curve of each cell."""

from itertools import groupby
from typing import Any

import numpy as np

from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit
from circuitc.circuit.parts import Part, Port, Resistor, Transistor
from circuitc.circuit.vectors import Vectors
from circuitc.process.conditions import Conditions
from circuitc.process.transistor import characteristics
from circuitc.sim import pnn as sim
from circuitc.sim.bench import Bench


def named(part: Part) -> dict[str, Any]:
    return {"part": part.name, "role": part.role, "group": part.group}


def power_by_part(design: Design, vectors: Vectors) -> list[dict[str, Any]]:
    """Mean nominal dissipation, the largest first. The meters take the rest of the total."""
    nets, model = design.circuit.nets, design.kit.transistor
    solved = sim.bench(design).measure(vectors.inputs, nets=nets).volts[0]
    volts = dict(zip(nets, np.nan_to_num(solved).T, strict=True))

    def watts(part: Part) -> float:
        drop = volts[part.nets[0]] - volts[part.nets[-1]]
        if isinstance(part, Resistor):
            return float(np.mean(drop**2) / part.ohms)
        assert isinstance(part, Transistor) and model
        current = characteristics(model, volts[part.nets[1]] - volts[part.nets[2]], drop)[0]
        return float(np.mean(current * drop) * part.width / part.length)

    found = [named(part) | {"watts": watts(part)} for part in design.circuit.parts]
    return sorted(found, key=lambda entry: -entry["watts"])


def cell_curves(design: Design) -> list[dict[str, Any]]:
    """Each cell's unloaded output against its input. A cell's group is named for its output."""
    sweep = np.linspace(min(i.min for i in design.inputs), max(i.max for i in design.inputs), 64)
    supplies = [port for port in design.circuit.ports if port.kind == "supply"]
    in_cells = (p for p in design.circuit.parts if p.role.startswith(("activation", "negation")))
    curves = []
    for group, members in groupby(in_cells, key=lambda part: part.group):
        parts = tuple(members)
        first = next(part for part in parts if isinstance(part, Transistor))
        series = (
            p.nets[0]
            for p in parts
            if p.role.endswith("gate series") and p.nets[1] == first.nets[1]
        )
        ports = (
            Port(name=next(series, first.nets[1]), kind="input"),
            Port(name=group, kind="output"),
        )
        cell = Circuit(name="cell", ports=(*ports, *supplies), parts=parts)
        out = np.nan_to_num(
            Bench(cell, design.kit, Conditions()).measure(sweep[:, None]).volts.ravel()
        )
        vin, vout = sweep.round(4).tolist(), out.round(4).tolist()
        curves.append({"group": group, "role": first.role, "vin": vin, "vout": vout})
    return curves
