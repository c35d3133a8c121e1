"""A circuit with all that it takes to drive, read and judge it: the content of circuit.json."""

import json
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, JsonValue, ValidationError

from circuitc.circuit.graph import Circuit
from circuitc.circuit.oscillation import Oscillation
from circuitc.circuit.parts import Identifier
from circuitc.errors import InputError
from circuitc.process.conditions import Conditions
from circuitc.process.kit import Kit
from circuitc.spec.layout import LayoutOptions
from circuitc.spec.settings import Settings
from circuitc.spec.task import Requirements

FORMAT = 1
MAX_BYTES = 200_000_000


class Input(Settings):
    """How one pad gets its volts, or for an ONN its phase: clip(gain·value + offset, min, max)."""

    port: Identifier
    feature: str
    gain: float
    offset: float
    min: float
    max: float
    category: str | None = None
    """The value is 1 where the feature is this text, and 0 elsewhere."""
    fill: float | None = None
    """Stands in for a missing value."""
    amplitude: float | None = None
    """Of an ONN's sine current."""


class Output(Settings):
    port: Identifier
    class_: str | None = Field(None, alias="class")


class Design(Settings):
    format: int = FORMAT
    name: str
    network: Literal["pnn", "onn"]
    classes: tuple[str, ...]
    features: tuple[str, ...]
    """Every feature of the data, in order, whether or not an input still uses it."""
    columns: dict[str, tuple[str, ...]] = Field(default_factory=dict)
    """Every column of the source table in order, with its categories."""
    label: str | None = None
    """The name of the data's label column."""
    image_shape: tuple[int, int] | None = None
    """Rows and columns after pooling, where the features are pixels."""
    white: Annotated[float, Field(gt=0)] | None = None
    """A white pixel's value in the source."""
    inputs: tuple[Input, ...]
    outputs: tuple[Output, ...]
    margin: float = 0.0
    """How far a pNN's right output must lead, in volts."""
    oscillation: Oscillation | None = None
    conditions: Conditions
    require: Requirements
    layout: LayoutOptions = Field(default_factory=LayoutOptions)
    seed: int
    training: dict[str, JsonValue] = Field(default_factory=dict)
    """What only training knows, such as `accuracy` before quantizing. No check relies on it."""
    fingerprint: str = ""
    """A digest of all that training depended on."""
    circuit: Circuit
    kit: Kit

    def to_json(self) -> str:
        return self.model_dump_json(indent=1, by_alias=True, exclude_none=True) + "\n"


def drive(inputs: tuple[Input, ...], values: np.ndarray) -> np.ndarray:
    """Volts or phases for rows of values, one column for each input."""
    gain, offset, low, high = np.array([(i.gain, i.offset, i.min, i.max) for i in inputs]).T
    return np.clip(gain * values + offset, low, high)


def columns_of(inputs: tuple[Input, ...], among: tuple[Input, ...]) -> list[int]:
    """Where each input finds its value in rows that were laid out for other inputs."""
    positions = {(pad.feature, pad.category): index for index, pad in enumerate(among)}
    return [positions[pad.feature, pad.category] for pad in inputs]


def load_design(path: Path) -> Design:
    """Read a circuit.json."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than {MAX_BYTES:,} bytes")
        stored = json.loads(path.read_bytes())
        if isinstance(stored, dict) and stored.get("format") != FORMAT:
            raise InputError(
                f"{path}: has format {stored.get('format')} and this circuitc reads {FORMAT}; "
                "upgrade circuitc"
            )
        return Design.model_validate(stored)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; is this a build folder?") from None
    except ValidationError as invalid:
        first = invalid.errors()[0]
        key = ".".join(map(str, first["loc"]))
        raise InputError(f"{path}: {key}: {first['msg']}; compile it again") from None
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON ({error}); compile it again") from None
