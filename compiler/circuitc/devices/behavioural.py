"""Ideal stages that stand for no printed part. Their twins are in templates/onn/models.sp.j2."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from circuitc.compute.functions import tanh
from circuitc.compute.jit import inlined
from circuitc.compute.lanes import Lanes
from circuitc.devices.base import (
    Channel,
    Conductance,
    Constants,
    Device,
    Identifier,
    Law,
    Name,
    Slot,
)
from circuitc.spec.settings import Settings
from circuitc.spec.units import Farads, Ohms, Positive, Range, Volts

if TYPE_CHECKING:
    from circuitc.kit import Kit
    from circuitc.process.sheets import Sheets

_BUFFER_SIEMENS = 1e4
"""Nodal equations have no place for a resistance of zero, so a buffer gets a negligible one."""


class InverterModel(Settings):
    """A source of `-swing · tanh(gain · v)` behind a resistance, into a capacitance."""

    gain: Annotated[float, Field(gt=1, le=100)]
    swing: Annotated[Volts, Positive]
    resistance: Annotated[Ohms, Positive]
    capacitance: Annotated[Farads, Positive]


@inlined
def tanh_current(control: Lanes, gain: float) -> tuple[Lanes, Lanes]:
    """With its derivative."""
    level = tanh(gain * control)
    return level, gain * (1 - level * level)


def _model(kit: Kit) -> InverterModel:
    if not (kit.ring and kit.ring.behavioural):
        raise ValueError("the kit has no behavioural stages")
    return kit.ring.behavioural


class _Stage(Device):
    letter = "X"
    terminals = ("output", "input", "ground")

    name: Annotated[str, Field(pattern=r"^X[A-Za-z0-9_]{1,30}$")]
    nets: tuple[Identifier, Identifier, Identifier]

    @property
    def spice(self) -> str:
        return self.kind

    @classmethod
    def from_spice(cls, words: Sequence[str]) -> dict[str, float]:
        if list(words) != [cls.model_fields["kind"].default]:
            raise ValueError(words)
        return {}

    def limits(self, kit: Kit) -> Mapping[str, Range]:
        _model(kit)
        return {}


class Inverter(_Stage):
    coefficients: ClassVar = {"inverter_current": {}, "inverter_conductance": {}}
    elements = (
        Channel(("output", "input", "ground"), "inverter_current", Law.TANH),
        Conductance(("output", "ground"), "inverter_conductance"),
    )

    kind: Literal["inverter"] = "inverter"

    @classmethod
    def constants(cls, kit: Kit) -> Constants:
        return (_model(kit).gain, 0, 0, 0, 0)

    @classmethod
    def vary(cls, parts: Sequence[Self], kit: Kit, sheets: Sheets) -> dict[str, np.ndarray]:
        siemens = np.full((sheets.count, len(parts)), 1 / _model(kit).resistance)
        return {"inverter_current": _model(kit).swing * siemens, "inverter_conductance": siemens}

    @classmethod
    def watts(cls, parts: Sequence[Self], kit: Kit, volts: np.ndarray) -> np.ndarray:
        model, (output, control) = _model(kit), volts[:2] - volts[2]
        return (output + model.swing * np.tanh(model.gain * control)) ** 2 / model.resistance


class Buffer(_Stage):
    """It has zero output resistance, and draws no input current."""

    coefficients: ClassVar = {"buffer_conductance": {}}
    elements = (
        Channel(("output", "input", "ground"), "buffer_conductance", Law.LINEAR),
        Conductance(("output", "ground"), "buffer_conductance"),
    )

    kind: Literal["buffer"] = "buffer"

    @classmethod
    def vary(cls, parts: Sequence[Self], kit: Kit, sheets: Sheets) -> dict[str, np.ndarray]:
        return {"buffer_conductance": np.full((sheets.count, len(parts)), _BUFFER_SIEMENS)}


class _StageSlot(Slot):
    output: Name
    input: Name
    ground: Name


class InverterSlot(_StageSlot):
    device = Inverter

    kind: Literal["inverter"] = "inverter"


class BufferSlot(_StageSlot):
    device = Buffer

    kind: Literal["buffer"] = "buffer"
