"""A printed resistor: a bar or a meander of one ink."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from circuitc.devices.base import Conductance, Device, Identifier, TwoTerminalSlot, Value
from circuitc.process.area import resistor_area
from circuitc.process.printable import nearest, printable_resistors, within
from circuitc.spec.settings import Settings
from circuitc.spec.units import OhmsRange, Range, exponent

if TYPE_CHECKING:
    from circuitc.kit import Kit
    from circuitc.process.sheets import Sheets


class ResistorShape(Settings):
    """How a resistor is drawn: a bar or, with more than one leg, a meander."""

    ink: str
    width: Value
    length: Value
    """Along the centre line, from contact to contact."""
    legs: Annotated[int, Field(ge=1)] = 1


class Resistor(Device):
    letter = "R"
    terminals = ("a", "b")
    units: ClassVar = {"ohms": "Ω"}
    coefficients: ClassVar = {"conductance": {"ohms": -1}}
    elements = (Conductance(("a", "b"), "conductance"),)
    shorts: ClassVar = {"short": ("a", "b")}

    kind: Literal["resistor"] = "resistor"
    name: Annotated[str, Field(pattern=r"^R[A-Za-z0-9_]{1,30}$")]
    nets: tuple[Identifier, Identifier]
    ohms: Value
    shape: ResistorShape | None = None
    """Absent where the kit has no geometry, and for wires."""

    @property
    def ink(self) -> str:
        return self.shape.ink if self.shape else ""

    @property
    def spice(self) -> str:
        return exponent(self.ohms)

    @property
    def bom_entry(self) -> dict[str, float | str]:
        entry: dict[str, float | str] = {"value": self.ohms, "unit": "ohm"}
        if shape := self.shape:
            entry |= {"ink": shape.ink, "width_m": shape.width, "length_m": shape.length}
        return entry

    @classmethod
    def vary(cls, parts: Sequence[Self], kit: Kit, sheets: Sheets) -> dict[str, np.ndarray]:
        conditions, count = sheets.conditions, len(parts)
        inks, ink_of = np.unique([part.ink for part in parts], return_inverse=True)
        resistance = sheets.within(conditions.tolerance, count)
        resistance *= sheets.within(conditions.sheet_ink, len(inks))[:, ink_of]
        if aging := kit.aging:
            age = sheets.age
            loss, time = sheets.uniform(*aging.loss, count), sheets.uniform(*aging.time, count)
            resistance /= 1 - loss + loss * np.exp(-age / time)
        return {"conductance": 1 / resistance}

    @classmethod
    def watts(cls, parts: Sequence[Self], kit: Kit, volts: np.ndarray) -> np.ndarray:
        return (volts[0] - volts[1]) ** 2 / [part.ohms for part in parts]

    def limits(self, kit: Kit) -> Mapping[str, Range]:
        inks = [kit.inks[self.ink]] if self.ink in kit.inks else kit.inks.values()
        ends = [end for ink in inks for end in ink.span]
        return {"ohms": (min(ends), max(ends))} if ends else {}

    @classmethod
    def require_printable(cls, kit: Kit, value: str, ends: Range) -> None:
        if kit.inks or kit.geometry:
            kit.ink_for(ends)

    @classmethod
    def grid(cls, kit: Kit, value: str, ends: Range) -> np.ndarray:
        if not kit.geometry:
            return super().grid(kit, value, ends)
        return within(printable_resistors(kit, kit.ink_for(ends)).ohms, ends)

    @classmethod
    def drawn(cls, parts: Sequence[Self], kit: Kit, ranges: Mapping[str, Range]) -> list[Self]:
        if not kit.geometry:
            return list(parts)
        ink = kit.ink_for(ranges["ohms"])
        table = printable_resistors(kit, ink)
        shapes = (
            ResistorShape(ink=ink, width=table.width[i], length=table.length[i], legs=table.legs[i])
            for i in nearest(table.ohms, [part.ohms for part in parts])
        )
        return [p.model_copy(update={"shape": s}) for p, s in zip(parts, shapes, strict=True)]

    @classmethod
    def area(cls, kit: Kit, ranges: Mapping[str, Range], values: Mapping[str, Any]) -> Any:
        return resistor_area(kit, values["ohms"], kit.ink_for(ranges["ohms"]))


class ResistorSlot(TwoTerminalSlot):
    device = Resistor

    kind: Literal["resistor"] = "resistor"
    ohms: OhmsRange
