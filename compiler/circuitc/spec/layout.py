"""The `layout` section of a task: settings that never call for new training."""

from typing import Annotated, Any, Literal

from pydantic import Field, ValidationError, WrapValidator

from circuitc.spec.settings import AnyCase, Settings

MAX_COPIES = 1000


def _one_message(given: Any, validate: Any) -> Any:
    try:
        return validate(given)
    except ValidationError:
        raise ValueError(f"expected a number from 1 to {MAX_COPIES}, or fill") from None


Copies = Annotated[int, Field(ge=1, le=MAX_COPIES)] | Literal["fill"]


class LayoutOptions(Settings):
    copies: Annotated[Copies, AnyCase, WrapValidator(_one_message)] = 1
    """How often the lab package repeats the design across the sheet; `fill` is as often as fits."""
    coupons: bool = True
    """Whether test resistors and transistors are printed beside the circuit."""
