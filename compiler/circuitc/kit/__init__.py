"""A process kit: a folder of YAML files that together hold every process number."""

from importlib.resources import files
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import Field

from circuitc.devices import Name
from circuitc.devices.transistor import TransistorModel
from circuitc.errors import InputError, suggest
from circuitc.kit.cells import Cell, Crossbar
from circuitc.kit.migration import migrated
from circuitc.kit.ring import Ring
from circuitc.kit.validation import inconsistencies
from circuitc.process.conditions import Conditions
from circuitc.process.geometry import Geometry
from circuitc.process.inks import Aging, Ink
from circuitc.spec.document import Document, Key, read_document
from circuitc.spec.settings import Settings
from circuitc.spec.units import Range, Volts

FORMAT = 2
Basis = Literal["fitted", "published", "assumed", "measured"]


class Mark(Settings):
    """Where a value of the kit comes from."""

    basis: Basis
    value: str
    """As the kit's author wrote it."""
    note: str = ""


class Kit(Settings):
    format: Annotated[int, Field(ge=1, le=FORMAT)] = FORMAT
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
        """The first ink that can draw a whole range.

        With a single ink, an error in its sheet resistance cancels in ratios.
        """
        for name, ink in self.inks.items():
            if ink.span[0] <= ends[0] * (1 + 1e-9) and ends[1] <= ink.span[1] * (1 + 1e-9):
                return name
        raise ValueError(f"no ink spans {ends[0]:g} to {ends[1]:g} Ω; narrow it or add an ink")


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
    content, origins = migrated(content)
    places |= {new: places[old] for new, old in origins.items() if old in places}
    marks: dict[str, dict[str, str]] = {}
    content = _without_marks(content, (), marks)
    document = Document(content | {"marks": marks}, folder / "kit.yaml", places)
    kit = document.validate(Kit)
    if problems := list(inconsistencies(kit)):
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
