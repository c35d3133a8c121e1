"""A network of rings, before it becomes parts."""

from dataclasses import dataclass, replace
from typing import Self

import numpy as np
from scipy import sparse

CLOCK = -1
"""In place of a feature: the ring's drive keeps its phase."""
UNDRIVEN = -2
REFERENCE = 0
"""The ring that phases are read against. It has a clock and no coupling."""
INLET = 3
"""The node, counted from 1, that drives and couplings lead to."""
READOUT = 1
_DRIVE_STEPS = 1000


@dataclass(frozen=True)
class Tapping:
    """Where a ring is touched. Every ring of a network is the same, so that all run in tune."""

    stages: int
    taps: tuple[int, ...]
    """The nodes that couplings start from."""
    one_way: bool
    """Couplings start at buffers, so that no ring feels those after it."""
    loads: dict[int, float]
    """The conductance that hangs on each node that bears resistors, by rising node."""
    ballast: tuple[tuple[str, float], ...]
    """Each rail's share of a ballast, which together hold a node's mean voltage."""


@dataclass(frozen=True)
class Network:
    tapping: Tapping
    features: np.ndarray
    drives: np.ndarray
    """These two are for each ring: the input that turns its drive, and the phasor that it turns."""
    outputs: np.ndarray
    sources: np.ndarray
    taps: np.ndarray
    targets: np.ndarray
    conductance: np.ndarray
    """These four are for each resistor: from a ring's tap to another ring's inlet."""

    @property
    def rings(self) -> int:
        return len(self.features)

    @property
    def driven(self) -> np.ndarray:
        return np.flatnonzero(self.features != UNDRIVEN)

    @property
    def loads(self) -> np.ndarray:
        """The conductance on each loaded node, numbered through all rings."""
        return np.tile(list(self.tapping.loads.values()), self.rings)

    @property
    def ends(self) -> np.ndarray:
        """The loaded nodes at the ends of each resistor. A buffer draws no current from its tap."""
        nodes = sorted(self.tapping.loads)
        inlets = self.targets * len(nodes) + nodes.index(INLET)
        taps = self.sources * len(nodes) + np.searchsorted(nodes, self.taps)
        return np.array([inlets] if self.tapping.one_way else [inlets, taps])

    def incidence(self) -> sparse.csr_array:
        """From the resistors' conductances to what they put on each loaded node."""
        ends = self.ends
        places = (ends.ravel(), np.tile(np.arange(ends.shape[1]), len(ends)))
        return sparse.csr_array((np.ones(ends.size), places), (len(self.loads), ends.shape[1]))

    def with_settable_drives(self, most: float) -> Self:
        """A source is set to a thousandth of its range, and to a tenth of a degree."""
        amplitudes = np.round(abs(self.drives) / most * _DRIVE_STEPS) * most / _DRIVE_STEPS
        drives = amplitudes * np.exp(1j * np.radians(np.angle(self.drives, deg=True).round(1)))
        return replace(self, drives=drives, features=np.where(drives, self.features, UNDRIVEN))

    def with_couplings(self, kept: np.ndarray) -> Self:
        return replace(
            self,
            sources=self.sources[kept],
            taps=self.taps[kept],
            targets=self.targets[kept],
            conductance=self.conductance[kept],
        )


def uncoupled(tapping: Tapping, features: list[int]) -> Network:
    """Rings with no resistor between them. All but the first are outputs."""
    none, rings = np.zeros(0, int), len(features)
    return Network(
        tapping,
        np.array(features),
        np.ones(rings, complex),
        np.arange(1, rings),
        none,
        none,
        none,
        np.zeros(0),
    )
