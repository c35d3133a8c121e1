"""The deck that drives rings in ngspice, and what ngspice answers to it."""

import re
from collections import ChainMap
from collections.abc import Iterable
from itertools import product

import numpy as np

from circuitc.backends.spice import netlist
from circuitc.circuit.graph import Circuit
from circuitc.circuit.oscillation import WINDOW
from circuitc.circuit.vectors import Vectors, evenly
from circuitc.compute.threads import on_all_cores
from circuitc.protocols.phases.bench import PhaseBench
from circuitc.rendering import render
from circuitc.sim import ngspice

_STEPS_PER_PERIOD = 256
"""At half as many, ngspice runs a ring 0.09% slow, which moves a weakly held phase by degrees."""
_SECONDS = 3600
_RESULT = r"^(\w+) = (-?\d\.\d+e[-+]\d+)$"


def sampled_rows(bench: PhaseBench, vectors: Vectors) -> np.ndarray:
    """The few test rows that ngspice runs."""
    return evenly(len(vectors.labels), bench.oscillation.ngspice_images)


def testbench(bench: PhaseBench, vectors: Vectors) -> str:
    """Each row starts from the first power-up, as those of vectors.csv do."""
    rows = sampled_rows(bench, vectors)
    start = bench.power_ups[np.zeros_like(rows)]
    return _deck(bench, bench.design.circuit, rows, vectors.inputs[rows], start)


def ngspice_phases(
    bench: PhaseBench, circuit: Circuit, drive: np.ndarray, start: np.ndarray
) -> np.ndarray:
    """Output phases for rows of inputs and of starting volts; NaN where ngspice gave up.

    The circuit is the bench's own, or the same with its wires.
    """
    pieces = _pieces(circuit, bench.oscillation.reference)
    files = [{"netlist.sp": netlist(piece, bench.design.kit)} for piece in pieces]

    def run(job: tuple[int, int]) -> dict[str, str]:
        row, piece = job
        deck = _deck(bench, pieces[piece], [row], drive[[row]], start[[row]])
        printed = ngspice.run(deck, files[piece], _SECONDS)["stdout"]
        found = dict(re.findall(_RESULT, printed.decode(errors="replace"), re.MULTILINE))
        is_whole = float(found.get("periods", 0)) >= bench.oscillation.periods - 0.01
        return found if is_whole else {}

    rows = range(len(drive))
    found = ChainMap(*on_all_cores(run, product(rows, range(len(pieces)))))
    names = [[f"phase_{port}_row{row}" for port in bench.meters[1:]] for row in rows]
    return np.array([[float(found.get(name, "nan")) for name in row] for row in names])


def _pieces(circuit: Circuit, reference: str) -> list[Circuit]:
    """Parts that share only ideal rails can run apart, each with the reference.

    ngspice is several times faster on a circuit that fits the processor's cache.
    """
    import networkx as nx

    graph = circuit.graph()
    graph.remove_nodes_from(circuit.supplies)
    shared = nx.node_connected_component(graph, reference) | set(circuit.supplies)
    islands = [island for island in nx.connected_components(graph) if reference not in island]
    return [
        Circuit(
            name=circuit.name,
            ports=tuple(port for port in circuit.ports if port.name in kept),
            parts=tuple(part for part in circuit.parts if part.name in kept),
        )
        for kept in (shared | island for island in islands or [set()])
    ]


def _deck(
    bench: PhaseBench,
    circuit: Circuit,
    rows: Iterable[int],
    drive: np.ndarray,
    start: np.ndarray,
) -> str:
    ports = {port.name for port in circuit.ports}
    meters = [port for port in bench.meters if port in ports]
    oscillation, charged = bench.oscillation, _charged_nets(bench, circuit, meters)
    described = [
        {
            "number": row,
            "sources": zip(bench.ports, bench.amplitudes, np.degrees(phases), strict=True),
            "start": zip(charged, volts[list(charged.values())], strict=True),
        }
        for row, phases, volts in zip(rows, bench.source_phases(drive), start, strict=True)
    ]
    return render(
        "onn/testbench.sp.j2",
        circuit=circuit,
        ports=ports,
        conditions=bench.design.conditions,
        meters=meters,
        rows=described,
        frequency=oscillation.frequency,
        periods=oscillation.periods,
        window=WINDOW,
        step=1 / (oscillation.frequency * _STEPS_PER_PERIOD),
    )


def _charged_nets(bench: PhaseBench, circuit: Circuit, meters: list[str]) -> dict[str, int]:
    """The node of each gate and pad. Wires split a net, so gates are found by their devices."""
    node_of = bench.equations.node_of
    rings = bench.equations
    gate = rings.channel.terminals[1]
    original = {part.name: part.net(gate) for part in rings.circuit.all(rings.stage)}
    pads = {port: node_of[port] for port in meters}
    return pads | {p.net(gate): node_of[original[p.name]] for p in circuit.all(rings.stage)}
