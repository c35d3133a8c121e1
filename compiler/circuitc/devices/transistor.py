"""A thin-film transistor. Its equation's only twin is templates/models.sp.j2.

    F(u) = (softness · ln(1 + exp(u / softness))) ^ exponent
    Id   = current · W/L · [F(Vgs − Vth) − F(Vgs − Vth − saturation · Vds)] + off · W/L · Vds

A p-type transistor is the mirror image: its voltages, threshold and current change sign.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import Field

from circuitc.compute.functions import exp, log, log1p
from circuitc.compute.jit import inlined, kernel
from circuitc.compute.lanes import (
    Lanes,
    from_blocks,
    if_negative,
    in_blocks,
    least,
    load,
    magnitude,
    most,
    single,
    store,
)
from circuitc.devices.base import (
    Capacitance,
    Channel,
    Conductance,
    Constants,
    Device,
    Identifier,
    Law,
    Name,
    Slot,
    Value,
    spice_number,
)
from circuitc.process.area import transistor_area
from circuitc.process.printable import channel_sizes
from circuitc.spec.settings import AnyCase, Settings
from circuitc.spec.units import Amperes, MetresRange, Positive, Range, Siemens, Volts, exponent

if TYPE_CHECKING:
    from circuitc.kit import Kit
    from circuitc.process.sheets import Sheets


class TransistorModel(Settings):
    """A kit's `transistor` section: the equation's parameters, and the device's limits."""

    polarity: Annotated[Literal["n", "p"], AnyCase] | None = None
    """n, unless the kit looks like one for p-type; then it must be given."""
    current: Annotated[Amperes, Positive]
    threshold: Volts
    softness: Annotated[Volts, Positive]
    saturation: Annotated[float, Positive]
    exponent: Annotated[float, Field(ge=1, le=4)]
    off_conductance: Annotated[Siemens, Positive]
    """From drain to source, per unit of W/L."""
    gate_capacitance: Annotated[float, Positive]
    """Farads per square metre of channel."""
    width: MetresRange
    length: MetresRange
    max_gate_source: Annotated[Volts, Positive]
    max_drain_source: Annotated[Volts, Positive]

    @property
    def constants(self) -> Constants:
        sign = -1.0 if self.polarity == "p" else 1.0
        return sign, self.current, self.saturation, self.exponent, self.off_conductance

    def characteristics(self, vgs: Any, vds: Any) -> np.ndarray:
        """Id, gm and gds per unit of W/L, stacked, for arrays of voltages."""
        vgs, vds = np.broadcast_arrays(vgs, vds)
        points = in_blocks(np.column_stack([vgs.ravel(), vds.ravel(), vds.ravel()]).astype(float))
        _characteristics(points, self.threshold, self.softness, self.constants)
        return from_blocks(points, vds.size).T.reshape(3, *vds.shape)


@inlined
def _turn_on(overdrive: Lanes, softness: Lanes, power: float) -> tuple[Lanes, Lanes]:
    x = most(overdrive / softness, -20.0)
    decay = exp(0 - least(magnitude(x), 20.0))
    softplus = softness * (most(x, 0.0) + log1p(decay))
    lower_power = exp((power - 1) * log(softplus))
    sigmoid = if_negative(x, decay, 1.0) / (1 + decay)
    return lower_power * softplus, power * lower_power * sigmoid


@inlined
def drain_current(
    vgs: Lanes, vds: Lanes, threshold: Lanes, softness: Lanes, constants: Constants
) -> tuple[Lanes, Lanes, Lanes]:
    """Id per unit of W/L, with its derivatives by Vgs and by Vds."""
    sign, current, saturation, power, off = constants
    overdrive = sign * (vgs - threshold)
    forward, forward_slope = _turn_on(overdrive, softness, power)
    reverse, reverse_slope = _turn_on(overdrive - sign * saturation * vds, softness, power)
    return (
        sign * current * (forward - reverse) + off * vds,
        current * (forward_slope - reverse_slope),
        current * saturation * reverse_slope + off,
    )


@kernel
def _characteristics(
    points: np.ndarray, threshold: float, softness: float, constants: Constants
) -> None:
    for row in range(0, 3 * len(points), 3):
        vgs, vds = single(load(points, row)), single(load(points, row + 1))
        current, gm, gds = drain_current(vgs, vds, single(threshold), single(softness), constants)
        store(points, row, current)
        store(points, row + 1, gm)
        store(points, row + 2, gds)


def _model(kit: Kit) -> TransistorModel:
    if not kit.transistor:
        raise ValueError("the kit has no transistor")
    return kit.transistor


class Transistor(Device):
    letter = "X"
    terminals = ("drain", "gate", "source")
    units: ClassVar = {"width": "m", "length": "m"}
    coefficients: ClassVar = {
        "strength": {"width": 1, "length": -1},
        "gate_capacitance": {"width": 1, "length": 1},
        "threshold": {},
        "softness": {},
        "gate_leak": {},
    }
    elements = (
        Channel(("drain", "gate", "source"), "strength", Law.TRANSISTOR, ("threshold", "softness")),
        Capacitance(("gate", "source"), "gate_capacitance"),
        Conductance(("gate", "source"), "gate_leak"),
    )
    shorts: ClassVar = {
        "drain-gate short": ("drain", "gate"),
        "gate-source short": ("gate", "source"),
        "drain-source short": ("drain", "source"),
    }

    kind: Literal["transistor"] = "transistor"
    name: Annotated[str, Field(pattern=r"^X[A-Za-z0-9_]{1,30}$")]
    nets: tuple[Identifier, Identifier, Identifier]
    width: Value
    length: Value

    @property
    def drain(self) -> str:
        return self.net("drain")

    @property
    def gate(self) -> str:
        return self.net("gate")

    @property
    def source(self) -> str:
        return self.net("source")

    @property
    def spice(self) -> str:
        return f"egt w={exponent(self.width)} l={exponent(self.length)}"

    @classmethod
    def from_spice(cls, words: Sequence[str]) -> dict[str, float]:
        match [word.split("=") for word in words]:
            case [["egt"], ["w", width], ["l", length]]:
                return {"width": spice_number(width), "length": spice_number(length)}
        raise ValueError(words)

    @property
    def bom_entry(self) -> dict[str, float | str]:
        sizes = {"width_m": self.width, "length_m": self.length}
        return {"value": self.width / self.length, "unit": "W/L", **sizes}

    @classmethod
    def constants(cls, kit: Kit) -> Constants:
        return _model(kit).constants

    @classmethod
    def largest_slope(cls, kit: Kit, control: float) -> float:
        return float(_model(kit).characteristics(control, 0.0)[2])

    @classmethod
    def vary(cls, parts: Sequence[Self], kit: Kit, sheets: Sheets) -> dict[str, np.ndarray]:
        model, conditions, count = _model(kit), sheets.conditions, len(parts)
        shift = sheets.normal(conditions.threshold, count)
        shift += sheets.normal(conditions.sheet_threshold, 1)
        width = sheets.within(conditions.tolerance, count)
        length = sheets.within(conditions.tolerance, count)
        current = sheets.within(conditions.sheet_current, 1)
        softness = sheets.uniform(model.softness, max(model.softness, conditions.softest), 1)
        return {
            "strength": current * width / length,
            "gate_capacitance": model.gate_capacitance * width * length,
            "threshold": model.threshold + shift,
            "softness": softness.repeat(count, 1),
            "gate_leak": sheets.uniform(0, conditions.gate_leak, count),  # amperes at 1 V
        }

    @classmethod
    def watts(cls, parts: Sequence[Self], kit: Kit, volts: np.ndarray) -> np.ndarray:
        vds, vgs = volts[:2] - volts[2]
        ratios = [part.width / part.length for part in parts]
        return _model(kit).characteristics(vgs, vds)[0] * vds * ratios

    def limits(self, kit: Kit) -> Mapping[str, Range]:
        return {"width": _model(kit).width, "length": _model(kit).length}

    def overstress(self, kit: Kit, volts: np.ndarray) -> Iterator[str]:
        model, (vds, vgs) = _model(kit), np.abs(volts[:2] - volts[2])
        peaks = (("Vds", vds, model.max_drain_source), ("Vgs", vgs, model.max_gate_source))
        for name, across, limit in peaks:
            if across.max() > limit:
                yield f"{name} reaches {across.max():.2f} V, and the kit allows {limit:g} V"

    @classmethod
    def require_printable(cls, kit: Kit, value: str, ends: Range) -> None:
        least, most = getattr(_model(kit), value)
        if ends[0] < least or ends[1] > most:
            raise ValueError(f"must lie within transistor.{value}")

    @classmethod
    def grid(cls, kit: Kit, value: str, ends: Range) -> np.ndarray:
        return channel_sizes(kit, ends, value)

    @classmethod
    def area(cls, kit: Kit, ranges: Mapping[str, Range], values: Mapping[str, Any]) -> Any:
        return transistor_area(kit, values["length"])


class TransistorSlot(Slot):
    device = Transistor

    kind: Literal["transistor"] = "transistor"
    drain: Name
    gate: Name
    source: Name
    width: MetresRange
    length: MetresRange
