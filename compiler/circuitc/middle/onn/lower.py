"""From a network of rings to parts and nets."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from circuitc.circuit.graph import Circuit
from circuitc.circuit.parts import Block, Capacitor, Part, Port, Resistor, Transistor
from circuitc.middle.onn.network import CLOCK, INLET, READOUT, REFERENCE, Network
from circuitc.middle.onn.values import printable
from circuitc.process.cells import Range
from circuitc.process.kit import Kit
from circuitc.process.printable import channel_sizes

REFERENCE_PORT = "ref"


def input_ports(network: Network) -> list[str]:
    """One for each driven ring, named after the ring."""
    return [f"{'clk' if network.features[r] == CLOCK else 'in'}_{r}" for r in network.driven]


def output_ports(network: Network) -> list[str]:
    return [f"out_{i}" for i in range(len(network.outputs))]


def ballast(network: Network, conductance: np.ndarray) -> np.ndarray:
    """For each tap and rail, what makes the tap's load up to that of every other.

    A resistor shifts the frequency of the ring that it hangs on; equal loads keep rings in tune.
    """
    spare = network.loads - network.incidence() @ conductance
    return np.outer(spare, [share for _, share in network.tapping.ballast]).ravel()


def lower(network: Network, kit: Kit, name: str) -> Circuit:
    """Ring by ring come the stages; then the buffers, the ballasts and the couplings."""
    assert kit.ring
    nets, rails = _nets(network), [kit.ground]
    if kit.ring.printed:
        rails.insert(0, kit.ring.printed.supply)
    parts = [
        *_stages(network, kit, nets),
        *_buffers(network, kit, nets),
        *_ballasts(network, kit, nets),
        *_couplings(network, kit, nets),
    ]
    ports = [
        *(Port(name=rail, kind="supply", volts=kit.rails[rail]) for rail in rails),
        *(Port(name=port, kind="input") for port in input_ports(network)),
        *(Port(name=port, kind="output") for port in [REFERENCE_PORT, *output_ports(network)]),
    ]
    return Circuit(name=name, ports=tuple(ports), parts=tuple(_numbered(parts)))


Nets = dict[tuple[int, int], str]


def _nets(network: Network) -> Nets:
    """The net of each ring and node."""
    nodes = range(1, network.tapping.stages + 1)
    nets = {(ring, node): f"r{ring}_{node}" for ring in range(network.rings) for node in nodes}
    for ring, port in zip(network.driven, input_ports(network), strict=True):
        nets[ring, INLET] = port
    for ring, port in zip(network.outputs, output_ports(network), strict=True):
        nets[ring, READOUT] = port
    return nets | {(REFERENCE, READOUT): REFERENCE_PORT}


def _stages(network: Network, kit: Kit, nets: Nets) -> Iterator[Part]:
    assert kit.ring
    printed, behavioural, ground = kit.ring.printed, kit.ring.behavioural, kit.ground
    if printed:
        [ohms], [shape] = printable(kit, np.array([printed.load]), (printed.load, printed.load))
        width = channel_sizes(kit, (printed.width, 2 * printed.width), "width")[0]
        length = channel_sizes(kit, (printed.length, 2 * printed.length), "length")[0]
    for (ring, node), net in nets.items():
        pins, group = (net, nets[ring, node - 1 or kit.ring.stages], ground), f"ring {ring}"
        if printed:
            yield Transistor(
                name="X0", nets=pins, width=width, length=length, role="inverter", group=group
            )
            ends = (printed.supply, net)
            yield Resistor(name="R0", nets=ends, ohms=ohms, shape=shape, role="load", group=group)
        elif behavioural:
            yield Block(name="X0", nets=pins, model="inverter", role="inverter", group=group)
            farads = behavioural.capacitance
            yield Capacitor(name="C0", nets=(net, ground), farads=farads, role="delay", group=group)


def _buffers(network: Network, kit: Kit, nets: Nets) -> Iterator[Part]:
    if network.tapping.one_way:
        for ring, node in sorted(set(_outlets(network))):
            pins = (f"b{ring}_{node}", nets[ring, node], kit.ground)
            yield Block(name="X0", nets=pins, model="buffer", role="buffer", group=f"ring {ring}")


def _ballasts(network: Network, kit: Kit, nets: Nets) -> Iterator[Part]:
    assert kit.ring
    places = [
        (ring, (nets[ring, tap], rail))
        for ring in range(network.rings)
        for tap in network.tapping.loads
        for rail, _ in network.tapping.ballast
    ]
    siemens = ballast(network, network.conductance)
    return _resistors(kit, "ballast", places, siemens, kit.ring.coupling)


def _couplings(network: Network, kit: Kit, nets: Nets) -> Iterator[Part]:
    assert kit.ring
    tapping = network.tapping
    starts = [f"b{r}_{n}" if tapping.one_way else nets[r, n] for r, n in _outlets(network)]
    places = [
        (ring, (start, nets[ring, INLET]))
        for start, ring in zip(starts, network.targets, strict=True)
    ]
    return _resistors(kit, "coupling", places, network.conductance, kit.ring.coupling)


def _outlets(network: Network) -> Iterator[tuple[int, int]]:
    return zip(network.sources.tolist(), network.taps.tolist(), strict=True)


def _resistors(
    kit: Kit, role: str, places: list[tuple[int, tuple[str, str]]], siemens: np.ndarray, ends: Range
) -> Iterator[Part]:
    values, shapes = printable(kit, 1 / np.maximum(siemens, 1 / ends[1]), ends)
    for (ring, nets), ohms, shape in zip(places, values, shapes, strict=True):
        yield Resistor(
            name="R0", nets=nets, ohms=ohms, shape=shape, role=role, group=f"ring {ring}"
        )


def _numbered(parts: list[Part]) -> Iterator[Part]:
    counts: Counter[str] = Counter()
    for part in parts:
        letter = part.name[0]
        counts[letter] += 1
        yield part.model_copy(update={"name": f"{letter}{counts[letter]}"})
