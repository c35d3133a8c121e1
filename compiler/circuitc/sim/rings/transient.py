"""One block of images through time: waveforms, phasors, and gradients through both.

Times count in periods of the drive.
"""

from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from numpy import float32 as f32
from scipy import sparse

from circuitc.compute.lanes import LANES, row_starts, zeros
from circuitc.sim.prints import SUPPLY, Prints
from circuitc.sim.rings import kernel
from circuitc.sim.rings.equations import Equations, NotRingsError

STEPS_PER_PERIOD = 128
MAX_STEPS_PER_PERIOD = 5000
_STABLE = 0.5
"""Adams-Bashforth of third order needs step · rate below 6/11."""
_STEP_OFFSET = 0.382
"""A fraction added to the steps per period; with a whole number, rings lock to the time grid."""

Checkpoint = tuple[np.ndarray, np.ndarray]


@dataclass(frozen=True)
class System:
    """The equations in numbers: of one printed instance, or of one for each lane."""

    equations: Equations
    stages: kernel.Stages
    matrix: kernel.Matrix
    steps_per_period: float
    factors: np.ndarray
    """On the terms, for each instance."""
    scale: np.ndarray
    """From siemens to the matrix's units."""

    @property
    def transposed(self) -> kernel.Matrix:
        """Its rows are the nodes alone."""
        rows, columns = self.equations.rows, self.equations.columns
        order = columns.argsort(kind="stable")
        starts = row_starts(columns[order], self.equations.nodes)
        return kernel.Matrix(starts, rows[order].astype(np.uint32), self.matrix.values[order])

    def steps(self, period: int) -> tuple[int, int]:
        """The steps whose results fall within a period."""
        first, end = np.ceil(np.array([period, period + 1]) * self.steps_per_period - 1.5)
        return max(int(first), 0), int(end)

    def times(self, period: int) -> np.ndarray:
        return (np.arange(*self.steps(period)) + 1.5) / self.steps_per_period


def system(
    equations: Equations,
    conductance: np.ndarray,
    drives: np.ndarray,
    prints: Prints,
    frequency: float | np.ndarray,
    steps_per_period: int = STEPS_PER_PERIOD,
) -> System:
    """The equations with the values of one instance and frequency, or of one for each lane."""
    elements, channel = equations.elements, equations.channel
    factors = np.vstack(
        [elements.factors(prints).T, np.ones((2 * len(drives), len(prints[SUPPLY])))]
    )
    exact = [
        conductance,
        equations.scale[len(conductance) :],
        np.array(drives, complex).view(float),
    ]
    terms = np.concatenate(exact)[:, None] * factors
    siemens = equations.stamps @ terms
    per_period = 1 / (equations.capacitances @ terms[: elements.size] * frequency)
    strength = terms[elements.slots[channel.coefficient]]
    steepest = strength * equations.stage.largest_slope(
        equations.kit, max(equations.levels, key=abs)
    )
    fastest = _fastest_rate(equations, siemens * per_period[equations.rows], steepest * per_period)
    steps = max(steps_per_period, np.ceil(fastest / _STABLE)) + _STEP_OFFSET
    if not steps <= MAX_STEPS_PER_PERIOD:
        raise NotRingsError("a node is far faster than the drive: its resistors are too small")

    scale = (per_period / steps)[equations.rows]
    supply = prints[SUPPLY][:, np.abs(list(elements.rails.values())).argmax()]
    scale[equations.columns == equations.nodes] *= supply
    starts = row_starts(equations.rows, equations.nodes)
    matrix = kernel.Matrix(starts, equations.columns, np.ascontiguousarray(siemens * scale, f32))
    coefficients = zeros(3, equations.nodes)
    coefficients[0] = -strength * per_period / steps
    for row, name in enumerate(channel.parameters, 1):
        coefficients[row] = terms[elements.slots[name]]
    a, b, c, d, e = np.array(equations.stage.constants(equations.kit), f32)
    stages = kernel.Stages(equations.gates, int(channel.law), coefficients, (a, b, c, d, e))
    return System(equations, stages, matrix, float(steps), factors, scale)


def _fastest_rate(equations: Equations, values: np.ndarray, steepest: np.ndarray) -> float:
    """A bound on the eigenvalues: Gershgorin's, tightened by a few power iterations."""
    places, nodes = (equations.rows, equations.columns), equations.nodes
    sizes = sparse.csr_array((abs(values).max(axis=1), places))[:, :nodes]
    mode = np.ones(nodes)
    for _ in range(12):
        grown = sizes @ mode + steepest.max(axis=1) * mode
        bound, mode = (grown / mode).max(), grown / grown.max() + 1e-12
    return float(bound)


class Transient:
    """A system under one block of input phases. Arrays have lanes as their last axis."""

    def __init__(self, system: System, phases: np.ndarray, probes: np.ndarray) -> None:
        self.system, self.probes = system, probes
        turned = zeros(2, len(phases))
        turned[:] = np.cos(phases), np.sin(phases)
        self._sines = kernel.Sines(turned[0], turned[1], 2 * np.pi / system.steps_per_period)
        self._columns = system.equations.nodes + 1 + 2 * len(phases)

    def waveforms(
        self, start: np.ndarray, periods: int, checkpoints: list[Checkpoint] | None = None
    ) -> Iterator[np.ndarray]:
        """The probes' volts, period by period. Appends the state before each to `checkpoints`."""
        history, pending = zeros(2, self._columns), zeros(len(start), 2)
        history[0, : len(start)] = start
        for period in range(periods):
            if checkpoints is not None:
                checkpoints.append(
                    (history[self.system.steps(period)[0] % 2].copy(), pending.copy())
                )
            yield self._advance(period, history, pending)

    def last_period(self, start: np.ndarray, periods: int) -> np.ndarray:
        """The probes' volts through the last period, without keeping those before it."""
        return deque(self.waveforms(start, periods), maxlen=1)[0]

    def phasors(
        self, start: np.ndarray, periods: int, checkpoints: list[Checkpoint] | None = None
    ) -> np.ndarray:
        """Each probe's fundamental around the end of each period but the last."""
        phasors = np.zeros((periods + 1, len(self.probes) * LANES), np.complex64)
        for period, volts in enumerate(self.waveforms(start, periods, checkpoints)):
            parts = self._windows(period) @ volts.reshape(len(volts), -1)
            phasors[period : period + 2] += parts[:2] + 1j * parts[2:]
        return phasors[1:-1].reshape(periods - 1, -1, LANES)

    def gradient(self, checkpoints: list[Checkpoint], grad_phasors: np.ndarray) -> np.ndarray:
        """Backpropagate a loss from the phasors to the terms, in each lane.

        It replays one period at a time from its checkpoint.
        """
        system, periods = self.system, len(grad_phasors) + 1
        padded = np.pad(grad_phasors.reshape(periods - 1, -1), ((1, 1), (0, 0)))
        history = zeros(int(system.steps_per_period) + 2, self._columns)
        nodes, transposed = system.equations.nodes, system.transposed
        adjoint = kernel.Adjoint(
            zeros(nodes), zeros(nodes, 2), zeros(kernel.GATHERED, nodes), zeros(len(system.scale))
        )
        for period, (volts, pending) in zip(range(periods)[::-1], checkpoints[::-1], strict=True):
            steps, pair = system.steps(period), padded[period : period + 2]
            history[steps[0] % len(history)] = volts
            self._advance(period, history, pending.copy())
            grad_trace = self._windows(period).T @ np.vstack([pair.real, pair.imag]).astype(f32)
            kernel.backward(
                *(system.stages, system.matrix, transposed, steps, history, adjoint),
                *(self.probes, grad_trace),
            )
        return system.equations.stamps.T @ (adjoint.grad_values * system.scale) * system.factors

    def _advance(self, period: int, history: np.ndarray, pending: np.ndarray) -> np.ndarray:
        system, steps = self.system, self.system.steps(period)
        trace = np.empty((steps[1] - steps[0], len(self.probes), LANES), f32)
        kernel.advance(
            *(system.stages, system.matrix, self._sines, steps, history, pending),
            *(self.probes, trace),
        )
        return trace

    def _windows(self, period: int) -> np.ndarray:
        """Hann windows two periods long reject every other harmonic; two overlap each period."""
        within = self.system.times(period) - period
        rising = np.sin(np.pi / 2 * within) ** 2
        weights = np.array([1 - rising, rising]) * np.exp(-2j * np.pi * within)
        return np.vstack([weights.real, weights.imag]).astype(f32) * f32(
            2 / self.system.steps_per_period
        )
