"""The `inks` and `aging` sections of a kit."""

from typing import Annotated

from circuitc.spec.settings import Settings
from circuitc.spec.units import Fraction, NotNegative, Ohms, Ordered, Positive, Range, Seconds


class Ink(Settings):
    sheet_resistance: Annotated[Ohms, Positive]
    squares: Annotated[Range, Ordered]
    """The shortest and the longest resistor that may be drawn."""
    contact_resistance: Annotated[float, NotNegative] = 0.0
    """Of one contact, times its width: ohm-metres."""

    @property
    def span(self) -> Range:
        return (self.squares[0] * self.sheet_resistance, self.squares[1] * self.sheet_resistance)


class Aging(Settings):
    """A resistor keeps `1 - loss + loss * exp(-age / time)` of its conductance.

    Each resistor draws its own loss and time from these ranges.
    """

    loss: tuple[Fraction, Fraction]
    time: Annotated[tuple[Seconds, Seconds], Ordered]
