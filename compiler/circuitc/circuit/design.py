"""A circuit with all that it takes to drive, read and judge it: the content of circuit.json."""

from typing import Annotated, Literal

import numpy as np
from pydantic import Field, JsonValue

from circuitc.circuit.description import Description, Drive, Input
from circuitc.circuit.graph import Circuit
from circuitc.circuit.holdout import Holdout
from circuitc.circuit.oscillation import Oscillation
from circuitc.devices import Identifier
from circuitc.kit import Kit
from circuitc.process.conditions import Conditions
from circuitc.spec.layout import LayoutOptions
from circuitc.spec.settings import Settings
from circuitc.spec.task import Requirements

FORMAT = 2
MAX_BYTES = 200_000_000


class Output(Settings):
    port: Identifier
    class_: str | None = Field(None, alias="class")


class Design(Description):
    format: int = FORMAT
    """That of the build's files. An older circuit.json is migrated as it is read."""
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
    seed: Annotated[int, Field(ge=0)]
    training: dict[str, JsonValue] = Field(default_factory=dict)
    """What only training knows, such as `accuracy` before quantizing. No check relies on it."""
    fingerprint: str = ""
    """A digest of all that training depended on."""
    holdout: Holdout | None = None
    """Absent in format 1, and while a design is trained."""
    circuit: Circuit
    kit: Kit

    def with_circuit(self, circuit: Circuit) -> "Design":
        """With another circuit, and without the drives of the pads that it lacks."""
        ports = {port.name for port in circuit.ports}
        changes = {"circuit": circuit, "inputs": tuple(p for p in self.inputs if p.port in ports)}
        changes |= {key: part.on_ports(ports) for key, part in self if isinstance(part, Drive)}
        return self.model_copy(update=changes)

    def to_json(self) -> str:
        return self.model_dump_json(indent=1, by_alias=True, exclude_none=True) + "\n"


def unclipped(inputs: tuple[Input, ...], values: np.ndarray) -> np.ndarray:
    gain, offset = np.array([(pad.gain, pad.offset) for pad in inputs]).T
    return gain * values + offset


def drive(inputs: tuple[Input, ...], values: np.ndarray) -> np.ndarray:
    """Volts or phases for rows of values, one column for each input."""
    low, high = np.array([(pad.min, pad.max) for pad in inputs]).T
    return np.clip(unclipped(inputs, values), low, high)


def columns_of(inputs: tuple[Input, ...], among: tuple[Input, ...]) -> list[int]:
    """Where each input finds its value in rows that were laid out for other inputs."""
    positions = {(pad.feature, pad.category): index for index, pad in enumerate(among)}
    return [positions[pad.feature, pad.category] for pad in inputs]
