"""The parts and ports that a circuit is made of."""

from typing import Annotated, Literal

from pydantic import Field

from circuitc.spec.settings import Settings

Identifier = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,31}$")]
"""A name that SPICE, GDS and a shell all leave alone."""

Value = Annotated[float, Field(gt=0)]


class ResistorShape(Settings):
    """How a resistor is drawn: a bar or, with more than one leg, a meander."""

    ink: str
    width: Value
    length: Value
    """Along the centre line, from contact to contact."""
    legs: Annotated[int, Field(ge=1)] = 1


class _Part(Settings):
    role: str = ""
    """Its job, such as `weight` or `activation load`."""
    group: str = ""
    """The column, cell or ring that it belongs to."""


class Resistor(_Part):
    kind: Literal["resistor"] = "resistor"
    name: Annotated[str, Field(pattern=r"^R[A-Za-z0-9_]{1,30}$")]
    nets: tuple[Identifier, Identifier]
    ohms: Value
    shape: ResistorShape | None = None
    """Absent where the kit has no geometry, and for wires."""


class Capacitor(_Part):
    kind: Literal["capacitor"] = "capacitor"
    name: Annotated[str, Field(pattern=r"^C[A-Za-z0-9_]{1,30}$")]
    nets: tuple[Identifier, Identifier]
    farads: Value


class Transistor(_Part):
    kind: Literal["transistor"] = "transistor"
    name: Annotated[str, Field(pattern=r"^X[A-Za-z0-9_]{1,30}$")]
    nets: tuple[Identifier, Identifier, Identifier]
    """Drain, gate, source."""
    width: Value
    length: Value


class Block(_Part):
    """A behavioural part: a voltage source on its first net, controlled by the others."""

    kind: Literal["block"] = "block"
    name: Annotated[str, Field(pattern=r"^X[A-Za-z0-9_]{1,30}$")]
    nets: tuple[Identifier, ...]
    model: Identifier


Part = Annotated[Resistor | Capacitor | Transistor | Block, Field(discriminator="kind")]


class Port(Settings):
    """A pad. Its name is its net's."""

    name: Identifier
    kind: Literal["input", "output", "supply"]
    volts: float | None = None
    """Of a supply."""
