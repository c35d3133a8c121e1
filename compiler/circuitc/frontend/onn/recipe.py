"""How long and how hard each architecture trains. The figures were tuned on validation rows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    periods: int = 60
    """From power-up to the end of the readout."""
    steps: int = 2000
    batch: int = 64
    rate: float = 0.15
    """These three are for the phase model."""
    tuning_steps: int = 30
    tuning_batch: int = 32
    tuning_rate: float = 0.01
    """These three are for the circuit's own equations."""
    hidden: int = 0
    resistors: int | None = None


RECIPES = {
    # A memory's rings pull each other hard, which the phase model only roughly follows.
    "memory": Recipe(periods=80, steps=500, tuning_steps=150, tuning_rate=0.05),
    "binary": Recipe(),
    "feedforward": Recipe(steps=3000),
    "winner_take_all": Recipe(resistors=16_000),
    "head": Recipe(periods=120, steps=14_000, rate=0.12, hidden=128, resistors=16_000),
    "layered": Recipe(periods=80, steps=12_000, batch=128, rate=0.1, hidden=64, resistors=20_000),
}
