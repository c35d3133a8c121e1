"""A process kit: a folder of YAML files that together hold every process number."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from circuitc.errors import InputError, suggest
from circuitc.process.cells import Cell, Crossbar, MetresRange, Ordered, Range
from circuitc.process.conditions import Conditions
from circuitc.process.geometry import Geometry
from circuitc.process.ring import Ring
from circuitc.spec.document import Document, Key, read_document
from circuitc.spec.settings import Settings
from circuitc.spec.units import (
    Amperes,
    Fraction,
    NotNegative,
    Ohms,
    Positive,
    Seconds,
    Siemens,
    Volts,
)

Basis = Literal["fitted", "published", "assumed", "measured"]
Name = Annotated[str, Field(pattern=r"^[a-z][a-z0-9_]{0,19}$")]


class Mark(Settings):
    """Where a value of the kit comes from."""

    basis: Basis
    value: str
    """As the kit's author wrote it."""
    note: str = ""


class TransistorModel(Settings):
    """The parameters of `process.transistor.drain_current`, and the device's limits."""

    current: Annotated[Amperes, Positive]
    threshold: Volts
    softness: Annotated[Volts, Positive]
    saturation: Annotated[float, Positive]
    exponent: Annotated[float, Field(ge=1, le=4)]
    off_conductance: Annotated[Siemens, Positive]
    """From drain to source, per unit of W/L."""
    gate_capacitance: Annotated[float, Positive]
    """Farads per square metre of channel."""
    width: MetresRange
    length: MetresRange
    max_gate_source: Annotated[Volts, Positive]
    max_drain_source: Annotated[Volts, Positive]


class Ink(Settings):
    sheet_resistance: Annotated[Ohms, Positive]
    squares: Annotated[Range, Ordered]
    """The shortest and the longest resistor that may be drawn."""
    contact_resistance: Annotated[float, NotNegative] = 0.0
    """Of one contact, times its width: ohm-metres."""

    @property
    def span(self) -> Range:
        return (self.squares[0] * self.sheet_resistance, self.squares[1] * self.sheet_resistance)


class Aging(Settings):
    """A resistor keeps `1 - loss + loss * exp(-age / time)` of its conductance.

    Each resistor draws its own loss and time from these ranges.
    """

    loss: tuple[Fraction, Fraction]
    time: Annotated[tuple[Seconds, Seconds], Ordered]


class Kit(Settings):
    format: Annotated[int, Field(ge=1, le=1)] = 1
    name: Annotated[str, Field(pattern=r"^[\w .+-]{1,60}$")]
    description: str = ""
    rails: dict[Name, Volts]
    transistor: TransistorModel | None = None
    inks: dict[Name, Ink] = Field(default_factory=dict)
    aging: Aging | None = None
    cells: dict[Name, Cell] = Field(default_factory=dict)
    crossbar: Crossbar | None = None
    ring: Ring | None = None
    geometry: Geometry | None = None
    variation: Conditions = Field(default_factory=Conditions)
    marks: dict[str, Mark] = Field(default_factory=dict)
    """By dotted key."""

    @property
    def ground(self) -> str:
        """The rail at 0 V."""
        return next(name for name, volts in self.rails.items() if volts == 0)

    def ink_for(self, ends: Range) -> str:
        """The first ink that can draw a whole range, so that ratios within it hold."""
        for name, ink in self.inks.items():
            if ink.span[0] <= ends[0] * (1 + 1e-9) and ends[1] <= ink.span[1] * (1 + 1e-9):
                return name
        raise ValueError(f"no ink spans {ends[0]:g} to {ends[1]:g} Ω; narrow it or add an ink")


def _inconsistencies(kit: Kit) -> list[tuple[Key, str]]:
    """Names and ranges in one section that the rest of the kit cannot meet."""
    problems: list[tuple[Key, str]] = []

    def known(key: Key, name: str, names: Any) -> None:
        if name not in names:
            problems.append((key, f'unknown name "{name}"; {suggest(name, names)}'))

    def drawable(key: Key, ends: Range) -> None:
        if key[-1] in ("width", "length"):
            limits = getattr(kit.transistor, str(key[-1]), None)
            if not limits or ends[0] < limits[0] or ends[1] > limits[1]:
                problems.append((key, f"must lie within transistor.{key[-1]}"))
            return
        try:
            kit.ink_for(ends)
        except ValueError as error:
            problems.append((key, str(error)))

    if 0 not in kit.rails.values() or "gnd" in kit.rails:
        problems.append((("rails",), "needs a rail at 0 V, under another name than SPICE's `gnd`"))
    for name, cell in kit.cells.items():
        for index, stage in enumerate(cell.stages):
            key = ("cells", name, "stages", index)
            known((*key, "high"), stage.high, kit.rails)
            known((*key, "low"), stage.low, kit.rails)
            for slot, ends in stage.ranges.items():
                drawable((*key, slot), ends)
    if crossbar := kit.crossbar:
        drawable(("crossbar", "resistance"), crossbar.resistance)
        known(("crossbar", "high"), crossbar.high, kit.rails)
        known(("crossbar", "low"), crossbar.low, kit.rails)
        known(("crossbar", "activation"), crossbar.activation, kit.cells)
        known(("crossbar", "negation"), crossbar.negation, kit.cells)
    return problems


def built_in_kits() -> dict[str, Path]:
    root = Path(str(files("circuitc.pdk")))
    return {path.parent.name: path.parent for path in sorted(root.glob("*/kit.yaml"))}


def kit_folder(name: str, start: Path = Path()) -> Path:
    """A built-in kit's folder, or else the folder of that name."""
    folder = start / Path(name).expanduser()
    if name in built_in_kits() or not folder.is_dir():
        folder = built_in_kits().get(name.casefold(), folder)
    if not (folder / "kit.yaml").is_file():
        remedy = suggest(name, built_in_kits())
        raise InputError(f'"{name}" is no built-in kit and no folder with a kit.yaml; {remedy}')
    return folder


def load_kit(name: str | Path, start: Path = Path()) -> Kit:
    """Read and validate a kit. Each YAML file in its folder brings some of its sections."""
    folder = kit_folder(str(name), start)
    content: dict[str, Any] = {}
    places: dict[Key, str] = {}
    for part in map(read_document, sorted(folder.glob("[!.]*.yaml"))):
        for section in sorted(part.content.keys() & content.keys()):
            raise InputError(part.problem((section,), f"also set at {places[section,]}; keep one"))
        content |= part.content
        places |= part.places
    marks: dict[str, dict[str, str]] = {}
    content = _without_marks(content, (), marks)
    document = Document(content | {"marks": marks}, folder / "kit.yaml", places)
    kit = document.validate(Kit)
    if problems := _inconsistencies(kit):
        raise InputError("\n".join(document.problem(*problem) for problem in problems))
    return kit


def _without_marks(written: Any, key: Key, marks: dict[str, dict[str, str]]) -> Any:
    """Replace each `{fitted: value, note: ...}` by its value, and record the mark."""
    if isinstance(written, list):
        return [_without_marks(item, (*key, i), marks) for i, item in enumerate(written)]
    if not isinstance(written, dict):
        return written
    for basis in get_args(Basis):
        if written.keys() - {"note"} == {basis}:
            value = written[basis]
            shown = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
            note = written.get("note", "")
            marks[".".join(map(str, key))] = {"basis": basis, "value": shown, "note": note}
            return value
    return {name: _without_marks(item, (*key, name), marks) for name, item in written.items()}
