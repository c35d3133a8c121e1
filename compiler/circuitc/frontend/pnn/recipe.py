"""The one recipe for every task. Its figures were tuned on validation rows."""

from collections.abc import Iterable
from dataclasses import dataclass, replace

_DEARER = 4
_WEIGHTS_AT_ONCE = 4000
_AUTO_AREA = 0.6
"""Of the price of area, where cross-validation has chosen the network's size already."""


@dataclass(frozen=True)
class Recipe:
    steps: int = 600
    restarts: int = 8
    batch: int = 128
    """Rows in each step; each meets its own printed instance."""

    head_start: float = 0.3
    """How far the schedules below have run already, for networks that were trained before."""

    weight_rate: float = 0.05
    cell_rate: float = 0.02
    input_rate: float = 0.03
    """Adam's first step sizes; they decay along a cosine."""

    culls: tuple[float, ...] = (0.25, 0.5)
    """At each of these shares of the steps, the worse half of the restarts stops."""
    full_variation: float = 0.4
    """The share of the steps over which variation is ramped up."""
    on_grid: tuple[float, ...] = (0.7, 0.8, 0.88)
    """At these shares of the steps, parts are dropped; from the first, values are on the grid."""
    overshoot: float = 1.1
    """Variation in training over that of a print."""

    jitter: float = 1.2
    """Noise on each feature, in standard errors of its mean, so that few rows are not memorised."""
    warm_up: float = 0.15
    """The share of the steps in which hidden columns are held at their trip points."""
    centring: float = 10.0
    """The loss for each volt² that they drift."""
    temperatures: tuple[float, float, float] = (0.15, 0.04, 0.02)
    """Volts of lead for one unit of log-odds, at the start, after the warm-up and at the end."""
    forgiveness: float = 0.75
    """The final exponent of the generalised cross-entropy: 0 chases outliers, 1 ignores them."""
    steepest_input: float = 0.8
    """Swings of the supply for one standard deviation of a feature."""

    power_price: float = 0.005
    area_price: float = 0.02
    settling_price: float = 0.001
    """The loss that a factor of e in each cost is worth, where no limit asks for more."""
    half_present: float = 0.03
    """A part whose weights come to this share of their columns counts for half its area."""

    first_gain: float = 0.25
    """Swings of the supply for one standard deviation of a feature, at the start."""
    first_slope: float = 4.0
    first_trip: float = 0.35
    """The gain of an activation at the start, and the share of the swing at which it trips."""
    least_scale: float = 0.6
    """Of a column in the conductance range, in log scale; lower leaves small weights no room."""

    def for_size(self, weights: int) -> "Recipe":
        """A large network has many ways to a good answer, and its parts' errors average out.

        So it gains little from restarts, or from many prints in each step.
        """
        restarts = max(1, min(self.restarts, _WEIGHTS_AT_ONCE // weights))
        return replace(self, restarts=restarts, batch=self.batch // (2 if restarts == 1 else 1))

    def for_screening(self) -> "Recipe":
        """A brief training of a network for each fold of a cross-validation."""
        steps, folds = max(2 * self.steps // 3, 1), max(self.restarts // 2, 2)
        return replace(self, steps=steps, restarts=folds, area_price=_AUTO_AREA * self.area_price)

    def for_refit(self) -> "Recipe":
        """A long training, onward from the best of those networks."""
        price = _AUTO_AREA * self.area_price
        return replace(self, steps=3 * self.steps, culls=(0.05, 0.15), area_price=price)

    def for_limits(self, missed: Iterable[bool]) -> "Recipe":
        """Another try for a design that passes its limit on power, area or settling time."""
        power, area, settling = (_DEARER if is_missed else 1 for is_missed in missed)
        return replace(
            self,
            power_price=power * self.power_price,
            area_price=area * self.area_price,
            half_present=area**0.75 * self.half_present,  # so that strong weights feel it too
            settling_price=settling * self.settling_price,
        )

    def for_accuracy(self) -> "Recipe":
        """A second, longer try for a design that misses its required accuracy or yield."""
        return replace(
            self,
            steps=2 * self.steps,
            restarts=2 * self.restarts,
            overshoot=1.3,
            power_price=self.power_price / 5,
            area_price=self.area_price / 5,
        )
