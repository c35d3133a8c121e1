"""The `network` section of a task for a ring-oscillator network."""

from typing import Annotated, ClassVar, Literal, Self

from pydantic import Field, model_validator

from circuitc.spec.settings import AnyCase, OneOrMore, RelativePath, Settings
from circuitc.spec.units import Positive, Seconds

Architecture = Literal["memory", "binary", "feedforward", "winner_take_all", "head", "layered"]
_MOST_STEPS = 1_000_000


class Onn(Settings):
    input_range: ClassVar[tuple[float, float] | None] = (0.0, 1.0)
    """An input moves between these shares of π."""
    keeps_blank_pixels: ClassVar[bool] = True
    """An oscillator stands for each pixel of the grid."""

    type: Annotated[Literal["onn"], AnyCase]
    architecture: Annotated[Architecture, AnyCase] | None = None
    """By default `binary` for two classes, and `feedforward` for more."""
    coupling: Annotated[Literal["neighbors", "full", "none"], AnyCase] | None = None
    """Among the input rings: each pixel with its eight neighbours, or every pair."""
    rule: Annotated[Literal["trained", "hebbian"], AnyCase] = "trained"
    """A Hebbian memory takes its couplings from the patterns, and learns only their scale."""
    patterns: RelativePath | None = None
    """A folder with one image for a memory to recall for each class, named after the class."""
    taps: Annotated[OneOrMore[Annotated[int, Field(ge=1)]], Field(min_length=1)] | None = None
    """A coupling is one resistor from each of these nodes to the other ring's node 3."""
    hidden: Annotated[int, Field(ge=1, le=256)] | None = None
    """Hidden rings of a `layered` network, or hidden neurons of a digital `head`."""
    resistors: Annotated[int, Field(ge=1)] | None = None
    """Most resistors between rings; training drops the weakest."""
    time: Annotated[Seconds, Positive] | None = None
    """From power-up to the end of the readout."""
    steps: Annotated[int, Field(ge=10, le=_MOST_STEPS)] | None = None
    """Training steps on the phase model."""
    tuning_steps: Annotated[int, Field(ge=0, le=_MOST_STEPS)] | None = None
    """Training steps on the circuit's own equations, after those."""
    images: Annotated[int, Field(ge=1, le=100_000)] = 1000
    """Most test rows to score."""
    ngspice_images: Annotated[int, Field(ge=1, le=1000)] = 3
    """Test rows that ngspice confirms."""

    @model_validator(mode="after")
    def _keys_fit_together(self) -> Self:
        if self.taps and len(set(self.taps)) < len(self.taps):
            raise ValueError("`taps` names a node twice")
        if self.architecture != "memory" and (self.rule == "hebbian" or self.patterns):
            raise ValueError("`rule: hebbian` and `patterns` need `architecture: memory`")
        if self.hidden and self.architecture not in ("layered", "head"):
            raise ValueError("`hidden` needs `architecture: layered` or `head`")
        if self.architecture == "layered" and self.coupling not in (None, "none"):
            raise ValueError("a `layered` network has no `coupling` within a layer; remove the key")
        if self.architecture == "memory" and self.coupling == "none":
            raise ValueError("a memory needs `coupling: neighbors` or `full`")
        return self
