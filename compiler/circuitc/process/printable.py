"""The resistors and channels that a kit can really draw.

Widths are whole drops. Lengths are set by the metal's edges, which have the finer grid.
"""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import lru_cache
from typing import TYPE_CHECKING, Any

import numpy as np

from circuitc.errors import InputError
from circuitc.process.geometry import METAL, SEMICONDUCTOR
from circuitc.process.inks import Ink
from circuitc.process.rules import Rules, round_up, rules_of
from circuitc.spec.units import Range, pretty

if TYPE_CHECKING:
    from circuitc.kit import Kit

CORNER_SQUARES = 0.56
"""Current crowds the inside of a right-angled corner, so it counts as less than a square."""

_STEPS_PER_BAR = 100
"""A bar this many steps long can be set to 1%."""


def nearest(grid: np.ndarray, values: Any) -> np.ndarray:
    """For each value, the position in a sorted grid that is closest in ratio."""
    above = np.searchsorted(grid, values).clip(max=len(grid) - 1)
    below = (above - 1).clip(min=0)
    return np.where(np.square(values) <= grid[below] * grid[above], below, above)


def within(grid: np.ndarray, ends: Range) -> np.ndarray:
    """A sorted grid's values in a range or, if it has none there, the nearest one."""
    first, last = np.searchsorted(grid, [ends[0] * (1 - 1e-9), ends[1] * (1 + 1e-9)])
    return grid[first:last] if first < last else grid[nearest(grid, [ends[0]])]


def three_figures(ends: Range) -> np.ndarray:
    """The grid of a part that has no geometry."""
    low, high = (math.floor(math.log10(end)) - 2 for end in ends)
    grid = [float(f"{m}e{power}") for power in range(low, high + 1) for m in range(100, 1000)]
    return within(np.array(grid), ends)


def resistance(ink: Ink, width: Any, length: Any, corners: Any) -> Any:
    """Ohms of a track, from its width and the length of its centre line in metres."""
    squares = length / width - corners * (1 - CORNER_SQUARES)
    return ink.sheet_resistance * squares + 2 * ink.contact_resistance / width


@dataclass(frozen=True)
class Meander:
    """How a track of an ink's least width folds into hanging loops, in grid units."""

    rules: Rules
    ink: str

    @property
    def width(self) -> int:
        return max(self.rules.width[self.ink], self.rules.overlap)

    @property
    def contact(self) -> int:
        """The width of the metal under each end."""
        return max(self.width + 2 * self.rules.enclosure, self.rules.wire)

    @property
    def depth(self) -> int:
        """Of the deepest loop."""
        asked = self.rules.whole(self.rules.units(self.rules.geometry.resistor_height))
        return max(asked, 5 * self.pitch(4))

    def pitch(self, legs: int) -> int:
        """From leg to leg. A single loop opens wider, to keep its two contacts apart."""
        rules = self.rules
        between_contacts = 2 * self.contact + max(rules.space[METAL], rules.clearance)
        across = max(rules.pitch + rules.wire, between_contacts)
        spread = rules.whole((across - self.width - 2 * rules.enclosure) / (legs - 1))
        return max(self.width + rules.space[self.ink], spread)

    def length(self, legs: int, depth: int) -> int:
        """Of the centre line, when every loop has this depth."""
        necks = self.width + 2 * self.rules.clearance
        return legs * (depth - self.width) + (legs - 1) * self.pitch(legs) + necks

    def legs(self, lengths: np.ndarray) -> np.ndarray:
        """The fewest legs that hold each length."""
        counts, longest = [1], [self.length(2, 2 * self.width) - 1]
        while longest[-1] < lengths.max():
            counts.append(2 * len(counts))
            longest.append(self.length(counts[-1], self.depth))
        return np.array(counts)[np.searchsorted(longest, lengths)]


@dataclass(frozen=True)
class Resistors:
    """Every resistor that one ink can draw, by rising value. Sizes are in metres."""

    ohms: np.ndarray
    width: np.ndarray
    length: np.ndarray
    legs: np.ndarray


def printable_resistors(kit: Kit, ink: str) -> Resistors:
    table = _resistors(Meander(rules_of(kit), ink), kit.inks[ink])
    if not len(table.ohms):
        raise InputError(f'kit "{kit.name}": inks.{ink}.squares: none is on the grid; widen it')
    return table


@lru_cache(maxsize=16)
def _resistors(meander: Meander, ink: Ink) -> Resistors:
    width, length = _sizes(meander, ink.squares)
    legs = np.where(width == meander.width, meander.legs(length), 1)
    squares = length / width - 2 * (legs - 1) * (1 - CORNER_SQUARES)
    least, most = ink.squares
    allowed = np.flatnonzero((squares >= least * (1 - 1e-9)) & (squares <= most * (1 + 1e-9)))
    width, length = (np.round(size * meander.rules.geometry.grid, 12) for size in (width, length))
    ohms = np.round(resistance(ink, width, length, 2 * (legs - 1)), 4)
    kept = allowed[np.unique(ohms[allowed], return_index=True)[1]]
    return Resistors(ohms[kept], width[kept], length[kept], legs[kept])


def _sizes(meander: Meander, squares: Range) -> tuple[np.ndarray, np.ndarray]:
    """Widths and lengths: the narrowest track first, then wider bars for ever fewer squares."""
    rules = meander.rules
    shortest = round_up(max(meander.width, rules.space[METAL]), rules.fine)
    trimmable = max(shortest, min(_STEPS_PER_BAR * rules.fine, meander.depth // 2))
    trimmable = round_up(trimmable, rules.fine)
    widest = max(min(trimmable / squares[0], 2 * meander.depth), shortest / squares[0])
    widest = max(meander.width, rules.whole(widest))
    # Corners take less than a tenth of the squares.
    longest = 1.1 * (squares[1] + 2) * meander.width
    widths, lengths = [], []
    for width in range(meander.width, widest + 1, rules.drop):
        start = shortest if width == widest else trimmable
        lengths.append(np.arange(start, max(longest, start + 1), rules.fine).astype(int))
        widths.append(np.full(len(lengths[-1]), width))
        longest = trimmable * (width + rules.drop) / width
    return np.concatenate(widths), np.concatenate(lengths)


def channel_sizes(kit: Kit, ends: Range, side: str) -> np.ndarray:
    """The widths or lengths within a range that are on the grid and obey the rules, sorted."""
    rules = rules_of(kit)
    if side == "width":
        step, least = rules.drop, max(rules.width[SEMICONDUCTOR], rules.overlap)
    else:
        step, least = rules.fine, rules.space[METAL]
    low, high = (end / rules.geometry.grid for end in ends)
    sizes = np.arange(round_up(max(low, least), step), high + 1e-6, step)
    if not len(sizes):
        raise InputError(
            f'kit "{kit.name}": no channel {side} from {pretty(ends[0], "m")} to '
            f"{pretty(ends[1], 'm')} can be drawn: the least is {pretty(rules.metres(least), 'm')}"
            f" and the step {pretty(rules.metres(step), 'm')}; widen the cell's range"
        )
    return np.round(sizes * rules.geometry.grid, 12)
