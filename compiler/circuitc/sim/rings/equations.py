"""A circuit of rings as the numbers that the ring kernel steps through time."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy import float32 as f32
from scipy import sparse

from circuitc.circuit.graph import Circuit
from circuitc.devices import Buffer, Device, Resistor
from circuitc.devices.base import Capacitance, Channel, Conductance
from circuitc.errors import CircuitcError
from circuitc.kit import Kit
from circuitc.process.conditions import Conditions
from circuitc.sim.bench import meters
from circuitc.sim.elements import Elements


class NotRingsError(CircuitcError):
    """A circuit that is not a network of inverter stages, resistors and buffers."""


@dataclass(frozen=True)
class Equations:
    """Each node has a capacitance to ground, and is driven by one stage's channel.

    The matrix's columns are the nodes, a constant 1, and a sine and a cosine for each driven port.
    Its values are linear in the terms: the elements' coefficients, of which the resistors' come
    first, and then the real and the imaginary part of each drive.
    """

    circuit: Circuit
    kit: Kit
    conditions: Conditions
    elements: Elements
    scale: np.ndarray
    stage: type[Device]
    node_of: dict[str, int]
    """A buffer's output counts as the node that it copies."""
    driven: tuple[str, ...]
    gates: np.ndarray
    rows: np.ndarray
    columns: np.ndarray
    stamps: sparse.csr_array
    """From terms to the matrix's values."""
    capacitances: sparse.csr_array
    """From coefficients to each node's farads."""

    @property
    def nodes(self) -> int:
        return len(self.gates)

    @property
    def conductance(self) -> np.ndarray:
        """Of the circuit's own resistors."""
        return self.scale[: len(self.circuit.all(Resistor))]

    @property
    def channel(self) -> Channel:
        return next(element for element in self.stage.elements if isinstance(element, Channel))

    @property
    def levels(self) -> tuple[float, float]:
        """The least and the most that a stage puts out."""
        assert self.kit.ring
        return self.kit.ring.levels(self.kit.rails)

    def probes(self, nets: Sequence[str]) -> np.ndarray:
        return np.array([self.node_of[net] for net in nets], np.uint32)


def equations(
    circuit: Circuit, kit: Kit, conditions: Conditions, driven: Sequence[str]
) -> Equations:
    """The equations of a circuit with a sine current into each of the `driven` ports."""
    kept = [part for part in circuit.parts if not isinstance(part, Buffer)]
    elements = Elements([*kept, *meters(circuit, kit, conditions)], circuit.supplies)
    channels = list(elements.of(Channel))
    if len(channels) != 1:
        raise NotRingsError("the circuit needs inverters, all of one kind")
    [(_, stage, wiring)] = channels
    own = {output: node for node, (output, _, _) in enumerate(wiring)}
    copies = {buffer.net("output"): buffer.net("input") for buffer in circuit.all(Buffer)}
    _require_stages(circuit, kit, [*elements.by_kind[stage], *circuit.all(Buffer)])
    node_of = own | {copy: own[original] for copy, original in copies.items() if original in own}
    for net in [*circuit.nets, *driven]:
        if net not in node_of and net not in circuit.supplies:
            raise NotRingsError(f"net {net}: no inverter or buffer drives it")
    gates = np.array([node_of[gate] for _, gate, _ in wiring], np.uint32)
    if len(set(gates)) < len(gates):
        raise NotRingsError("an inverter drives no other, so it is in no ring")

    entries = _entries(elements, own, node_of, driven)
    places, entry = np.unique(entries[:, :2].astype(int), axis=0, return_inverse=True)
    shape = len(places), elements.size + 2 * len(driven)
    return Equations(
        *(circuit, kit, conditions, elements, elements.scale()[0], stage),
        *(node_of, tuple(driven), gates),
        rows=places[:, 0],
        columns=places[:, 1].astype(np.uint32),
        stamps=sparse.csr_array((entries[:, 3], (entry, entries[:, 2].astype(int))), shape, f32),
        capacitances=_capacitances(elements, kit, own),
    )


def _require_stages(circuit: Circuit, kit: Kit, stages: list[Device]) -> None:
    taken, rails = set(circuit.supplies), circuit.supplies
    for part in stages:
        output, control, common = part.nets
        if common != kit.ground or output in taken or control in rails:
            raise NotRingsError(f"{part.name}: is not wired as a stage of a ring")
        taken.add(output)


def _entries(
    elements: Elements, own: dict[str, int], node_of: dict[str, int], driven: Sequence[str]
) -> np.ndarray:
    """Row, column, term and factor of everything linear that makes a current flow into a node."""
    nodes = len(own)
    entries: list[tuple[int, int, int, float]] = []
    for element, _, wiring in elements.of(Conductance):
        for term, nets in zip(elements.slots[element.coefficient].tolist(), wiring, strict=True):
            for near, far in (nets, nets[::-1]):
                if near in own:
                    entries.append((own[near], own[near], term, -1))
                    if far in node_of:
                        entries.append((own[near], node_of[far], term, 1))
                    elif elements.rails[far]:
                        entries.append((own[near], nodes, term, elements.rails[far]))
    for term in range(2 * len(driven)):
        entries.append((node_of[driven[term // 2]], nodes + 1 + term, elements.size + term, 1))
    return np.array(entries)


def _capacitances(elements: Elements, kit: Kit, own: dict[str, int]) -> sparse.csr_array:
    nodes, slots = [], []
    for element, kind, wiring in elements.of(Capacitance):
        for part, (net, other) in zip(elements.by_kind[kind], wiring, strict=True):
            if net not in own or other != kit.ground:
                raise NotRingsError(f"{part.name}: must run from a ring's node to ground")
            nodes.append(own[net])
        slots += elements.slots[element.coefficient].tolist()
    if bare := sorted(set(own.values()) - set(nodes)):
        raise NotRingsError(f"net {list(own)[bare[0]]}: has no capacitor")
    return sparse.csr_array((np.ones(len(nodes)), (nodes, slots)), (len(own), elements.size))
