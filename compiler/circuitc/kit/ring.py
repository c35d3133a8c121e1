"""The `ring` section of a kit: the oscillator that every ONN is made of."""

from typing import Annotated, Self

from pydantic import Field, model_validator

from circuitc.devices import CellPart
from circuitc.devices.behavioural import BufferSlot, InverterModel, InverterSlot
from circuitc.devices.capacitor import CapacitorSlot
from circuitc.devices.resistor import ResistorSlot
from circuitc.devices.transistor import TransistorSlot
from circuitc.kit.cells import INPUT, OUTPUT, Cell
from circuitc.spec.settings import Settings
from circuitc.spec.units import Amperes, Metres, NotNegative, Ohms, OhmsRange, Positive, Range


def load_range(coupling: Range) -> Range:
    """A node's load must leave room for a ballast that takes only a small share of it."""
    return coupling[0], coupling[1] / 40


class PrintedInverter(Settings):
    """A transistor to ground under a load resistor. The next gate is its capacitance."""

    supply: str
    load: Annotated[Ohms, Positive]
    width: Annotated[Metres, Positive]
    length: Annotated[Metres, Positive]


class Ring(Settings):
    stages: Annotated[int, Field(ge=5, le=15)]
    behavioural: InverterModel | None = None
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

    def stage(self, ground: str) -> Cell:
        """One inverter of the ring. It is built with the least value of each range."""
        parts: dict[str, CellPart]
        if printed := self.printed:
            # The ranges leave room to round each size up to the print grid.
            width, length = ((size, 2 * size) for size in (printed.width, printed.length))
            ohms = (printed.load, printed.load)
            parts = {
                "inverter": TransistorSlot(
                    drain=OUTPUT, gate=INPUT, source=ground, width=width, length=length
                ),
                "load": ResistorSlot(between=(printed.supply, OUTPUT), ohms=ohms),
            }
        else:
            assert self.behavioural
            farads = (self.behavioural.capacitance, self.behavioural.capacitance)
            parts = {
                "inverter": InverterSlot(output=OUTPUT, input=INPUT, ground=ground),
                "delay": CapacitorSlot(between=(OUTPUT, ground), farads=farads),
            }
        return Cell(parts=parts)

    def levels(self, rails: dict[str, float]) -> Range:
        """The least and the most volts that a stage puts out."""
        if self.printed:
            return min(0.0, rails[self.printed.supply]), max(0.0, rails[self.printed.supply])
        assert self.behavioural
        return -self.behavioural.swing, self.behavioural.swing

    def buffer(self, ground: str) -> Cell | None:
        """A cell that couples one way, where the kit has one."""
        part = BufferSlot(output=OUTPUT, input=INPUT, ground=ground)
        return Cell(parts={"stage": part}) if self.behavioural else None
