"""Makes a cell's surrogate: Sobol sizings, ngspice sweeps, tanh fits, and a small network."""

from dataclasses import dataclass

import numpy as np

from circuitc.characterize.curves import transfer_curves
from circuitc.characterize.regression import fit_surrogate
from circuitc.characterize.tanh import fit_tanh, r_squared, tanh_curves
from circuitc.errors import CircuitcError
from circuitc.kit.sizing import SizingSpace
from circuitc.kit.surrogate import Subject, Surrogate
from circuitc.progress import Progress, silent

SPLITS = ("training", "validation", "test")
_SHARES = (0.7, 0.2, 0.1)
_CANDIDATES = ((16, 16), (32, 32))
_COARSE_POINTS = 61
_FINE_POINTS = 40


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
        squares = (tanh_curves(self.shapes, self.volts) - self.curves) ** 2
        means = np.average(squares, axis=1, weights=np.gradient(self.volts, axis=1))
        return float(np.median(np.sqrt(means)))


def characterize(
    subject: Subject, points: int = 10_000, seed: int = 0, progress: Progress = silent
) -> Characterization:
    space = SizingSpace.of(subject.cell)
    sizings = space.sobol(points, seed)
    volts, curves = _sweep(subject, sizings, progress)
    solved = np.isfinite(curves).all(axis=1)
    if solved.mean() < 0.5:
        raise CircuitcError(
            f"ngspice swept only {solved.sum()} of {points} sizings of {subject.name}; "
            "check the cell's ranges and the transistor"
        )
    sizings, volts, curves = sizings[solved], volts[solved], curves[solved]
    shapes = fit_tanh(volts, curves)
    ranks = np.random.default_rng(seed).permutation(len(sizings)) / len(sizings)
    split = np.searchsorted(np.cumsum(_SHARES), ranks, side="right")
    candidates: list[Characterization] = []
    for hidden in _CANDIDATES:
        progress("Training surrogates", len(candidates), len(_CANDIDATES))
        surrogate = fit_surrogate(space, sizings[split == 0], shapes[split == 0], hidden, seed)
        candidates.append(
            Characterization(surrogate, sizings, volts, curves, shapes, split, points - len(split))
        )
    return max(candidates, key=lambda candidate: candidate.r_squared("validation").mean())


def _sweep(
    subject: Subject, sizings: np.ndarray, progress: Progress
) -> tuple[np.ndarray, np.ndarray]:
    """Input and output volts [sizing, point]: past both rails, then finely around each trip.

    One even sweep would need a thousand points to show the gain of a steep sizing.
    """
    kit, cell = subject.kit, subject.cell
    rails = [kit.rails[net] for net in cell.nets if net in kit.rails]
    beyond = (max(rails) - min(rails)) / 3
    coarse, step = np.linspace(
        min(rails) - beyond, max(rails) + beyond, _COARSE_POINTS, retstep=True
    )
    outline = transfer_curves(kit, cell, sizings, coarse, progress)
    steepest = np.abs(np.diff(outline)).argmax(axis=1).clip(2, _COARSE_POINTS - 4)
    fine = np.linspace(coarse[steepest] - 1.5 * step, coarse[steepest] + 2.5 * step, _FINE_POINTS).T
    volts = np.hstack([np.broadcast_to(coarse, outline.shape), fine])
    curves = np.hstack([outline, transfer_curves(kit, cell, sizings, fine, progress)])
    order = volts.argsort(axis=1, kind="stable")
    return np.take_along_axis(volts, order, axis=1), np.take_along_axis(curves, order, axis=1)
