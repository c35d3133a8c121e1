"""Cells as data: each is a chain of one parameterised stage."""

from typing import Annotated, Literal, Self

from pydantic import AfterValidator, Field, model_validator

from circuitc.spec.settings import Settings
from circuitc.spec.units import Metres, Ohms

Range = tuple[float, float]
Slot = Literal["load", "source_low", "source_high", "gate_series", "gate_low"]
RESISTOR_SLOTS: tuple[Slot, ...] = ("load", "source_low", "source_high", "gate_series", "gate_low")


def _ordered(ends: Range) -> Range:
    if not 0 < ends[0] <= ends[1]:
        raise ValueError("expected [least, most], both above zero")
    return ends


Ordered = AfterValidator(_ordered)
OhmsRange = Annotated[tuple[Ohms, Ohms], Ordered]
MetresRange = Annotated[tuple[Metres, Metres], Ordered]


class Stage(Settings):
    """One transistor between two rails, with its drain on the output.

    A series resistor that is left out (`gate_series`, `source_low`) is a wire.
    """

    high: str
    low: str
    width: MetresRange
    length: MetresRange
    load: OhmsRange
    """From the high rail to the output."""
    source_low: OhmsRange | None = None
    """From the source to the low rail. Alone, it is left out where it is too small to matter."""
    source_high: OhmsRange | None = None
    """From the high rail to the source."""
    gate_series: OhmsRange | None = None
    """From the input to the gate."""
    gate_low: OhmsRange | None = None
    """From the gate to the low rail."""
    larger: tuple[tuple[Slot, Slot], ...] = ()
    """Pairs of resistors of which the first must be the larger."""

    @property
    def ranges(self) -> dict[str, Range]:
        """The range of every value that sizes this stage: resistors, then width and length."""
        slots = (*RESISTOR_SLOTS, "width", "length")
        return {slot: ends for slot in slots if (ends := getattr(self, slot))}

    @model_validator(mode="after")
    def _is_complete(self) -> Self:
        if self.source_high and not self.source_low:
            raise ValueError("`source_high` needs `source_low` to form a divider")
        for large, small in self.larger:
            if large not in self.ranges or small not in self.ranges:
                raise ValueError(f"`larger` compares {large} and {small}; give both a range")
            if self.ranges[large][0] <= self.ranges[small][0]:
                raise ValueError(f"the range of {large} must start above that of {small}")
        return self


class Cell(Settings):
    description: str = ""
    stages: Annotated[tuple[Stage, ...], Field(min_length=1, max_length=4)]

    @property
    def inverting(self) -> "Cell":
        """This cell for the job of a negative weight: an even chain loses its last stage."""
        if len(self.stages) % 2:
            return self
        return self.model_copy(update={"stages": self.stages[:-1]})


class Crossbar(Settings):
    """What a pNN is built from, unless its task says otherwise."""

    resistance: OhmsRange
    high: str
    low: str
    """A column's bias resistors run to these rails, and inputs swing between them."""
    activation: str
    negation: str
