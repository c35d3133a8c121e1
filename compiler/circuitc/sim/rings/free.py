"""Free-running rings: their frequency, and their state at power-up."""

import numpy as np

from circuitc.compute.lanes import LANES
from circuitc.process.conditions import Conditions
from circuitc.sim.prints import SUPPLY, Prints
from circuitc.sim.rings.equations import Equations
from circuitc.sim.rings.transient import STEPS_PER_PERIOD, Transient, system

_PERIODS = 12


def one_edge(equations: Equations) -> np.ndarray:
    """A start with a single edge in each ring, which needs no time to find its mode."""
    assert equations.kit.ring
    is_odd = np.arange(equations.nodes) % equations.kit.ring.stages % 2
    return np.take(equations.levels, is_odd)[:, None]


def free_frequency(
    equations: Equations,
    conductance: np.ndarray,
    prints: Prints,
    net: str,
    guess: float,
    steps: int = STEPS_PER_PERIOD,
) -> np.ndarray:
    """What a counter on a net reads with every drive off, for each instance.

    It is NaN for a ring that does not run, or runs at less than a third of the guess.
    """
    sines = len(equations.driven)
    numbers = system(equations, conductance, np.zeros(sines), prints, guess, steps)
    transient = Transient(numbers, np.zeros((sines, LANES)), equations.probes([net]))
    volts = np.concatenate(list(transient.waveforms(one_edge(equations), _PERIODS))[2:])
    lanes = volts[:, 0].T[: len(prints[SUPPLY])]
    return guess * numbers.steps_per_period / np.array([_steps_between_edges(v) for v in lanes])


def _steps_between_edges(volts: np.ndarray) -> float:
    wave = volts - (volts.max() + volts.min()) / 2
    before = np.flatnonzero((wave[:-1] < 0) & (wave[1:] >= 0))
    edges = before + wave[before] / (wave[before] - wave[before + 1])
    return float(np.diff(edges).mean()) if len(edges) > 2 else np.nan


def is_retuned(conditions: Conditions) -> bool:
    """Where whole sheets shift, the lab sets the drive by a ring on the same sheet."""
    shared = ("softest", "sheet_threshold", "sheet_current", "sheet_ink", "lifetime", "supply")
    return any(getattr(conditions, effect) for effect in shared)


def drive_frequency(
    equations: Equations,
    conductance: np.ndarray,
    prints: Prints,
    reference: str,
    hertz: float,
) -> np.ndarray | float:
    """What the lab would drive each instance at: `hertz`, or its reference ring's own frequency."""
    if not is_retuned(equations.conditions):
        return hertz
    measured = free_frequency(equations, conductance, prints, reference, hertz)
    return np.where(np.isfinite(measured), measured, hertz)


def random_start(equations: Equations, rng: np.random.Generator) -> np.ndarray:
    """Every node anywhere between the inverters' levels, as after power-up."""
    return rng.uniform(*equations.levels, (equations.nodes, LANES)).round(3)
