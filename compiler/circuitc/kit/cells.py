"""Cells: small netlists of devices with named, ranged values."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from circuitc.devices import CellPart, Name
from circuitc.errors import suggest
from circuitc.spec.settings import Settings
from circuitc.spec.units import OhmsRange, Range

INPUT, OUTPUT = "in", "out"
MAX_PARTS = 40


class Cell(Settings):
    """A netlist from the net `in` to the net `out`. A net is a rail, or else the cell's own."""

    description: str = ""
    parts: Annotated[dict[Name, CellPart], Field(min_length=1, max_length=MAX_PARTS)]
    larger: tuple[tuple[Name, Name], ...] = ()
    """Pairs of resistors of which the first must be the larger."""
    negligible: tuple[tuple[Name, Name], ...] = ()
    """Pairs of resistors. The first becomes a wire where it is a small fraction of the second."""
    inverted: Name | None = None
    """A net that carries the inverted input. For a negative weight, the cell ends there."""

    @property
    def nets(self) -> list[str]:
        return list(dict.fromkeys(net for part in self.parts.values() for net in part.wiring))

    @property
    def ranges(self) -> dict[tuple[str, str], Range]:
        """Of every value, by its part's name and its own."""
        named = self.parts.items()
        return {(name, value): ends for name, part in named for value, ends in part.ranges.items()}

    def as_negation(self, rails: set[str]) -> "Cell":
        """Without all that follows the `inverted` net."""
        if not self.inverted:
            return self
        kept, beyond = dict(self.parts), {OUTPUT}
        while reached := [name for name, part in kept.items() if beyond & set(part.wiring)]:
            beyond |= {net for name in reached for net in kept.pop(name).wiring}
            beyond -= {INPUT, self.inverted, *rails}
        return Cell(
            parts={name: part.rewired({self.inverted: OUTPUT}) for name, part in kept.items()},
            larger=tuple(pair for pair in self.larger if {*pair} <= kept.keys()),
            negligible=tuple(pair for pair in self.negligible if {*pair} <= kept.keys()),
        )

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        for net in filter(None, (INPUT, OUTPUT, self.inverted)):
            if net not in self.nets:
                raise ValueError(f"no part is on the net `{net}`")
        ohms = {name: ends for (name, value), ends in self.ranges.items() if value == "ohms"}
        for name in (name for pair in self.larger + self.negligible for name in pair):
            if name not in ohms:
                raise ValueError(f'"{name}" is no resistor of this cell; {suggest(name, ohms)}')
        for large, small in self.larger:
            if ohms[large][0] <= ohms[small][0]:
                raise ValueError(f"the range of {large} must start above that of {small}")
        return self


class Crossbar(Settings):
    """What a pNN is built from, unless its task says otherwise."""

    resistance: OhmsRange
    high: str
    low: str
    """A column's bias resistors run to these rails, and inputs swing between them."""
    activation: str
    negation: str
