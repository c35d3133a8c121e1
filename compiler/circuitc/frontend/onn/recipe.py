"""How long and how hard each architecture trains. The figures were tuned on validation rows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    periods: int = 40
    """From power-up to the end of the readout."""
    steps: int = 1000
    batch: int = 64
    rate: float = 0.1
    """These three are for the phase model."""
    tuning_steps: int = 100
    tuning_batch: int = 32
    tuning_rate: float = 0.02
    """These three are for the circuit's own equations."""
    hidden: int = 0
    resistors: int | None = None


RECIPES = {
    "memory": Recipe(),
    "binary": Recipe(),
    "feedforward": Recipe(),
    "winner_take_all": Recipe(),
    "head": Recipe(hidden=15),
    "layered": Recipe(hidden=64, resistors=20_000),
}
