"""Resistors and transistors, drawn to their values, with every pin pointing up."""

from dataclasses import dataclass

from circuitc.devices import Part, Resistor, ResistorShape, Transistor
from circuitc.errors import InputError
from circuitc.layout.drawing import Box, Drawing, around, drawn
from circuitc.process.geometry import ELECTROLYTE, GATE, METAL, SEMICONDUCTOR
from circuitc.process.printable import Meander
from circuitc.process.rules import Rules, round_up


@dataclass(frozen=True)
class Device:
    """A part's shapes, hanging from the top left corner of the room that it needs."""

    drawing: Drawing
    width: int
    height: int
    pins: tuple[int, ...]
    """The left edge of each pin. The last two are the ends of the track or channel."""
    centre: tuple[int, int]


def draw_part(rules: Rules, part: Part) -> Device:
    if isinstance(part, Transistor):
        return draw_transistor(rules, part.width, part.length)
    if isinstance(part, Resistor) and part.shape:
        return draw_resistor(rules, part.shape)
    raise InputError(f"{part.name}: only transistors, and resistors with a shape, can be printed")


def draw_resistor(rules: Rules, shape: ResistorShape) -> Device:
    width, length = rules.units(shape.width), rules.units(shape.length)
    if shape.legs > 1:
        return _meander(Meander(rules, shape.ink), length, shape.legs)
    film, first, second = bar(rules, shape.ink, width, length)
    body = Box(first.right, film.bottom, second.left, film.top)
    return _device(rules, {shape.ink: [film]}, [first, second], body)


def draw_transistor(rules: Rules, width: float, length: float) -> Device:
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
    return _device(rules, films, [side, first, second], channel)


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


def _meander(meander: Meander, length: int, legs: int) -> Device:
    """Loops take whole drops of the length, and the edges of the two contacts take the rest."""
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
    return _device(rules, {meander.ink: track}, [first, second], body)


def _device(rules: Rules, films: dict[str, list[Box]], electrodes: list[Box], body: Box) -> Device:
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
    return Device(
        drawn({**films, METAL: electrodes + leads}).moved(-room.left, -room.top),
        room.width,
        room.height,
        tuple(pin - room.left for pin in pins),
        body.moved(-room.left, -room.top).centre,
    )
