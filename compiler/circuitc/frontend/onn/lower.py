"""From a network of rings to a draft of its parts and nets."""

from dataclasses import replace

import numpy as np

from circuitc.circuit.draft import Builder, Draft, Freedom
from circuitc.circuit.graph import Circuit, Instance
from circuitc.frontend.onn.network import CLOCK, INLET, READOUT, REFERENCE, Network
from circuitc.kit import Kit
from circuitc.middle.quantize import quantize

REFERENCE_PORT = "ref"

Nets = dict[tuple[int, int], str]
"""By ring and node."""


def input_ports(network: Network) -> list[str]:
    """One for each driven ring, named after the ring."""
    return [f"{'clk' if network.features[r] == CLOCK else 'in'}_{r}" for r in network.driven]


def output_ports(network: Network) -> list[str]:
    return [f"out_{i}" for i in range(len(network.outputs))]


def ballast(network: Network, conductance: np.ndarray) -> np.ndarray:
    """For each tap and rail, the conductance that brings the tap's load up to that of every other.

    A resistor shifts the frequency of the ring that it hangs on; equal loads keep rings in tune.
    """
    spare = network.loads - network.incidence() @ conductance
    return np.outer(spare, [share for _, share in network.tapping.ballast]).ravel()


def lower(network: Network, kit: Kit, name: str) -> Draft:
    """Ring by ring come the stages; then the buffers, the ballasts and the couplings."""
    assert kit.ring
    builder, tapping, nets = Builder(kit), network.tapping, _nets(network)
    stage, buffer = kit.ring.stage(kit.ground), kit.ring.buffer(kit.ground)
    names = [f"ring {ring}" for ring in range(network.rings)]
    driven: list[list[str]] = [[] for _ in names]
    for (ring, node), net in nets.items():
        builder.place(stage, nets[ring, node - 1 or tapping.stages], net, names[ring], "")
        driven[ring].append(net)
    builder.instances += (
        Instance(name=name, role="ring", outputs=tuple(own))
        for name, own in zip(names, driven, strict=True)
    )

    outlets, starts = list(zip(network.sources.tolist(), network.taps.tolist(), strict=True)), nets
    if tapping.one_way and buffer:
        starts = {(ring, node): f"b{ring}_{node}" for ring, node in sorted(set(outlets))}
        for outlet, net in starts.items():
            instance = Instance(name=net, role="buffer", input=nets[outlet], outputs=(net,))
            builder.instantiate(buffer, instance)

    def join(ends: tuple[str, str], siemens: float, freedom: Freedom, role: str, ring: int) -> None:
        ohms = 1 / max(siemens, 1e-15)
        builder.resistor(ends, freedom, ohms=ohms, role=role, group=names[ring])

    fixed, spare = Freedom({"ohms": kit.ring.coupling}), iter(ballast(network, network.conductance))
    for ring in range(network.rings):
        for tap in tapping.loads:
            for rail, _ in tapping.ballast:
                join((nets[ring, tap], rail), next(spare), fixed, "ballast", ring)
    coupling = replace(fixed, optional=True, mutual=not tapping.one_way)
    for outlet, ring, siemens in zip(outlets, network.targets, network.conductance, strict=True):
        join((starts[outlet], nets[ring, INLET]), siemens, coupling, "coupling", ring)
    return builder.finish(name, input_ports(network), [REFERENCE_PORT, *output_ports(network)])


def unpruned(network: Network, kit: Kit) -> Circuit:
    """With printable values and every part in its place, for training to simulate."""
    return quantize(lower(network, kit, "training"), kit).circuit


def _nets(network: Network) -> Nets:
    nodes = range(1, network.tapping.stages + 1)
    nets = {(ring, node): f"r{ring}_{node}" for ring in range(network.rings) for node in nodes}
    for ring, port in zip(network.driven, input_ports(network), strict=True):
        nets[ring, INLET] = port
    for ring, port in zip(network.outputs, output_ports(network), strict=True):
        nets[ring, READOUT] = port
    return nets | {(REFERENCE, READOUT): REFERENCE_PORT}
