"""Looks inside a pNN: where its power goes, and the curve of each cell."""

from typing import Any

import numpy as np

from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit, Port
from circuitc.circuit.vectors import Vectors
from circuitc.devices import Device
from circuitc.process.conditions import Conditions
from circuitc.sim import pnn as sim
from circuitc.sim.bench import Bench
from circuitc.sim.elements import dissipation

_SWEPT = "swept_input_of_every_cell"


def named(part: Device) -> dict[str, Any]:
    return {"part": part.name, "role": part.role, "group": part.group}


def power_by_part(design: Design, vectors: Vectors) -> list[dict[str, Any]]:
    """Mean nominal dissipation, the largest first. The meters take the rest of the total."""
    circuit, nets = design.circuit, design.circuit.nets
    volts = np.nan_to_num(sim.bench(design).measure(vectors.inputs, nets).volts)
    watts = dissipation(circuit.parts, design.kit, {net: i for i, net in enumerate(nets)}, volts)
    found = [named(part) | {"watts": watts[part.name]} for part in circuit.parts]
    return sorted(found, key=lambda entry: -entry["watts"])


def cell_curves(design: Design) -> list[dict[str, Any]]:
    """Each cell's unloaded output against its input."""
    circuit, members = design.circuit, design.circuit.members()
    cells = [instance for instance in circuit.instances if instance.input]
    if not cells:
        return []
    # Every cell is cut loose from its input, and all are driven from one net.
    parts = [
        part.model_copy(update={"nets": tuple(_SWEPT if n == cell.input else n for n in part.nets)})
        for cell in cells
        for part in members[cell.name]
    ]
    ports = [Port(name=_SWEPT, kind="input"), *(p for p in circuit.ports if p.kind == "supply")]
    alone = Circuit(name="cells", ports=tuple(ports), parts=tuple(parts))
    sweep = np.linspace(min(i.min for i in design.inputs), max(i.max for i in design.inputs), 64)
    outputs = [cell.outputs[0] for cell in cells]
    curves = Bench(alone, design.kit, Conditions()).measure(sweep[:, None], outputs).volts.T
    return [
        {"group": cell.name, "role": cell.role, "vin": sweep.round(4).tolist(), "vout": curve}
        for cell, curve in zip(cells, np.nan_to_num(curves).round(4).tolist(), strict=True)
    ]
