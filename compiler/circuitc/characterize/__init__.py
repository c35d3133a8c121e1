"""Makes a cell's surrogate: Sobol sizings, ngspice sweeps, tanh fits, and a small network."""

from dataclasses import dataclass

import numpy as np

from circuitc.characterize.curves import transfer_curves
from circuitc.characterize.regression import fit_surrogate
from circuitc.characterize.tanh import fit_tanh, r_squared, tanh_curves
from circuitc.errors import CircuitcError
from circuitc.process.sizing import SizingSpace
from circuitc.process.surrogate import Subject, Surrogate
from circuitc.progress import Progress, silent

SPLITS = ("training", "validation", "test")
_SHARES = (0.7, 0.2, 0.1)
_CANDIDATES = ((16, 16), (32, 32))
_SWEEP_POINTS = 241


@dataclass(frozen=True)
class Characterization:
    surrogate: Surrogate
    sizings: np.ndarray
    volts: np.ndarray
    curves: np.ndarray
    shapes: np.ndarray
    """The tanh fitted to each curve."""
    split: np.ndarray
    """For each sizing, its position in `SPLITS`."""
    failed: int
    """Sizings that ngspice could not sweep, which the rest leaves out."""

    def r_squared(self, split: str) -> np.ndarray:
        """Of the surrogate's offset, swing, trip and gain."""
        rows = self.split == SPLITS.index(split)
        return r_squared(self.shapes[rows], self.surrogate.shapes(self.sizings[rows]))

    @property
    def misfit(self) -> float:
        """How far the curves are from any tanh: the median of their RMS distances, in volts."""
        distances = tanh_curves(self.shapes, self.volts) - self.curves
        return float(np.median(np.sqrt(np.mean(distances**2, axis=1))))


def characterize(
    subject: Subject, points: int = 10_000, seed: int = 0, progress: Progress = silent
) -> Characterization:
    space, volts = SizingSpace.of(subject.cell), _sweep(subject)
    sizings = space.sobol(points, seed)
    curves = transfer_curves(subject.kit, subject.cell, sizings, volts, progress)
    solved = np.isfinite(curves).all(axis=1)
    if solved.mean() < 0.5:
        raise CircuitcError(
            f"ngspice swept only {solved.sum()} of {points} sizings of {subject.name}; "
            "check the cell's ranges and the transistor"
        )
    sizings, curves = sizings[solved], curves[solved]
    shapes = fit_tanh(volts, curves)
    ranks = np.random.default_rng(seed).permutation(len(sizings)) / len(sizings)
    split = np.searchsorted(np.cumsum(_SHARES), ranks, side="right")
    candidates = []
    for hidden in _CANDIDATES:
        progress("Training surrogates", len(candidates), len(_CANDIDATES))
        surrogate = fit_surrogate(space, sizings[split == 0], shapes[split == 0], hidden, seed)
        candidates.append(
            Characterization(surrogate, sizings, volts, curves, shapes, split, points - len(split))
        )
    return max(candidates, key=lambda candidate: candidate.r_squared("validation").mean())


def _sweep(subject: Subject) -> np.ndarray:
    """Past both of the cell's rails, so that every sizing shows both ends of its curve."""
    rails = [subject.kit.rails[name] for s in subject.cell.stages for name in (s.low, s.high)]
    beyond = (max(rails) - min(rails)) / 3
    return np.linspace(min(rails) - beyond, max(rails) + beyond, _SWEEP_POINTS)
