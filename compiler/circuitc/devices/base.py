"""What every kind of device says about itself, so that no other code asks which kind it has."""

from __future__ import annotations

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import TYPE_CHECKING, Annotated, Any, ClassVar, Self

import numpy as np
from pydantic import Field

from circuitc.process.printable import three_figures
from circuitc.spec.settings import Settings
from circuitc.spec.units import Range

if TYPE_CHECKING:
    from circuitc.kit import Kit
    from circuitc.process.sheets import Sheets

Identifier = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,31}$")]
"""A name that SPICE, GDS and a shell all leave alone."""
Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,19}$")]
"""Of something in a kit. It leaves room for a prefix."""
Value = Annotated[float, Field(gt=0)]

Constants = tuple[float, float, float, float, float]
"""The parameters of a law that all devices of its kind share."""


class Law(IntEnum):
    """Selects a channel's equation in `devices.channel_current`."""

    TRANSISTOR = 0
    TANH = 1
    LINEAR = 2


@dataclass(frozen=True)
class Conductance:
    terminals: tuple[str, str]
    coefficient: str


@dataclass(frozen=True)
class Capacitance:
    terminals: tuple[str, str]
    coefficient: str


@dataclass(frozen=True)
class Channel:
    """A current from the first terminal to the third, which the second controls."""

    terminals: tuple[str, str, str]
    coefficient: str
    """Multiplies the law's current."""
    law: Law
    parameters: tuple[str, ...] = ()
    """At most two more coefficients, which the law takes."""


Element = Conductance | Capacitance | Channel


class Device(Settings):
    """A part of a circuit. To the solver it is a few elements between its terminals.

    Each element's size is a coefficient: a product of powers of the part's values, times a factor
    that differs from print to print. So the solver's gradient serves any value of any device.
    """

    letter: ClassVar[str]
    """Starts its designator, and tells SPICE its type."""
    terminals: ClassVar[tuple[str, ...]]
    units: ClassVar[dict[str, str]] = {}
    """By the name of each value."""
    coefficients: ClassVar[dict[str, dict[str, int]]]
    """The powers of the values in each. No two kinds of device share a coefficient's name."""
    elements: ClassVar[tuple[Element, ...]]
    """The first carries its main current, and is lost when the part is open."""
    shorts: ClassVar[dict[str, tuple[str, str]]] = {}
    """The terminals that a fault can join, by the fault's name."""

    kind: str
    name: str
    nets: tuple[Identifier, ...]
    """In the order of `terminals`."""
    role: str = ""
    """Its job, such as `weight` or `activation load`."""
    group: str = ""
    """The name of the instance that it belongs to."""

    def net(self, terminal: str) -> str:
        return self.nets[self.terminals.index(terminal)]

    @property
    def values(self) -> dict[str, float]:
        return {name: getattr(self, name) for name in self.units}

    @property
    def dc_path(self) -> tuple[str, str] | None:
        """The nets that it joins at DC."""
        main = self.elements[0]
        ends = self.net(main.terminals[0]), self.net(main.terminals[-1])
        return None if isinstance(main, Capacitance) else ends

    @property
    def spice(self) -> str:
        """Its line of a netlist, after the name and the nets."""
        raise NotImplementedError

    @classmethod
    def from_spice(cls, words: Sequence[str]) -> dict[str, float]:
        """The values in the words that `spice` writes. Raises ValueError for any others."""
        return {name: spice_number(word) for name, word in zip(cls.units, words, strict=True)}

    @property
    def bom_entry(self) -> dict[str, float | str]:
        """Its own columns of the bill of materials."""
        return {"value": 1.0, "unit": "each"}

    @classmethod
    def constants(cls, kit: Kit) -> Constants:
        """For the law of its channel."""
        return (0, 0, 0, 0, 0)

    @classmethod
    def largest_slope(cls, kit: Kit, control: float) -> float:
        """Of its channel's current by the volts across it, for an explicit solver's step size."""
        return 0.0

    @classmethod
    def vary(cls, parts: Sequence[Self], kit: Kit, sheets: Sheets) -> dict[str, np.ndarray]:
        """Each coefficient's factor [print, part], under the sheets' conditions."""
        return {name: np.ones((sheets.count, len(parts))) for name in cls.coefficients}

    @classmethod
    def watts(cls, parts: Sequence[Self], kit: Kit, volts: np.ndarray) -> np.ndarray:
        """Nominal dissipation [..., part], from volts [terminal, ..., part]."""
        return np.zeros(volts.shape[1:])

    def limits(self, kit: Kit) -> Mapping[str, Range]:
        """What the kit can print of each value. Raises ValueError if it has no such device."""
        return {}

    def overstress(self, kit: Kit, volts: np.ndarray) -> Iterator[str]:
        """The kit's voltage limits that volts [terminal, ...] pass."""
        return iter(())

    @classmethod
    def require_printable(cls, kit: Kit, value: str, ends: Range) -> None:
        """Raises ValueError unless the kit can make one of the values over a whole range."""

    @classmethod
    def grid(cls, kit: Kit, value: str, ends: Range) -> np.ndarray:
        """What the kit can make of one of the values within a range, sorted."""
        return three_figures(ends)

    @classmethod
    def drawn(cls, parts: Sequence[Self], kit: Kit, ranges: Mapping[str, Range]) -> list[Self]:
        """Parts whose values are on the grid of these ranges, with all that layout needs."""
        return list(parts)

    @classmethod
    def area(cls, kit: Kit, ranges: Mapping[str, Range], values: Mapping[str, Any]) -> Any:
        """An estimate in m² of what each part adds to a layout, for arrays of values."""
        return 0.0


class Slot(Settings):
    """A device's place in a cell: the nets that it joins, and the range of each value."""

    device: ClassVar[type[Device]]

    kind: str

    @property
    def wiring(self) -> tuple[str, ...]:
        """The cell's net on each terminal."""
        return tuple(getattr(self, terminal) for terminal in self.device.terminals)

    @property
    def ranges(self) -> dict[str, Range]:
        return {name: getattr(self, name) for name in self.device.units}

    def rewired(self, nets: Mapping[str, str]) -> Self:
        wiring = (nets.get(net, net) for net in self.wiring)
        return self.model_copy(update=dict(zip(self.device.terminals, wiring, strict=True)))


class TwoTerminalSlot(Slot):
    between: tuple[Name, Name]

    @property
    def wiring(self) -> tuple[str, ...]:
        return self.between

    def rewired(self, nets: Mapping[str, str]) -> Self:
        return self.model_copy(update={"between": tuple(nets.get(n, n) for n in self.between)})


def spice_number(word: str) -> float:
    """Only plain exponents: SPICE reads `1M` as a thousandth, and `4k7` as 4k."""
    if not re.fullmatch(r"[-+.e0-9]+", word):
        raise ValueError(word)
    return float(word)
