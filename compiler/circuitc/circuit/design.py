"""A circuit with all that it takes to drive, read and judge it: the content of circuit.json."""

import json
from pathlib import Path
from typing import Literal

import numpy as np
from pydantic import Field, JsonValue, ValidationError

from circuitc.circuit.description import Description, Input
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


class Output(Settings):
    port: Identifier
    class_: str | None = Field(None, alias="class")


class Design(Description):
    format: int = FORMAT
    name: str
    network: Literal["pnn", "onn"]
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
