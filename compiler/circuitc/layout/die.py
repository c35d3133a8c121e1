"""What surrounds the circuit on its die: coupons above it, and alignment marks at two corners."""

from circuitc.layout.drawing import Box, Drawing, drawn, overlay
from circuitc.process.geometry import METAL
from circuitc.process.rules import Rules


def spacing(rules: Rules) -> int:
    """Between the things on a die, and between dies."""
    return rules.whole(max(rules.units(rules.geometry.pads.pitch) / 2, *rules.space.values()))


def shelved(rules: Rules, drawings: list[Drawing], outline: Box) -> list[Drawing]:
    """In centred lines above the outline, each as wide as it or a third of their total width."""
    gap = spacing(rules)
    widths = [rules.whole(drawing.bounds.width) + gap for drawing in drawings]
    most = max(outline.width + gap, sum(widths) // 3, *widths, 0)
    lines: list[list[int]] = [[]]
    for index, width in enumerate(widths):
        if sum(widths[i] for i in lines[-1]) + width > most:
            lines.append([])
        lines[-1].append(index)
    placed: list[Drawing] = []
    floor = outline.top + 2 * gap
    for line in filter(None, lines):
        left = outline.centre[0] - (sum(widths[i] for i in line) - gap) // 2
        for index in line:
            placed.append(at(rules, drawings[index], left, floor))
            left += widths[index]
        floor = max(drawing.bounds.top for drawing in placed) + gap
    return placed


def at(rules: Rules, drawing: Drawing, left: int, bottom: int) -> Drawing:
    """Moved by whole drops, to start at this corner or just past it."""
    bounds = drawing.bounds
    return drawing.moved(rules.whole(left - bounds.left), rules.whole(bottom - bounds.bottom))


def marks(rules: Rules, content: Box) -> list[Drawing]:
    """Two sets, far apart, so that they show rotation as well as shift."""
    column = mark_column(rules)
    size, gap = column.bounds, spacing(rules)
    return [
        at(rules, column, content.left - gap - size.width, content.bottom),
        at(rules, column, content.right + gap, max(content.bottom, content.top - size.height)),
    ]


def mark_column(rules: Rules) -> Drawing:
    """A metal cross for the camera, then each later layer's cross between four metal squares."""
    square = max(rules.pitch, rules.whole(rules.width[METAL]))
    pieces: list[Drawing] = []
    for layer in rules.geometry.layers:
        half = rules.whole(max(rules.width[layer], rules.wire) / 2)
        inner = half + rules.whole(max(rules.clearance, rules.space[METAL] / 2))
        reach = inner + square
        shapes = {layer: [Box(-reach, -half, reach, half), Box(-half, -reach, half, reach)]}
        if layer != METAL:
            corners = [(x, y) for x in (-reach, inner) for y in (-reach, inner)]
            shapes[METAL] = [Box(0, 0, square, square).moved(x, y) for x, y in corners]
        floor = pieces[-1].bounds.top + rules.whole(spacing(rules) / 2) if pieces else 0
        pieces.append(drawn(shapes).moved(0, floor + reach))
    return overlay(pieces)
