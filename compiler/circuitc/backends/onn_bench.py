"""An ONN's test bench for ngspice, and what ngspice answers to it."""

import re

import numpy as np

from circuitc.backends.spice import netlist
from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit
from circuitc.circuit.oscillation import WINDOW
from circuitc.circuit.parts import Block, Transistor
from circuitc.circuit.vectors import Vectors, evenly
from circuitc.rendering import render
from circuitc.sim import ngspice
from circuitc.sim.onn import Bench
from circuitc.sim.onn.lanes import LANES, on_all_cores

_STEPS_PER_PERIOD = 128
_SECONDS = 3600


def sampled_rows(design: Design, vectors: Vectors) -> np.ndarray:
    """The few test rows that ngspice runs."""
    assert design.oscillation
    return evenly(len(vectors.labels), design.oscillation.ngspice_images)


def testbench(design: Design, vectors: Vectors) -> str:
    return _deck(Bench(design), design.circuit, vectors.inputs, sampled_rows(design, vectors))


def ngspice_phases(
    bench: Bench, circuit: Circuit, drive: np.ndarray, rows: np.ndarray, finer: int = 1
) -> np.ndarray:
    """Output phases of some rows of `drive`; NaN where ngspice did not reach the end.

    The circuit is the bench's own, or the same with its wires. `finer` divides the time step.
    """
    files = {"netlist.sp": netlist(circuit, bench.design.kit)}

    def run(row: int) -> list[float]:
        deck = _deck(bench, circuit, drive, np.array([row]), finer)
        printed = ngspice.run(deck, files, _SECONDS)["stdout"].decode(errors="replace")
        found = dict(re.findall(r"^(\w+) = (-?\d\.\d+e[-+]\d+)$", printed, re.MULTILINE))
        if float(found.get("periods", 0)) < bench.oscillation.periods - 0.01:
            found = {}
        return [float(found.get(f"phase_{port}_row{row}", "nan")) for port in bench.meters[1:]]

    return np.array(on_all_cores(run, rows))


def _deck(
    bench: Bench, circuit: Circuit, drive: np.ndarray, rows: np.ndarray, finer: int = 1
) -> str:
    oscillation, charged = bench.oscillation, _charged_nets(bench, circuit)
    described = [
        {
            "number": row,
            "sources": zip(bench.ports, bench.amplitudes, np.degrees(phases), strict=True),
            "start": zip(
                charged, bench.start(row)[list(charged.values()), row % LANES], strict=True
            ),
        }
        for row, phases in zip(rows, bench.source_phases(drive[rows]), strict=True)
    ]
    return render(
        "onn/testbench.sp.j2",
        circuit=circuit,
        ports={port.name for port in circuit.ports},
        conditions=bench.design.conditions,
        meters=bench.meters,
        rows=described,
        frequency=oscillation.frequency,
        periods=oscillation.periods,
        window=WINDOW,
        step=1 / (oscillation.frequency * _STEPS_PER_PERIOD * finer),
    )


def _charged_nets(bench: Bench, circuit: Circuit) -> dict[str, int]:
    """The node of each gate and pad. Wires split a net, so gates are found by their devices."""
    node_of = bench.equations.node_of
    gates = {part.name: part.nets[1] for part in bench.design.circuit.parts}
    stages = (part for part in circuit.parts if isinstance(part, Block | Transistor))
    pads = {port: node_of[port] for port in bench.meters}
    return pads | {part.nets[1]: node_of[gates[part.name]] for part in stages}
