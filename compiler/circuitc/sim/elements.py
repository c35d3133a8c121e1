"""A list of parts as the solvers see it: elements between nets, and a vector of coefficients."""

from collections.abc import Iterator, Mapping, Sequence
from functools import cached_property
from typing import NamedTuple, TypeVar

import numpy as np

from circuitc.circuit.graph import value_positions
from circuitc.devices import KINDS, Device
from circuitc.devices.base import Element
from circuitc.kit import Kit
from circuitc.sim.prints import SUPPLY, Prints

Kind = TypeVar("Kind", bound=Element)


class Powers(NamedTuple):
    """Each row says that a coefficient has a value to some power among its factors."""

    coefficients: np.ndarray
    values: np.ndarray
    exponents: np.ndarray


class Elements:
    """Coefficients stand name after name, with one for each part that has it; the rails come last.

    Values stand part after part.
    """

    def __init__(self, parts: Sequence[Device], rails: Mapping[str, float]) -> None:
        self.parts, self.rails = parts, rails
        by_kind = {kind: [part for part in parts if type(part) is kind] for kind in KINDS}
        self.by_kind = {kind: own for kind, own in by_kind.items() if own}
        sizes = {n: len(own) for kind, own in self.by_kind.items() for n in kind.coefficients}
        self.slots: dict[str, np.ndarray] = {}
        self.size = 0
        for name, size in (sizes | {SUPPLY: len(rails)}).items():
            self.slots[name] = np.arange(self.size, self.size + size)
            self.size += size

    def of(self, wanted: type[Kind]) -> Iterator[tuple[Kind, type[Device], list[list[str]]]]:
        """Each element of a type, with its kind of device and its nets in each such part."""
        for kind, parts in self.by_kind.items():
            for element in kind.elements:
                if isinstance(element, wanted):
                    pins = [kind.terminals.index(terminal) for terminal in element.terminals]
                    yield element, kind, [[part.nets[pin] for pin in pins] for part in parts]

    @cached_property
    def positions(self) -> dict[tuple[str, str], int]:
        return value_positions(self.parts)

    @cached_property
    def _logs(self) -> np.ndarray:
        return np.log([[getattr(part, value) for part in self.parts for value in part.units]])

    @cached_property
    def powers(self) -> Powers:
        rows = [
            (slot, self.positions[part.name, value], exponent)
            for kind, parts in self.by_kind.items()
            for name, exponents in kind.coefficients.items()
            for value, exponent in exponents.items()
            for slot, part in zip(self.slots[name].tolist(), parts, strict=True)
        ]
        return Powers(*np.array(rows, np.intp).reshape(-1, 3).T.copy())

    @cached_property
    def _owned(self) -> np.ndarray:
        """The coefficients that vanish with their part, over the position of its first value."""
        rows = [
            (slot, self.positions[part.name, value])
            for kind, parts in self.by_kind.items()
            for value in list(kind.units)[:1]
            for element in kind.elements
            for slot, part in zip(self.slots[element.coefficient].tolist(), parts, strict=True)
        ]
        return np.array(rows, np.intp).reshape(-1, 2).T.copy()

    def scale(
        self, logs: np.ndarray | None = None, present: np.ndarray | bool = True
    ) -> np.ndarray:
        """[circuit, coefficient], before a print's factors.

        `logs` [circuit, value] replace the logarithms of the first values. A part is left out where
        its values are not `present`.
        """
        given = self._logs if logs is None else logs
        every, kept = self._logs.repeat(len(given), 0), np.ones((len(given), self._logs.size))
        every[:, : given.shape[1]], kept[:, : given.shape[1]] = given, present
        slots, values, exponents = self.powers
        scale = np.exp(sum_into(self.size, slots, every[:, values] * exponents))
        scale[:, self._owned[0]] *= kept[:, self._owned[1]]
        scale[:, self.size - len(self.rails) :] = list(self.rails.values())
        return scale

    def log_gradient(self, scale: np.ndarray, gradient: np.ndarray) -> np.ndarray:
        """From a gradient by `scale` to that by the logarithms of the values."""
        slots, values, exponents = self.powers
        return sum_into(len(self.positions), values, (scale * gradient)[:, slots] * exponents)

    def factors(self, prints: Prints) -> np.ndarray:
        """[print, coefficient]. Parts past those of the prints, such as meters, are exact."""
        factors = np.ones((len(prints[SUPPLY]), self.size))
        for name in prints.keys() & self.slots.keys():
            factors[:, self.slots[name][: prints[name].shape[1]]] = prints[name]
        return factors


def dissipation(
    parts: Sequence[Device], kit: Kit, columns: Mapping[str, int], volts: np.ndarray
) -> dict[str, float]:
    """Each part's mean nominal watts, from volts [point, column] and each net's column."""
    watts: dict[str, float] = {}
    for kind in KINDS:
        if own := [part for part in parts if type(part) is kind]:
            pins = np.array([[columns[net] for net in part.nets] for part in own]).T
            means = kind.watts(own, kit, volts[:, pins].swapaxes(0, 1)).mean(axis=0)
            watts |= zip((part.name for part in own), means.tolist(), strict=True)
    return watts


def sum_into(count: int, targets: np.ndarray, rows: np.ndarray) -> np.ndarray:
    """For each row, add each of its entries to its target among `count` columns."""
    places = targets + count * np.arange(len(rows))[:, None]
    return np.bincount(places.ravel(), rows.ravel(), count * len(rows)).reshape(len(rows), count)
