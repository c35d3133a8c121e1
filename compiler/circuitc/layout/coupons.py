"""Test structures printed beside the circuit, from which a lab can calibrate the kit."""

from dataclasses import dataclass, replace
from math import inf

from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit, Instance, Port
from circuitc.devices import Part, Resistor, Transistor
from circuitc.kit import Kit
from circuitc.layout.block import draw_block
from circuitc.layout.devices import bar, draw_transistor
from circuitc.layout.drawing import Box, Drawing, Label, drawn, overlay
from circuitc.process.geometry import DESIGNATOR, METAL, PAD
from circuitc.process.printable import Meander, channel_sizes, resistance
from circuitc.process.rules import Rules, rules_of
from circuitc.spec.layout import LayoutOptions

_SQUARES = (5, 10, 20, 40)
_CHANNELS = ((0.2, 0.1), (0.4, 0.06), (0.4, 0.3))
"""Widths and lengths, as places between the least and the most that the kit draws."""


@dataclass(frozen=True)
class Coupon:
    name: str
    kind: str
    """`resistor`, `transistor` or `ring`."""
    drawing: Drawing
    parts: tuple[Part, ...]
    pads: dict[str, str]
    """The net of each pad, by its label."""
    ink: str = ""
    width: float = 0.0
    length: float = 0.0
    ohms: float = 0.0
    """What the kit expects."""


def coupons_for(design: Design, options: LayoutOptions) -> list[Coupon]:
    """Those that a design is printed with. A ring is not drawn yet; see `routed`."""
    if not (options.coupons and design.kit.geometry):
        return []
    rings = [instance for instance in design.circuit.instances if instance.role == "ring"]
    return [*coupons(design.kit), *(_ring(design.circuit, ring) for ring in rings[:1])]


def coupons(kit: Kit) -> list[Coupon]:
    """For each ink a series of lengths, whose slope is its sheet resistance; then transistors."""
    rules = rules_of(kit)
    found = [_resistor(kit, rules, ink, squares) for ink in kit.inks for squares in _SQUARES]
    if model := kit.transistor:
        sides = channel_sizes(kit, model.width, "width"), channel_sizes(kit, model.length, "length")
        for number, places in enumerate(_CHANNELS, 1):
            sizes = [
                float(side[int(at * len(side))]) for side, at in zip(sides, places, strict=True)
            ]
            found.append(_transistor(rules, f"egt_{number}", *sizes))
    return found


def _resistor(kit: Kit, rules: Rules, ink: str, squares: int) -> Coupon:
    """A bar between two electrodes, each with a pad below to force and one above to sense."""
    name = f"{ink}_{squares}"
    width = max(Meander(rules, ink).width, rules.whole(rules.space[METAL] / min(_SQUARES)))
    film, first, second = bar(rules, ink, width, squares * width)
    pad = _probe_pad(rules)
    below, above = first.bottom - rules.pitch - pad.height, first.top + rules.pitch
    sides = {"p": first.right - pad.width, "n": second.left}
    pads = {
        f"{name}_{job}{sign}": pad.moved(x, y)
        for sign, x in sides.items()
        for job, y in (("i", below), ("v", above))
    }
    fingers = [finger._replace(bottom=below, top=above) for finger in (first, second)]
    drawing = _with_pads(drawn({ink: [film], METAL: fingers}), name, film.centre, pads)
    sizes = rules.metres(width), rules.metres(squares * width)
    part = Resistor(name="R1", nets=("p", "n"), ohms=resistance(kit.inks[ink], *sizes, 0))
    nets = {label: label[-1] for label in pads}
    return Coupon(name, "resistor", drawing, (part,), nets, ink, *sizes, part.ohms)


def _transistor(rules: Rules, name: str, width: float, length: float) -> Coupon:
    """Drawn as in the circuit, but wired in metal alone, so that it works if the bridges fail."""
    footprint, pad = draw_transistor(rules, width, length), _probe_pad(rules)
    gate, drain, source = footprint.pins
    above = pad.height + rules.pitch
    pads = {
        f"{name}_g": pad.moved(gate + rules.wire - pad.width, 0),
        f"{name}_d": pad.moved(drain - rules.whole((pad.width - rules.wire) / 2), above),
        f"{name}_s": pad.moved(source, 0),
    }
    lead = drawn({METAL: [Box(drain, 0, drain + rules.wire, above)]})
    drawing = _with_pads(overlay([footprint.drawing, lead]), name, footprint.centre, pads)
    part = Transistor(name="X1", nets=("d", "g", "s"), width=width, length=length)
    nets = {label: label[-1] for label in pads}
    return Coupon(name, "transistor", drawing, (part,), nets, width=width, length=length)


def _probe_pad(rules: Rules) -> Box:
    side = rules.whole(rules.units(rules.geometry.pads.width))
    return Box(0, 0, side, side)


def _with_pads(
    device: Drawing, name: str, centre: tuple[int, int], pads: dict[str, Box]
) -> Drawing:
    labels = [Label(PAD, text, *pad.centre) for text, pad in pads.items()]
    shapes = list(pads.values())
    return overlay(
        [device, drawn({METAL: shapes, PAD: shapes}, [*labels, Label(DESIGNATOR, name, *centre)])]
    )


def _ring(circuit: Circuit, ring: Instance) -> Coupon:
    """One of the circuit's rings on its own, with a pad where its phase is read."""
    parts = [part for part in circuit.members()[ring.name] if part.role != "coupling"]
    nets = {net for part in parts for net in part.nets}
    taps = nets.intersection(circuit.port_names("output")) or nets - set(circuit.supplies)
    pads = {"ring": min(taps, default="")}
    pads |= {f"ring_{rail}": rail for rail in circuit.supplies if rail in nets}
    return Coupon("ring", "ring", Drawing({}), tuple(parts), pads)


def routed(rules: Rules, coupon: Coupon, supplies: dict[str, float]) -> Coupon:
    """A coupon without a drawing of its own is laid out as the circuit is."""
    if coupon.drawing.boxes:
        return coupon
    names = {net: label for label, net in coupon.pads.items()}
    ports = tuple(
        Port(name=name, kind="supply" if net in supplies else "output", volts=supplies.get(net))
        for net, name in names.items()
    )
    renamed = tuple(
        part.model_copy(update={"nets": tuple(names.get(net, net) for net in part.nets)})
        for part in coupon.parts
    )
    drawing = draw_block(rules, Circuit(name=coupon.name, ports=ports, parts=renamed), (inf, inf))
    # Its parts go unnamed, so that no designator appears twice on the die.
    labels = [label for label in drawing.labels if label.layer == PAD]
    labels.append(Label(DESIGNATOR, coupon.name, *drawing.bounds.centre))
    return replace(coupon, drawing=Drawing(drawing.boxes, tuple(labels)))
