"""How long and how hard each architecture trains. The figures were tuned on validation rows."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Recipe:
    taps: tuple[int, ...] = (3, 2, 4)
    periods: int = 60
    """From power-up to the end of the readout. A ring that locks faster gets fewer."""
    hidden: int = 0
    resistors: int | None = None

    first_drive: float = 0.5
    """The initial drive, as a share of the kit's largest. The reference's stays at this."""
    first_lateral: float = 0.2
    """How strong the couplings among input rings start, against the others."""
    mistuning: float = 0.002
    """The least spread of frequencies that training assumes, even of ideal parts. It leaves fewer
    rings so weakly held that a real source, or another solver, would move their phases."""

    steps: int = 2000
    batch: int = 64
    learning_rate: float = 0.15
    """These three are for the phase model."""

    tuning_steps: int = 30
    tuning_batch: int = 32
    tuning_learning_rate: float = 0.01
    """These three are for the circuit's own equations."""
    guided: bool = False
    """Whether tuning takes its gradient from the phase model, and not back through time."""


RECIPES = {
    # A memory's rings pull each other hard, which the phase model only roughly follows.
    "memory": Recipe(
        periods=64, mistuning=0.005, steps=500, tuning_steps=150, tuning_learning_rate=0.05
    ),
    "binary": Recipe(),
    "feedforward": Recipe(steps=4000, tuning_steps=100, guided=True),
    "winner_take_all": Recipe(taps=(3, 2, 6), periods=40, resistors=10_000, guided=True),
    "head": Recipe(
        taps=(3, 2, 6),
        periods=70,
        hidden=128,
        resistors=16_000,
        first_drive=0.3,
        first_lateral=1.0,
        steps=20_000,
        batch=96,
        tuning_steps=150,
        tuning_batch=64,
        tuning_learning_rate=0.015,
        guided=True,
    ),
    "layered": Recipe(
        periods=80,
        hidden=64,
        resistors=20_000,
        steps=15_000,
        batch=128,
        learning_rate=0.1,
        tuning_steps=100,
        tuning_batch=64,
        guided=True,
    ),
}
