"""The task file."""

from pathlib import Path
from typing import Annotated, Any, Literal, Self

from pydantic import Discriminator, Field, PrivateAttr, Tag, model_validator

from circuitc.errors import InputError
from circuitc.spec.data import Data
from circuitc.spec.document import Document, read_document
from circuitc.spec.layout import LayoutOptions
from circuitc.spec.onn import Onn
from circuitc.spec.pnn import Pnn
from circuitc.spec.settings import AnyCase, Settings
from circuitc.spec.units import (
    Fraction,
    NotNegative,
    Ohms,
    Positive,
    Seconds,
    SquareMetres,
    Volts,
    Watts,
)

Tolerance = Annotated[Fraction, Field(le=0.5)]
Spread = Annotated[Volts, Field(ge=0, le=1)]


class Variation(Settings):
    """Changes to the kit's figures for what a print meets."""

    tolerance: Tolerance | None = None
    """Uniform and independent on every resistor, width and length."""
    threshold: Spread | None = None
    """Standard deviation of each transistor's threshold."""
    lifetime: Annotated[Seconds, NotNegative] | None = None
    """The circuit must work at any age up to this."""
    sensor_noise: Spread | None = None
    """Standard deviation of the noise on each input pad."""
    source_resistance: Annotated[Ohms, NotNegative] | None = None
    """Output resistance of whatever drives each input pad."""
    supply: Tolerance | None = None
    """Uniform tolerance of each supply voltage."""


class Requirements(Settings):
    """Limits that steer training. A design that misses one fails."""

    accuracy: Fraction | None = None
    """Least mean accuracy over printed instances."""
    yield_: Fraction | None = Field(None, alias="yield")
    """Least share of printed instances that reach that accuracy."""
    power: Annotated[Watts, Positive] | None = None
    """Most nominal power, with every source counted."""
    area: Annotated[SquareMetres, Positive] | None = None
    """Most area of the circuit's outline with its pads."""
    settling: Annotated[Seconds, Positive] | None = None
    """Longest time from a change of inputs to a settled answer."""

    @model_validator(mode="after")
    def _yield_needs_accuracy(self) -> Self:
        if self.yield_ is not None and self.accuracy is None:
            raise ValueError("`yield` counts the prints that reach `accuracy`; add that key")
        return self


def _network_type(given: Any) -> str:
    """Anything but an ONN is read as a pNN, so that its other keys are checked as well."""
    kind = given.get("type") if isinstance(given, dict) else getattr(given, "type", None)
    return "Onn" if str(kind).strip().casefold() == "onn" else "Pnn"


class Task(Settings):
    """What to build, from which data, for which process."""

    name: Annotated[str, Field(min_length=1, max_length=100)] = "circuit"
    """The design's name; by default the task file's stem."""
    data: Data
    network: Annotated[
        Annotated[Pnn, Tag("Pnn")] | Annotated[Onn, Tag("Onn")], Discriminator(_network_type)
    ]
    pdk: str = "egt"
    """A built-in process kit, or a folder."""
    conditions: Annotated[Literal["bench", "paper"], AnyCase] = "bench"
    """`bench` trains and scores for what a real print meets; `paper` for part tolerance alone."""
    variation: Variation = Field(default_factory=Variation)
    require: Requirements = Field(default_factory=Requirements)
    layout: LayoutOptions = Field(default_factory=LayoutOptions)
    seed: Annotated[int, Field(ge=0, lt=2**32)] = 0

    _document: Document = PrivateAttr(Document({}, Path("task")))

    @property
    def folder(self) -> Path:
        """Where the task's relative paths start."""
        return self._document.path.parent

    def error(self, key: str, message: str) -> InputError:
        """An error that points at the line of a dotted key, such as `data.label`."""
        return InputError(self._document.problem(tuple(key.split(".")), message))


def parse_task(document: Document) -> Task:
    """Validate a task's settings, whether they came from a file or from Python."""
    named = Document(
        {"name": document.path.stem} | document.content, document.path, document.places
    )
    task = named.validate(Task)
    task._document = named
    return task


def load_task(path: Path) -> Task:
    """Read and validate a task file."""
    return parse_task(read_document(path))
