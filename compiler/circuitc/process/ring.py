"""The `ring` section of a kit: the oscillator that every ONN is made of."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from circuitc.process.cells import OhmsRange, Range
from circuitc.spec.settings import Settings
from circuitc.spec.units import Amperes, Farads, Metres, NotNegative, Ohms, Positive, Volts


def load_range(coupling: Range) -> Range:
    """A node's load must leave room for a ballast that takes only a small share of it."""
    return coupling[0], coupling[1] / 40


class BehaviouralInverter(Settings):
    """A source of `-swing · tanh(gain · v)` behind a resistance, into a capacitance."""

    gain: Annotated[float, Field(gt=1, le=100)]
    swing: Annotated[Volts, Positive]
    resistance: Annotated[Ohms, Positive]
    capacitance: Annotated[Farads, Positive]


class PrintedInverter(Settings):
    """A transistor to ground under a load resistor. The next gate is its capacitance."""

    supply: str
    load: Annotated[Ohms, Positive]
    width: Annotated[Metres, Positive]
    length: Annotated[Metres, Positive]


class Ring(Settings):
    stages: Annotated[int, Field(ge=5, le=15)]
    behavioural: BehaviouralInverter | None = None
    printed: PrintedInverter | None = None
    coupling: OhmsRange
    """The least and the most resistance between two rings."""
    inlet_load: Annotated[Ohms, Positive]
    tap_load: Annotated[Ohms, Positive]
    """All that hangs on the node where couplings end, and on each where they start, in parallel.

    A ballast resistor makes up what the couplings leave.
    """
    max_drive: Annotated[Amperes, Positive]
    """The largest amplitude of an input current."""
    phase_margin: Annotated[float, NotNegative]
    """In degrees: how clearly the instruments must see an answer."""

    @model_validator(mode="after")
    def _can_oscillate(self) -> Self:
        if self.stages % 2 == 0:
            raise ValueError("a ring needs an odd number of `stages`")
        if (self.behavioural is None) == (self.printed is None):
            raise ValueError("give either a `behavioural` or a `printed` inverter")
        least, most = load_range(self.coupling)
        if not all(least <= load <= most for load in (self.inlet_load, self.tap_load)):
            raise ValueError("each load must lie from the least `coupling` to 1/40 of the most")
        return self

    @property
    def has_buffers(self) -> bool:
        """Only a behavioural kit has a part that couples one way."""
        return self.behavioural is not None
