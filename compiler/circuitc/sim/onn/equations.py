"""From a circuit's graph to the numbers that the kernel steps through time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy import float32 as f32
from scipy import sparse

from circuitc.circuit.graph import Circuit
from circuitc.circuit.parts import Block, Capacitor, Resistor, Transistor
from circuitc.errors import CircuitcError
from circuitc.process.conditions import Conditions
from circuitc.process.kit import Kit


class NotRingsError(CircuitcError):
    """A circuit that is not a network of inverter stages, resistors and buffers."""


@dataclass(frozen=True)
class Equations:
    """Each node has a capacitance and is driven by one inverter.

    The matrix's columns are the nodes, a constant 1, and a sine and a cosine for each driven port.
    Its values are linear in the terms: each resistor's conductance, each node's conductance to
    ground, and the real and imaginary part of each drive.
    """

    circuit: Circuit
    kit: Kit
    conditions: Conditions
    node_of: dict[str, int]
    """A buffer's output counts as the node that it copies."""
    driven: tuple[str, ...]
    gates: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    stamps: sparse.csr_array
    """From terms to the matrix's values."""
    conductance: np.ndarray
    aspect: np.ndarray
    area: np.ndarray
    """These two are W/L and W·L of each node's transistor."""
    capacitors: np.ndarray
    metered: np.ndarray
    """These two are for each node: its capacitors' sum, and 1 if it is an output."""

    @property
    def nodes(self) -> int:
        return len(self.gates)

    @property
    def levels(self) -> tuple[float, float]:
        """The least and the most that an inverter puts out."""
        assert self.kit.ring
        if inverter := self.kit.ring.behavioural:
            return -inverter.swing, inverter.swing
        return 0.0, max(self.circuit.supplies.values())

    def probes(self, nets: Sequence[str]) -> np.ndarray:
        return np.array([self.node_of[net] for net in nets], np.uint32)


def equations(
    circuit: Circuit, kit: Kit, conditions: Conditions, driven: Sequence[str]
) -> Equations:
    """The equations of a circuit with a sine current into each of the `driven` ports."""
    stages, buffers = _stages_and_buffers(circuit, kit)
    own = {stage.nets[0]: node for node, stage in enumerate(stages)}
    copies = {part.nets[0]: own[part.nets[1]] for part in buffers if part.nets[1] in own}
    node_of = own | copies
    for net in [*circuit.nets, *driven]:
        if net not in node_of and net not in circuit.supplies:
            raise NotRingsError(f"net {net}: no inverter or buffer drives it")
    gates = np.array([node_of[stage.nets[1]] for stage in stages], np.uint32)
    if len(set(gates)) < len(gates):
        raise NotRingsError("an inverter drives no other, so it is in no ring")

    entries = _entries(circuit, own, node_of, driven)
    places, entry = np.unique(entries[:, :2].astype(int), axis=0, return_inverse=True)
    sizes = np.array([(t.width, t.length) for t in circuit.all(Transistor)]).reshape(-1, 2)
    return Equations(
        circuit,
        kit,
        conditions,
        node_of,
        tuple(driven),
        gates,
        rows=places[:, 0],
        columns=places[:, 1].astype(np.uint32),
        stamps=sparse.csr_array((entries[:, 3], (entry, entries[:, 2].astype(int))), dtype=f32),
        conductance=np.array([1 / part.ohms for part in circuit.all(Resistor)]),
        aspect=sizes[:, 0] / sizes[:, 1],
        area=sizes.prod(axis=1),
        capacitors=_capacitors(circuit, kit, own),
        metered=np.isin(list(own), circuit.port_names("output")).astype(float),
    )


def _stages_and_buffers(circuit: Circuit, kit: Kit) -> tuple[list[Block | Transistor], list[Block]]:
    behavioural = bool(kit.ring and kit.ring.behavioural)
    stages: list[Block | Transistor] = []
    buffers: list[Block] = []
    taken, rails = set(circuit.supplies), circuit.supplies
    for part in circuit.parts:
        if isinstance(part, Resistor | Capacitor):
            continue
        model = part.model if isinstance(part, Block) else "egt"
        if model not in (("inverter", "buffer") if behavioural else ("egt",)):
            raise NotRingsError(f"{part.name}: the kit's rings have no part `{model}`")
        if part.nets[2:] != (kit.ground,) or part.nets[0] in taken or part.nets[1] in rails:
            raise NotRingsError(f"{part.name}: is not wired as a stage of a ring")
        taken.add(part.nets[0])
        if isinstance(part, Block) and model == "buffer":
            buffers.append(part)
        else:
            stages.append(part)
    if not stages:
        raise NotRingsError("the circuit has no inverter")
    return stages, buffers


def _entries(
    circuit: Circuit, own: dict[str, int], node_of: dict[str, int], driven: Sequence[str]
) -> np.ndarray:
    """Row, column, term and factor of everything that makes a current flow into a node."""
    rails, resistors, nodes = circuit.supplies, circuit.all(Resistor), len(own)
    entries: list[tuple[int, int, int, float]] = []
    for term, resistor in enumerate(resistors):
        for near, far in (resistor.nets, resistor.nets[::-1]):
            if near in own:
                entries.append((own[near], own[near], term, -1))
                if far in node_of:
                    entries.append((own[near], node_of[far], term, 1))
                elif rails[far]:
                    entries.append((own[near], nodes, term, rails[far]))
    entries += [(node, node, len(resistors) + node, -1) for node in range(nodes)]
    for sine, port in enumerate(driven):
        for column in (nodes + 2 * sine, nodes + 2 * sine + 1):
            entries.append((node_of[port], column + 1, len(resistors) + column, 1))
    return np.array(entries)


def _capacitors(circuit: Circuit, kit: Kit, own: dict[str, int]) -> np.ndarray:
    farads = np.zeros(len(own))
    for capacitor in circuit.all(Capacitor):
        if capacitor.nets[0] not in own or capacitor.nets[1] != kit.ground:
            raise NotRingsError(f"{capacitor.name}: must run from a ring's node to ground")
        farads[own[capacitor.nets[0]]] += capacitor.farads
    if not circuit.all(Transistor) and not farads.all():
        raise NotRingsError(f"net {list(own)[farads.argmin()]}: has no capacitor")
    return farads
