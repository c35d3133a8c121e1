"""From a circuit to shapes on a substrate."""

from dataclasses import dataclass, replace

from circuitc.circuit.design import Design
from circuitc.errors import InputError
from circuitc.layout import die
from circuitc.layout.block import draw_block
from circuitc.layout.coupons import Coupon, coupons, ring_coupon
from circuitc.layout.drawing import Box, Drawing, drawn, overlay
from circuitc.process.area import require_room
from circuitc.process.geometry import DESIGNATOR, OUTLINE, PAD
from circuitc.process.rules import Rules, rules_of
from circuitc.spec.layout import MAX_COPIES, LayoutOptions

Point = tuple[float, float]


@dataclass(frozen=True)
class Layout:
    """One die, in grid units from its lower left corner."""

    name: str
    rules: Rules
    drawing: Drawing
    outline: Box
    """Around the circuit and its pads."""
    coupons: tuple[Coupon, ...]
    copies: tuple[tuple[int, int], ...]
    """Where the die is repeated on the sheet."""

    @property
    def area(self) -> float:
        """Of the outline, in m²."""
        return self.rules.metres(self.outline.width) * self.rules.metres(self.outline.height)

    @property
    def positions(self) -> dict[str, Point]:
        """The centre of each part and coupon, in metres."""
        return self._labelled(DESIGNATOR)

    @property
    def pads(self) -> dict[str, Point]:
        """The centre of each pad in metres: the circuit's from left to right, then the coupons'."""
        return self._labelled(PAD)

    def _labelled(self, layer: str) -> dict[str, Point]:
        metres, labels = self.rules.metres, self.drawing.labels
        return {text: (metres(x), metres(y)) for on, text, x, y in labels if on == layer}


def lay_out(design: Design, options: LayoutOptions) -> Layout:
    kit, circuit = design.kit, design.circuit
    rules = rules_of(kit)
    require_room(kit, 0.0, len(circuit.ports))
    tests = coupons(kit) if options.coupons else []
    if options.coupons and design.network == "onn":
        tests.append(ring_coupon(kit, circuit))

    block = draw_block(rules, circuit, _room(rules, tests))
    shelf = die.shelved(rules, [coupon.drawing for coupon in tests], block.bounds)
    content = overlay([block, drawn({OUTLINE: [block.bounds]}), *shelf])
    drawing = die.at(rules, overlay([content, *die.marks(rules, content.bounds)]), 0, 0)
    x, y = (drawing.boxes[OUTLINE][0] - block.bounds)[:2].tolist()
    placed = (replace(c, drawing=d.moved(x, y)) for c, d in zip(tests, shelf, strict=True))
    copies = _copies(rules, drawing.bounds, options)
    return Layout(circuit.name, rules, drawing, block.bounds.moved(x, y), tuple(placed), copies)


def _room(rules: Rules, tests: list[Coupon]) -> tuple[float, float]:
    """What the marks and one line of coupons leave of the substrate."""
    substrate, gap = rules.geometry.substrate, die.spacing(rules)
    beside = 2 * (die.mark_column(rules).bounds.width + gap)
    above = max((coupon.drawing.bounds.height + 2 * gap for coupon in tests), default=0)
    return max(1, rules.units(substrate.width) - beside), max(
        1, rules.units(substrate.height) - above
    )


def _copies(rules: Rules, size: Box, options: LayoutOptions) -> tuple[tuple[int, int], ...]:
    substrate, lane = rules.geometry.substrate, 2 * die.spacing(rules)
    xs = range(0, rules.units(substrate.width) - size.right + 1, rules.whole(size.right) + lane)
    ys = range(0, rules.units(substrate.height) - size.top + 1, rules.whole(size.top) + lane)
    fitting = min(len(xs) * len(ys), MAX_COPIES)
    wanted = fitting if options.copies == "fill" else options.copies
    sheet = f"the kit's {substrate.width * 1e3:g} × {substrate.height * 1e3:g} mm substrate"
    taken = f"{rules.metres(size.right) * 1e3:.1f} × {rules.metres(size.top) * 1e3:.1f} mm"
    if not fitting:
        raise InputError(f"the layout takes {taken} and exceeds {sheet}; use a smaller network")
    if wanted > fitting:
        raise InputError(f"layout.copies: {sheet} holds {fitting} dies of {taken}; ask for fewer")
    return tuple((xs[copy % len(xs)], ys[copy // len(xs)]) for copy in range(wanted))
