"""YAML files read as text with line numbers, so that the schema decides every type."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any, TypeVar

import yaml
from pydantic import BaseModel, ValidationError

from circuitc.errors import InputError

MAX_BYTES = 1_000_000
MAX_DEPTH = 20
MAX_VALUES = 100_000
"""Counted with aliases expanded."""

Key = tuple[str | int, ...]
Model = TypeVar("Model", bound=BaseModel)


class Quoted(str):
    """Text that was written in quotes, and so is a name even if it looks like a number."""


@dataclass(frozen=True)
class Document:
    """Nested settings, and where each key was written."""

    content: dict[str, Any]
    path: Path
    places: Mapping[Key, str] = field(default_factory=dict)

    def problem(self, key: Key, message: str) -> str:
        """A line like a compiler's, pointing at the key or at the nearest section around it."""
        around = (key[:length] for length in range(len(key), 0, -1))
        place = next((self.places[k] for k in around if k in self.places), f"{self.path}:1")
        return ": ".join(filter(None, [place, ".".join(map(str, key)), message]))

    def with_value(self, key: tuple[str, str], value: Any) -> "Document":
        """This document with one key of one section set."""
        section = self.content.get(key[0], {})
        if not isinstance(section, dict):
            return self
        return replace(self, content=self.content | {key[0]: section | {key[1]: value}})

    def validate(self, model: type[Model]) -> Model:
        """The typed settings, or one error that lists every problem."""
        try:
            return model.model_validate(self.content, context={"folder": self.path.parent})
        except ValidationError as invalid:
            found = [(self._written(error), _remedy(error)) for error in invalid.errors()]
            order = {key: index for index, key in enumerate(self.places)}
            found.sort(key=lambda problem: order.get(problem[0], len(order)))
            problems = [self.problem(*problem) for problem in found]
            raise InputError("\n".join(dict.fromkeys(problems))) from None

    def _written(self, error: Any) -> Key:
        """The error's key without the names that pydantic gives to the members of a union."""
        key: list[str | int] = []
        inside: Any = self.content
        for step in error["loc"]:
            if (isinstance(inside, dict) and step in inside) or (
                isinstance(inside, list) and isinstance(step, int) and step < len(inside)
            ):
                key.append(step)
                inside = inside[step]
        return (*key, error["loc"][-1]) if error["type"] == "missing" else tuple(key)


def _remedy(error: Any) -> str:
    if error["type"] == "missing":
        return "missing; add this key"
    if error["type"] in ("model_type", "model_attributes_type", "dict_type"):
        return "expected a section of indented `key: value` lines"
    message = error["msg"].removeprefix("Value error, ").replace("Input should", "should")
    if message.startswith("should") and isinstance(error["input"], str | float):
        return f"{message}; found {error['input']!r}"
    return message


def read_document(path: Path) -> Document:
    """Scalars stay text, keys lose their case, and a key without a value is left out."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than {MAX_BYTES:,} bytes; is this a settings file?")
        text = path.read_bytes()
        _refuse_deep_nesting(path, text)
        root = yaml.compose(text, Loader=yaml.BaseLoader)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}") from None
    except yaml.MarkedYAMLError as error:
        line = error.problem_mark.line + 1 if error.problem_mark else 1
        hint = "; indent with spaces, not tabs" if "'\\t'" in str(error.problem) else ""
        if "\N{NO-BREAK SPACE}".encode() in text:
            hint += "; replace the file's non-breaking spaces with plain ones"
        raise InputError(f"{path}:{line}: not valid YAML: {error.problem}{hint}") from None
    except yaml.YAMLError:
        raise InputError(f"{path}: not readable as text; save it as UTF-8") from None
    if not isinstance(root, yaml.MappingNode):
        raise InputError(f"{path}:1: expected `key: value` lines")
    reader = _Reader(path)
    content = reader.plain(root, ())
    if reader.repeats:
        raise InputError("\n".join(reader.repeats))
    return Document(content, path, reader.places)


def _refuse_deep_nesting(path: Path, text: bytes) -> None:
    depth = 0
    for event in yaml.parse(text, Loader=yaml.BaseLoader):
        depth += isinstance(event, yaml.CollectionStartEvent)
        depth -= isinstance(event, yaml.CollectionEndEvent)
        if depth > MAX_DEPTH:
            raise InputError(f"{path}: nested more than {MAX_DEPTH} levels deep")


@dataclass
class _Reader:
    path: Path
    places: dict[Key, str] = field(default_factory=dict)
    repeats: list[str] = field(default_factory=list)
    count: int = 0

    def plain(self, node: yaml.Node, key: Key) -> Any:
        self.count += 1
        if self.count > MAX_VALUES or len(key) > MAX_DEPTH:
            raise InputError(
                f"{self.path}: holds more than {MAX_VALUES:,} values or {MAX_DEPTH} levels "
                "once its aliases are expanded"
            )
        if isinstance(node, yaml.ScalarNode):
            return Quoted(node.value) if node.style else node.value
        if isinstance(node, yaml.SequenceNode):
            return [self.plain(item, (*key, index)) for index, item in enumerate(node.value)]
        section = {}
        for name_node, value in node.value:
            place = f"{self.path}:{name_node.start_mark.line + 1}"
            if not isinstance(name_node, yaml.ScalarNode):
                raise InputError(f"{place}: a key must be a plain name")
            name = name_node.value.lower()
            inner = (*key, name)
            if inner in self.places:
                dotted = ".".join(map(str, inner))
                self.repeats.append(
                    f"{place}: {dotted}: also set at {self.places[inner]}; keep one"
                )
            self.places[inner] = place
            if not _is_blank(value):
                section[name] = self.plain(value, inner)
        return section


def _is_blank(node: yaml.Node) -> bool:
    return isinstance(node, yaml.ScalarNode) and not node.style and node.value in ("", "~", "null")
