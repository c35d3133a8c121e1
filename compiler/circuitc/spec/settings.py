"""The base of every section of a task, a kit and a stored design."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import (
    AfterValidator,
    BaseModel,
    BeforeValidator,
    ConfigDict,
    ValidationInfo,
    model_validator,
)
from pydantic_core import InitErrorDetails, PydanticCustomError, ValidationError

from circuitc.errors import suggest

T = TypeVar("T")


class Settings(BaseModel):
    """Immutable, finite, and strict about keys."""

    model_config = ConfigDict(
        frozen=True,
        extra="forbid",
        allow_inf_nan=False,
        use_attribute_docstrings=True,
        populate_by_name=True,
        defer_build=True,
    )

    @model_validator(mode="wrap")
    @classmethod
    def _explain_unknown_keys(cls, given: Any, validate: Any) -> Any:
        try:
            return validate(given)
        except ValidationError as invalid:
            known = [field.alias or name for name, field in cls.model_fields.items()]
            raise ValidationError.from_exception_data(
                cls.__name__, [_explained(error, known) for error in invalid.errors()]
            ) from None


def _explained(error: Any, known: list[str]) -> InitErrorDetails:
    kind, message = error["type"], error["msg"]
    if kind == "extra_forbidden":
        kind, message = "unknown_key", f"unknown key; {suggest(str(error['loc'][-1]), known)}"
    custom = PydanticCustomError(kind, "{message}", {"message": message})
    return InitErrorDetails(type=custom, loc=error["loc"], input=error["input"])


def _beside_document(path: Path, info: ValidationInfo) -> Path:
    return (info.context or {}).get("folder", Path()) / path.expanduser()


def _as_list(given: Any) -> Any:
    return given if isinstance(given, list | tuple) else [given]


def _folded(given: Any) -> Any:
    return given.strip().casefold() if isinstance(given, str) else given


RelativePath = Annotated[Path, AfterValidator(_beside_document)]
"""A path that is relative to the file that names it."""

OneOrMore = Annotated[tuple[T, ...], BeforeValidator(_as_list)]
"""A list, or a single value that stands for a list of one."""

AnyCase = BeforeValidator(_folded)
"""Marks a keyword whose letter case does not matter."""
