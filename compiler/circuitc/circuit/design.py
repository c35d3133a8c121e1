"""A circuit with all that it takes to drive, read and judge it: the content of circuit.json."""

import json
from collections.abc import Iterator
from pathlib import Path
from typing import Annotated, Literal

import numpy as np
from pydantic import Field, JsonValue, ValidationError

from circuitc.circuit.description import Description, Input
from circuitc.circuit.graph import Circuit
from circuitc.circuit.holdout import Holdout, column_name
from circuitc.circuit.migration import migrated
from circuitc.circuit.oscillation import Oscillation
from circuitc.devices import Identifier
from circuitc.errors import InputError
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

    @property
    def lead(self) -> float:
        """The margin by which an answer must lead, in volts or radians."""
        return self.oscillation.margin if self.oscillation else self.margin

    def with_circuit(self, circuit: Circuit) -> "Design":
        """With another circuit, and without the drives of the pads that it lacks."""
        ports = {port.name for port in circuit.ports}
        changes = {"circuit": circuit, "inputs": tuple(p for p in self.inputs if p.port in ports)}
        if oscillation := self.oscillation:
            clocks = tuple(clock for clock in oscillation.clocks if clock.port in ports)
            changes["oscillation"] = oscillation.model_copy(update={"clocks": clocks})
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


def load_design(path: Path) -> Design:
    """Read a circuit.json."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than {MAX_BYTES:,} bytes")
        stored = json.loads(path.read_bytes())
        if isinstance(stored, dict) and stored.get("format") not in range(1, FORMAT + 1):
            raise InputError(
                f"{path}: has format {stored.get('format')} and this circuitc reads 1 to {FORMAT}; "
                "upgrade circuitc"
            )
        design = Design.model_validate(migrated(stored) if isinstance(stored, dict) else stored)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; is this a build folder?") from None
    except ValidationError as invalid:
        first = invalid.errors()[0]
        key = ".".join(map(str, first["loc"]))
        raise InputError(f"{path}: {key}: {first['msg']}; compile it again") from None
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON ({error}); compile it again") from None
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not a design of format 1 ({error}); compile it again") from None
    for problem in _inconsistencies(design):
        raise InputError(f"{path}: {problem}; compile it again")
    return design


def _inconsistencies(design: Design) -> Iterator[str]:
    """Keys that are each valid, but contradict one another."""
    circuit, oscillation, holdout = design.circuit, design.oscillation, design.holdout
    if (design.network == "onn") != bool(oscillation):
        yield f"network: is {design.network}, but an ONN, and only an ONN, has `oscillation`"
    if (design.format > 1) != bool(holdout):
        yield f"format: is {design.format}, but `holdout` is {'set' if holdout else 'absent'}"
    if len(set(design.classes)) < max(len(design.classes), 2):
        yield "classes: expected two or more, all different"
    if len({port.name for port in circuit.ports}) < len(circuit.ports):
        yield "circuit.ports: a name is repeated"
    if not (circuit.parts and design.inputs and design.outputs):
        yield "has no parts, no inputs or no outputs"
    for part in {part.kind: part for part in circuit.parts}.values():
        try:
            part.limits(design.kit)
        except ValueError as error:
            yield f"circuit.parts: has {part.name}, but {error}"
    if 0 not in design.kit.rails.values() or design.kit.ground not in circuit.supplies:
        yield "kit.rails: has no rail at 0 V that is a port of the circuit"
    for at, pad in enumerate(design.inputs):
        if pad.feature not in design.features:
            yield f"inputs.{at}.feature: {pad.feature!r} is not among `features`"
        if holdout and column_name(pad) not in holdout.columns:
            yield f"inputs.{at}: {column_name(pad)!r} is not among `holdout.columns`"
        if pad.min > pad.max:
            yield f"inputs.{at}: `min` is above `max`"
    inputs, outputs = ([pad.port for pad in pads] for pads in (design.inputs, design.outputs))
    if oscillation:
        inputs += (clock.port for clock in oscillation.clocks)
        outputs.append(oscillation.reference)
        if not all(pad.amplitude for pad in design.inputs):
            yield "inputs: an ONN's each need an `amplitude`"
        if not oscillation.reads(len(design.outputs), len(design.classes)):
            yield "oscillation: its readout does not fit `outputs` and `classes`"
    elif len(outputs) != len(design.classes):
        yield "outputs: a pNN has one for each class"
    # An ONN's bench finds ports by name, and a pNN's by position.
    ordered = sorted if oscillation else list
    for kind, ports in (("input", inputs), ("output", outputs)):
        if ordered(ports) != ordered(circuit.port_names(kind)):
            yield f"{kind}s: are not the circuit's {kind} ports"
