"""The footprint of each kind of printed device, drawn to its values with every pin pointing up."""

from dataclasses import dataclass
from functools import lru_cache

from circuitc.devices import Part, Resistor, ResistorShape, Transistor
from circuitc.errors import InputError
from circuitc.layout.drawing import Box, Drawing, around, drawn
from circuitc.process.geometry import ELECTROLYTE, GATE, METAL, SEMICONDUCTOR
from circuitc.process.printable import Meander
from circuitc.process.rules import Rules, round_up


@dataclass(frozen=True)
class Footprint:
    """A part's shapes. The origin is the top left corner of the room that it needs."""

    drawing: Drawing
    width: int
    height: int
    pins: tuple[int, ...]
    """The left edge of each pin: one for each of the part's `controls`, then its two `ends`."""
    centre: tuple[int, int]


def ends(part: Part) -> tuple[str, str]:
    """The nets that its main current flows between. They may be wired either way round."""
    terminals = part.elements[0].terminals
    return part.net(terminals[0]), part.net(terminals[-1])


def controls(part: Part) -> tuple[str, ...]:
    """The nets on its other terminals, such as a gate."""
    return tuple(map(part.net, part.elements[0].terminals[1:-1]))


def driven_net(part: Part) -> str | None:
    """The output of an active part."""
    return part.drain if isinstance(part, Transistor) else None


def draw_part(rules: Rules, part: Part) -> Footprint:
    match part:
        case Transistor():
            return draw_transistor(rules, part.width, part.length)
        case Resistor(shape=ResistorShape() as shape):
            return draw_resistor(rules, shape)
    raise InputError(f"{part.name}: only transistors, and resistors with a shape, can be printed")


@lru_cache(maxsize=1024)
def draw_resistor(rules: Rules, shape: ResistorShape) -> Footprint:
    width, length = rules.units(shape.width), rules.units(shape.length)
    if shape.legs > 1:
        return _meander(Meander(rules, shape.ink), length, shape.legs)
    film, first, second = bar(rules, shape.ink, width, length)
    body = Box(first.right, film.bottom, second.left, film.top)
    return _footprint(rules, {shape.ink: [film]}, [first, second], body)


@lru_cache
def draw_transistor(rules: Rules, width: float, length: float) -> Footprint:
    """The gate lies on the electrolyte, and runs to its own electrode on the left."""
    film, first, second = bar(rules, SEMICONDUCTOR, rules.units(width), rules.units(length))
    channel = Box(first.right, film.bottom, second.left, film.top)
    reach = max(rules.whole(channel.right), second.right - rules.wire)
    gate = channel._replace(right=reach).grown(rules.enclosure)
    gate = gate._replace(bottom=min(gate.bottom, gate.top - rules.width[GATE]))
    patch = around([first, second, gate]).grown(rules.enclosure)
    least = rules.width[ELECTROLYTE]
    patch = around([patch, Box(patch.left, patch.top - least, patch.left + least, patch.top)])
    edge = min(patch.left - rules.clearance, first.left - rules.gap)
    gate = gate._replace(left=edge - rules.overlap)
    side = Box(edge - first.width, gate.bottom - rules.enclosure, edge, gate.top + rules.enclosure)
    films = {SEMICONDUCTOR: [film], ELECTROLYTE: [patch], GATE: [gate]}
    return _footprint(rules, films, [side, first, second], channel)


def bar(rules: Rules, layer: str, width: int, length: int) -> tuple[Box, Box, Box]:
    """A film, and the two electrodes under its ends, whose gap is its length."""
    overlap = max(rules.overlap, rules.whole((rules.width[layer] - length) / 2))
    finger = max(overlap + rules.enclosure, rules.wire)
    film = Box(finger - overlap, -width, rules.whole(finger + length + overlap), 0)
    first = Box(
        0, min(-width - rules.enclosure, rules.enclosure - rules.wire), finger, rules.enclosure
    )
    right = max(rules.whole(finger + length + finger), rules.pitch + rules.wire)
    return film, first, first._replace(left=finger + length, right=right)


def _meander(meander: Meander, length: int, legs: int) -> Footprint:
    """The depth of the loops sets the length in whole drops, and the contacts' edges trim it."""
    rules, width, pitch = meander.rules, meander.width, meander.pitch(legs)
    drops, trim = divmod(length - meander.length(legs, 0), 2 * rules.drop)
    depth, deeper = divmod(drops, legs // 2)
    end = rules.clearance + rules.drop + rules.overlap
    track = []
    for leg in range(legs):
        left, bottom = leg * pitch, -(depth + (leg // 2 < deeper)) * rules.drop
        track.append(Box(left, bottom, left + width, end if leg in (0, legs - 1) else 0))
        if leg < legs - 1:
            turn = -width if leg % 2 else bottom
            track.append(Box(left, turn, left + pitch + width, turn + width))
    half = round_up(trim / 2, rules.fine)
    left, right = -rules.enclosure, track[-1].right + rules.enclosure
    top = max(end + rules.enclosure, rules.clearance + rules.drop + rules.wire)
    first = Box(left, rules.clearance + half, left + meander.contact, top)
    second = Box(right - meander.contact, rules.clearance + trim - half, right, top)
    body = around(track)._replace(top=first.bottom)
    return _footprint(rules, {meander.ink: track}, [first, second], body)


def _footprint(
    rules: Rules, films: dict[str, list[Box]], electrodes: list[Box], body: Box
) -> Footprint:
    """Each layer claims half its spacing, so that the rooms of neighbours may abut."""
    shapes = films | {METAL: electrodes}
    room = around(
        [
            around(boxes).grown(rules.whole(max(rules.gap, rules.space[layer]) / 2))
            for layer, boxes in shapes.items()
        ]
    )
    pins = [box.left for box in electrodes[:-1]] + [electrodes[-1].right - rules.wire]
    leads = [
        Box(pin, box.bottom, pin + rules.wire, room.top)
        for pin, box in zip(pins, electrodes, strict=True)
    ]
    return Footprint(
        drawn({**films, METAL: electrodes + leads}).moved(-room.left, -room.top),
        room.width,
        room.height,
        tuple(pin - room.left for pin in pins),
        body.moved(-room.left, -room.top).centre,
    )
