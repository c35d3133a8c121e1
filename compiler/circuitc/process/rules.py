"""A kit's geometry in whole grid units. Metres become units here and nowhere else."""

from __future__ import annotations

import math
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import TYPE_CHECKING

from circuitc.errors import InputError
from circuitc.process.geometry import BRIDGE, INSULATOR, METAL, Geometry

if TYPE_CHECKING:
    from circuitc.kit import Kit


@dataclass(frozen=True, eq=False)
class Rules:
    """Least sizes to draw, with misregistration added and rounded up to whole drops."""

    geometry: Geometry
    drop: int
    fine: int
    """The step of the metal's edges."""
    enclosure: int
    overlap: int
    clearance: int
    width: dict[str, int]
    space: dict[str, int]

    def units(self, metres: float) -> int:
        return round(metres / self.geometry.grid)

    def metres(self, units: float) -> float:
        return float(f"{units * self.geometry.grid:.12g}")

    def whole(self, units: float) -> int:
        """Rounded up to whole drops."""
        return round_up(units, self.drop)

    @cached_property
    def wire(self) -> int:
        return self.whole(max(self.width[METAL], self.width[BRIDGE], self.overlap))

    @cached_property
    def cover(self) -> int:
        """How far an insulator patch reaches past its crossing."""
        return max(self.enclosure, self.whole((self.width[INSULATOR] - self.wire) / 2))

    @cached_property
    def gap(self) -> int:
        """Between parallel wires: it keeps their patches apart, and off each other's vias."""
        between_patches = 2 * self.cover + self.space[INSULATOR]
        between_ends = 2 * self.enclosure + self.space[METAL]
        between_wires = max(self.space[BRIDGE], self.cover + self.clearance)
        return self.whole(max(between_patches, between_ends, between_wires))

    @cached_property
    def pitch(self) -> int:
        return self.wire + self.gap


def round_up(units: float, step: int) -> int:
    return math.ceil(units / step - 1e-9) * step


def rules_of(kit: Kit) -> Rules:
    geometry = kit.geometry
    if geometry is None:
        raise InputError(f'kit "{kit.name}" has no `geometry`, so nothing can be drawn with it')
    for ink in kit.inks:
        if ink not in geometry.inks:
            raise InputError(f'kit "{kit.name}": geometry.layers: needs a layer for ink "{ink}"')
    return _in_grid_units(geometry)


@lru_cache
def _in_grid_units(geometry: Geometry) -> Rules:
    def drawn(metres: float, layer: str = BRIDGE) -> int:
        return round_up(metres / geometry.grid, round(geometry.step(layer) / geometry.grid))

    margins = geometry.rules
    return Rules(
        geometry,
        drop=drawn(geometry.drop_spacing),
        fine=drawn(geometry.grid, METAL),
        enclosure=drawn(margins.enclosure + margins.misregistration),
        overlap=drawn(margins.overlap + margins.misregistration),
        clearance=drawn(margins.clearance + margins.misregistration),
        width={name: drawn(layer.width, name) for name, layer in geometry.layers.items()},
        space={name: drawn(layer.space, name) for name, layer in geometry.layers.items()},
    )
