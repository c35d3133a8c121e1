"""An ideal capacitor. No kit prints one yet, so it does not vary."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated, ClassVar, Literal

from pydantic import Field

from circuitc.devices.base import Capacitance, Device, Identifier, TwoTerminalSlot, Value
from circuitc.spec.units import FaradsRange, Range, exponent

if TYPE_CHECKING:
    from circuitc.kit import Kit


class Capacitor(Device):
    letter = "C"
    terminals = ("a", "b")
    units: ClassVar = {"farads": "F"}
    coefficients: ClassVar = {"capacitance": {"farads": 1}}
    elements = (Capacitance(("a", "b"), "capacitance"),)
    shorts: ClassVar = {"short": ("a", "b")}

    kind: Literal["capacitor"] = "capacitor"
    name: Annotated[str, Field(pattern=r"^C[A-Za-z0-9_]{1,30}$")]
    nets: tuple[Identifier, Identifier]
    farads: Value

    @property
    def spice(self) -> str:
        return exponent(self.farads)

    @property
    def bom_entry(self) -> dict[str, float | str]:
        return {"value": self.farads, "unit": "F"}

    @classmethod
    def require_printable(cls, kit: Kit, value: str, ends: Range) -> None:
        if kit.geometry:
            raise ValueError("the kit's layers make no capacitor")


class CapacitorSlot(TwoTerminalSlot):
    device = Capacitor

    kind: Literal["capacitor"] = "capacitor"
    farads: FaradsRange
