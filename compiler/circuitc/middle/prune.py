"""Passes that remove the parts that are not worth printing."""

from collections import defaultdict
from dataclasses import replace

from circuitc.circuit.draft import Draft
from circuitc.circuit.verify import reachable
from circuitc.devices import Device, Resistor
from circuitc.kit import Kit

_NEGLIGIBLE = 0.04


def prune(draft: Draft, kit: Kit) -> Draft:
    """Leave out what is too weak to print, and all that only served it."""
    return drop_unreachable(drop_weak(draft, kit), kit)


def drop_weak(draft: Draft, kit: Kit) -> Draft:
    """Leave out each optional resistor that is nearer to nothing than to the weakest printable."""
    weak: set[str] = set()
    for members in draft.circuit.members().values():
        ohms = {
            part.name: part.values["ohms"]
            for part in members
            if (freedom := draft.freedoms[part.name]).optional
            and part.values["ohms"] > 2 * freedom.ranges["ohms"][1]
        }
        if len(ohms) == len(members):  # a column with nothing in it would float
            del ohms[min(ohms, key=ohms.__getitem__)]
        weak |= ohms.keys()
    return _kept(draft, kit, [part for part in draft.circuit.parts if part.name not in weak])


def wire_negligible(draft: Draft, kit: Kit) -> Draft:
    """Replace by a wire each resistor that its cell calls negligible, where it is."""
    circuit = draft.circuit
    ohms = {part.name: part.ohms for part in circuit.all(Resistor)}
    outer = {port.name for port in circuit.ports}
    outer |= {net for instance in circuit.instances for net in instance.outputs}
    joined: dict[str, str] = {}
    wires = set()
    for part in circuit.all(Resistor):
        beside = draft.freedoms[part.name].negligible_beside
        if beside in ohms and part.ohms < _NEGLIGIBLE * ohms[beside]:
            lost, kept = sorted((joined.get(n, n) for n in part.nets), key=outer.__contains__)
            if lost not in outer:
                joined = {net: kept if to == lost else to for net, to in joined.items()}
                joined[lost] = kept
                wires.add(part.name)
    return draft.with_parts(
        part.model_copy(update={"nets": tuple(joined.get(net, net) for net in part.nets)})
        if joined.keys() & part.nets
        else part
        for part in circuit.parts
        if part.name not in wires
    )


def drop_unreachable(draft: Draft, kit: Kit) -> Draft:
    """Leave out each instance whose signal reaches no output."""
    circuit = draft.circuit
    driver = {net: instance.name for instance in circuit.instances for net in instance.outputs}
    needs = defaultdict(set)
    for part in circuit.parts:
        for net in driver.keys() & part.nets:
            needs[part.group].add(driver[net])
            if draft.freedoms[part.name].mutual:
                needs[driver[net]].add(part.group)
    needed = reachable((driver[port] for port in circuit.port_names("output")), needs)
    return _kept(draft, kit, [part for part in circuit.parts if part.group in needed])


def _kept(draft: Draft, kit: Kit, parts: list[Device]) -> Draft:
    """With these parts alone, and only the ports and instances that they still use."""
    circuit = draft.circuit
    nets = {net for part in parts for net in part.nets} | {kit.ground}
    groups = {part.group for part in parts}
    changes = {
        "parts": tuple(parts),
        "ports": tuple(port for port in circuit.ports if port.name in nets),
        "instances": tuple(each for each in circuit.instances if each.name in groups),
    }
    return replace(draft, circuit=circuit.model_copy(update=changes))
