"""The kinds of device. Each has a file of its own, and is listed here."""

from collections.abc import Sequence
from typing import Annotated

from pydantic import Field

from circuitc.compute.jit import inlined
from circuitc.compute.lanes import Lanes, single
from circuitc.devices.base import Constants, Device, Identifier, Law, Name, Slot, Value
from circuitc.devices.behavioural import Buffer, BufferSlot, Inverter, InverterSlot, tanh_current
from circuitc.devices.capacitor import Capacitor, CapacitorSlot
from circuitc.devices.resistor import Resistor, ResistorShape, ResistorSlot
from circuitc.devices.transistor import Transistor, TransistorSlot, drain_current

__all__ = [
    "KINDS",
    "Buffer",
    "Capacitor",
    "CellPart",
    "Device",
    "Identifier",
    "Inverter",
    "Name",
    "Part",
    "Resistor",
    "ResistorShape",
    "Slot",
    "Transistor",
    "Value",
    "channel_current",
    "read_part",
]

KINDS: tuple[type[Device], ...] = (Resistor, Capacitor, Transistor, Inverter, Buffer)
Part = Annotated[Resistor | Capacitor | Transistor | Inverter | Buffer, Field(discriminator="kind")]
CellPart = Annotated[
    ResistorSlot | CapacitorSlot | TransistorSlot | InverterSlot | BufferSlot,
    Field(discriminator="kind"),
]

_TRANSISTOR, _TANH = Law.TRANSISTOR.value, Law.TANH.value


@inlined
def channel_current(
    law: int, control: Lanes, across: Lanes, first: Lanes, second: Lanes, constants: Constants
) -> tuple[Lanes, Lanes, Lanes]:
    """A channel's current, with its derivatives by the controlling volts and by those across it."""
    if law == _TRANSISTOR:
        return drain_current(control, across, first, second, constants)
    if law == _TANH:
        current, slope = tanh_current(control, constants[0])
        return current, slope, single(0)
    return 0 - control, single(-1), single(0)


def read_part(words: Sequence[str]) -> Device:
    """The part on a netlist's line, from its lower-case words. Raises ValueError if it has none."""
    name = words[0].upper()
    for kind in KINDS:
        if name[0] == kind.letter:
            nets, rest = words[1 : 1 + len(kind.terminals)], words[1 + len(kind.terminals) :]
            try:
                return kind.model_validate({"name": name, "nets": nets, **kind.from_spice(rest)})
            except ValueError:
                continue
    raise ValueError(name)
