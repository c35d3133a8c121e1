"""The variation, loads and aging that a printed instance is simulated under."""

from typing import TYPE_CHECKING, Annotated

from circuitc.spec.settings import Settings
from circuitc.spec.task import Spread, Task, Tolerance
from circuitc.spec.units import Amperes, Farads, NotNegative, Ohms, Seconds

if TYPE_CHECKING:
    from circuitc.kit import Kit


class Conditions(Settings):
    """Every effect is off at zero."""

    tolerance: Tolerance = 0.0
    """Uniform and independent on every resistor, width and length."""
    threshold: Spread = 0.0
    """Standard deviation of each transistor's threshold."""
    meter_resistance: Annotated[Ohms, NotNegative] = 0.0
    meter_capacitance: Annotated[Farads, NotNegative] = 0.0
    softest: Spread = 0.0
    """Each sheet's turn-on is uniform between the model's softness and this one."""
    sheet_threshold: Spread = 0.0
    """Standard deviation of a shift that all thresholds of a sheet share."""
    sheet_current: Tolerance = 0.0
    sheet_ink: Tolerance = 0.0
    """Uniform, and shared by a sheet's transistors, or by its resistors of one ink."""
    lifetime: Annotated[Seconds, NotNegative] = 0.0
    """Each sheet's age is uniform up to this."""
    gate_leak: Annotated[Amperes, NotNegative] = 0.0
    """Each gate has a conductance to its source, whose current at 1 V is uniform up to this."""
    sensor_noise: Spread = 0.0
    source_resistance: Annotated[Ohms, NotNegative] = 0.0
    supply: Tolerance = 0.0


def resolve(task: Task, kit: "Kit") -> Conditions:
    """The kit's figures for the task's conditions, with whatever the task sets itself."""
    if task.variation.lifetime and not kit.aging:
        raise task.error("variation.lifetime", f"the kit {kit.name} has no `aging` section")
    base = kit.variation
    if task.conditions == "paper":
        base = Conditions(tolerance=base.tolerance)
    return base.model_copy(update=task.variation.model_dump(exclude_none=True))
