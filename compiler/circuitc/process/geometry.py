"""The `geometry` section of a kit: substrate, layers, rules and pads."""

import math
from typing import Annotated, Literal, Self

from pydantic import Field, ValidationInfo, field_validator, model_validator

from circuitc.spec.settings import AnyCase, Settings
from circuitc.spec.units import Metres, NotNegative, Ohms, Positive, Volts

METAL, BRIDGE, INSULATOR = "metal", "bridge", "insulator"
SEMICONDUCTOR, ELECTROLYTE, GATE = "semiconductor", "electrolyte", "gate"
STACK = (METAL, SEMICONDUCTOR, INSULATOR, BRIDGE, ELECTROLYTE, GATE)
"""The layers that every kit has. Each ink adds one of its own name."""

VIA, OUTLINE, PAD, DESIGNATOR = "via", "outline", "pad", "designator"
NOTES = {VIA: 100, OUTLINE: 101, PAD: 102, DESIGNATOR: 103}
"""GDS layers that explain the layout and are never printed."""

DATABASE_UNIT = 1e-9

Length = Annotated[Metres, Field(gt=0, le=1)]
LayerName = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,19}$")]
Words = Annotated[str, Field(pattern=r"^[^\x00-\x1f]{1,80}$")]


class Substrate(Settings):
    material: Words
    width: Length
    height: Length


class PrintLayer(Settings):
    gds: Annotated[int, Field(ge=0, lt=min(NOTES.values()))]
    material: Words
    tool: Annotated[Literal["laser", "mask", "dispenser", "inkjet"], AnyCase]
    cure: float
    """In degrees Celsius."""
    width: Length
    space: Length
    sheet_resistance: Annotated[Ohms, Positive] | None = None
    """Of the two wiring layers."""


class Margins(Settings):
    """What must be left between two layers after one has landed off by `misregistration`."""

    misregistration: Annotated[Metres, NotNegative]
    enclosure: Length
    overlap: Length
    clearance: Length


class PadSizes(Settings):
    pitch: Length
    width: Length
    length: Length

    @model_validator(mode="after")
    def _are_apart(self) -> Self:
        if self.width >= self.pitch:
            raise ValueError("`width` must be less than `pitch`, or the pads touch")
        return self


class Geometry(Settings):
    grid: Annotated[Metres, Field(ge=1e-7, le=1e-3)]
    """The step of the metal's edges, which set every channel's and resistor's length."""
    drop_spacing: Length
    """The step of every other layer's edges, so that a bitmap holds them exactly."""
    substrate: Substrate
    layers: dict[LayerName, PrintLayer]
    """In print order."""
    rules: Margins
    resistor_height: Length
    """A longer resistor folds into more legs."""
    via_resistance: Annotated[Ohms, Positive]
    wire_drop: Annotated[Volts, Positive]
    pads: PadSizes

    @field_validator("grid")
    @classmethod
    def _is_whole_nanometres(cls, grid: float) -> float:
        if not _divides(DATABASE_UNIT, grid):
            raise ValueError("must be a whole number of nanometres")
        return grid

    @field_validator("drop_spacing")
    @classmethod
    def _is_on_grid(cls, spacing: float, info: ValidationInfo) -> float:
        if not _divides(info.data.get("grid", spacing), spacing):
            raise ValueError("must be a whole multiple of `grid`")
        return spacing

    @field_validator("layers")
    @classmethod
    def _form_a_stack(cls, layers: dict[str, PrintLayer]) -> dict[str, PrintLayer]:
        if missing := [name for name in STACK if name not in layers]:
            raise ValueError(f"needs a layer named {missing[0]}")
        if taken := sorted(layers.keys() & NOTES.keys()):
            raise ValueError(f"the name {taken[0]} is taken by a layer that is not printed")
        if len({layer.gds for layer in layers.values()}) < len(layers):
            raise ValueError("two layers have the same `gds` number; give each its own")
        if not (layers[METAL].sheet_resistance and layers[BRIDGE].sheet_resistance):
            raise ValueError("metal and bridge each need a `sheet_resistance`")
        for upward in ([METAL, INSULATOR, BRIDGE], [METAL, SEMICONDUCTOR, ELECTROLYTE, GATE]):
            if [name for name in layers if name in upward] != upward:
                raise ValueError(f"list them in print order: {', then '.join(upward)}")
        return layers

    def __hash__(self) -> int:
        """Lets what is derived from a geometry be cached. pydantic cannot hash `layers`."""
        return hash((self.grid, *self.layers))

    @property
    def inks(self) -> list[str]:
        return [name for name in self.layers if name not in STACK]

    @property
    def gds_numbers(self) -> dict[str, int]:
        return {name: layer.gds for name, layer in self.layers.items()} | NOTES

    def step(self, layer: str) -> float:
        """What the edges of a layer are multiples of."""
        is_fine = layer == METAL and self.layers[METAL].tool != "inkjet"
        return self.grid if is_fine else self.drop_spacing


def _divides(step: float, length: float) -> bool:
    return length >= step and math.isclose(length / step, round(length / step), rel_tol=1e-9)
