"""The `network` section of a task for a printed neural network."""

from typing import Annotated, Any, ClassVar, Literal

from pydantic import Field, ValidatorFunctionWrapHandler, WrapValidator

from circuitc.spec.paper import Paper
from circuitc.spec.settings import AnyCase, OneOrMore, Settings
from circuitc.spec.units import NotNegative, Volts

MAX_LAYERS = 8
MAX_NEURONS = 64

Widths = Annotated[
    OneOrMore[Annotated[int, Field(ge=1, le=MAX_NEURONS)]], Field(max_length=MAX_LAYERS)
]


def _one_message(given: Any, validate: ValidatorFunctionWrapHandler) -> Any:
    try:
        return validate(given)
    except ValueError:
        raise ValueError(
            f"expected `auto` or a list such as [3], with at most {MAX_LAYERS} layers "
            f"of 1 to {MAX_NEURONS} neurons"
        ) from None


class Pnn(Settings):
    input_range: ClassVar[tuple[float, float] | None] = None
    """An input moves between the rails of the kit's crossbar."""
    keeps_blank_pixels: ClassVar[bool] = False

    type: Annotated[Literal["pnn"], AnyCase]
    hidden: Annotated[Annotated[Literal["auto"], AnyCase] | Widths, WrapValidator(_one_message)] = (
        "auto"
    )
    """Neurons in each hidden layer; [] for none, or `auto` to choose by cross-validation."""
    activation: Annotated[str, AnyCase] | None = None
    """The kit's cell that follows each hidden crossbar column."""
    negation: Annotated[str, AnyCase] | None = None
    """The kit's cell that inverts a signal for its negative weights."""
    margin: Annotated[Volts, NotNegative] = 0.01
    """How far the right output must lead every other for an answer to count."""
    balance: bool = False
    """Train and choose for balanced accuracy, so that rare classes weigh as much as common ones."""
    method: Annotated[Literal["circuit", "paper"], AnyCase] = "circuit"
    """Train on the circuit's own equations, or through a surrogate as published."""
    steps: Annotated[int, Field(ge=10, le=1_000_000)] | None = None
    """Training steps for each restart."""
    restarts: Annotated[int, Field(ge=1, le=256)] | None = None
    """Independent trainings, of which validation picks one."""
    paper: Paper = Field(default_factory=Paper)
    """Switches for `method: paper`."""
