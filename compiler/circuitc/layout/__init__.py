"""From a circuit to shapes on a substrate."""

from dataclasses import dataclass, replace
from itertools import islice, product

from circuitc.circuit.design import Design
from circuitc.errors import InputError
from circuitc.kit import Kit
from circuitc.layout import die
from circuitc.layout.block import draw_block
from circuitc.layout.coupons import Coupon, coupons, coupons_for, routed
from circuitc.layout.drawing import Box, Drawing, drawn, overlay
from circuitc.process.area import require_room
from circuitc.process.geometry import DESIGNATOR, METAL, OUTLINE, PAD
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
    tests = [routed(rules, coupon, circuit.supplies) for coupon in coupons_for(design, options)]

    block = draw_block(rules, circuit, _room(rules, tests))
    drawing, shelf = _die(rules, block, tests)
    x, y = (drawing.boxes[OUTLINE][0] - block.bounds)[:2].tolist()
    placed = (replace(c, drawing=d.moved(x, y)) for c, d in zip(tests, shelf, strict=True))
    copies = _copies(rules, drawing.bounds, options)
    return Layout(circuit.name, rules, drawing, block.bounds.moved(x, y), tuple(placed), copies)


def _die(rules: Rules, block: Drawing, tests: list[Coupon]) -> tuple[Drawing, list[Drawing]]:
    """The circuit with its coupons and marks; and the coupons, as placed beside the block."""
    shelf = die.shelved(rules, [coupon.drawing for coupon in tests], block.bounds)
    content = overlay([block, drawn({OUTLINE: [block.bounds]}), *shelf])
    return die.at(rules, overlay([content, *die.marks(rules, content.bounds)]), 0, 0), shelf


def _room(rules: Rules, tests: list[Coupon]) -> tuple[float, float]:
    """What the marks and one line of coupons leave of the substrate."""
    substrate, gap = rules.geometry.substrate, die.spacing(rules)
    beside = 2 * (die.mark_column(rules).bounds.width + gap)
    above = max((coupon.drawing.bounds.height + 2 * gap for coupon in tests), default=0)
    width, height = rules.units(substrate.width), rules.units(substrate.height)
    return max(1, width - beside), max(1, height - above)


def require_copies(kit: Kit, options: LayoutOptions, pads: int = 3) -> None:
    """Refuse, before any training, more copies than fit even if the circuit is only its pads."""
    if kit.geometry is None or options.copies in (1, "fill"):
        return
    rules = rules_of(kit)
    tests = coupons(kit) if options.coupons else []
    # A wider circuit lets the coupons lie in fewer lines, so every width is tried.
    pitch, length = (rules.units(x) for x in (kit.geometry.pads.pitch, kit.geometry.pads.length))
    widest = max(sum(c.drawing.bounds.width + 2 * pitch for c in tests), (pads + 1) * pitch)
    most = 0
    for width in range((pads - 1) * pitch, widest, die.spacing(rules)):
        size = _die(rules, drawn({METAL: [Box(0, 0, width, length)]}), tests)[0].bounds
        most = max(most, len(copies_on_sheet(rules, size.right, size.top)))
    if int(options.copies) > most:
        raise InputError(
            f"layout.copies: {_substrate(rules)} holds at most {most} dies, however small the "
            "circuit; ask for fewer, or for fill"
        )


def copies_on_sheet(rules: Rules, width: int, height: int) -> list[tuple[int, int]]:
    """The lower left corner of each die of this size that the substrate holds, line by line."""
    substrate, lane = rules.geometry.substrate, 2 * die.spacing(rules)
    xs = range(0, rules.units(substrate.width) - width + 1, rules.whole(width) + lane)
    ys = range(0, rules.units(substrate.height) - height + 1, rules.whole(height) + lane)
    return [(x, y) for y, x in islice(product(ys, xs), MAX_COPIES)]


def _copies(rules: Rules, size: Box, options: LayoutOptions) -> tuple[tuple[int, int], ...]:
    fitting, sheet = copies_on_sheet(rules, size.right, size.top), _substrate(rules)
    wanted = len(fitting) if options.copies == "fill" else options.copies
    taken = f"{rules.metres(size.right) * 1e3:.1f} × {rules.metres(size.top) * 1e3:.1f} mm"
    if not fitting:
        raise InputError(f"the layout takes {taken} and exceeds {sheet}; use a smaller network")
    if wanted > len(fitting):
        raise InputError(
            f"layout.copies: {sheet} holds {len(fitting)} dies of {taken}; ask for fewer"
        )
    return tuple(fitting[:wanted])


def _substrate(rules: Rules) -> str:
    substrate = rules.geometry.substrate
    return f"the kit's {substrate.width * 1e3:g} × {substrate.height * 1e3:g} mm substrate"
