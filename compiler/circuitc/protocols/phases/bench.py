"""A design on the bench: sine currents on its inputs, and a phase meter on its outputs."""

import math
from dataclasses import dataclass, replace
from functools import cached_property, partial

import numpy as np

from circuitc.circuit.design import Design
from circuitc.circuit.oscillation import WINDOW, Oscillation
from circuitc.compute.lanes import LANES, blocks
from circuitc.compute.threads import on_all_cores
from circuitc.goals.base import Goal
from circuitc.process.conditions import Conditions
from circuitc.protocols.phases.readout import wrapped
from circuitc.sim.elements import dissipation
from circuitc.sim.prints import Prints, draw, nominal
from circuitc.sim.rings.equations import equations
from circuitc.sim.rings.free import drive_frequency, random_start
from circuitc.sim.rings.transient import STEPS_PER_PERIOD, System, Transient, system

LOCKED = np.radians(5)
"""An output has locked once it stays this close to the phase that is read."""
POWER_UPS = 4
"""Every row runs from the same few states, so that its answer is independent of other rows."""
_FINE_STEPS = 2 * STEPS_PER_PERIOD
"""For the nominal circuit. At the step of training, a weakly held ring can lock degrees away."""


@dataclass(frozen=True)
class PhaseReading:
    """Arrays are indexed by row, power-up and output, less the axes that they sum up."""

    goal: Goal
    periods: int
    runs: np.ndarray
    """Phases against the reference."""
    periods_to_lock: np.ndarray

    @property
    def phases(self) -> np.ndarray:
        """From the first power-up."""
        return self.runs[:, 0]

    @cached_property
    def locked(self) -> np.ndarray:
        """Through the readout and the last eighth of the run, so that a slow drift shows."""
        return self.periods_to_lock <= self.periods - max(WINDOW, self.periods // 8)

    @cached_property
    def steady(self) -> np.ndarray:
        """The outputs that lock to one phase from every power-up."""
        return self.locked.all(axis=1) & (self._spread <= LOCKED)

    @cached_property
    def has_several_states(self) -> np.ndarray:
        """The rows with an output that locks to clearly different phases."""
        return (self._spread > 2 * LOCKED).any(axis=1)

    @cached_property
    def depends_on_power_up(self) -> np.ndarray:
        return (self._each_answer != self._each_answer[0]).any(axis=0)

    @cached_property
    def answers(self) -> np.ndarray:
        """The class that leads by the margin after every power-up, or -1 where none does."""
        return np.where(self.depends_on_power_up, -1, self._each_answer[0])

    @cached_property
    def _each_answer(self) -> np.ndarray:
        return self.goal.decide(self.runs.swapaxes(0, 1))

    @cached_property
    def _spread(self) -> np.ndarray:
        """The widest angle between two runs in which the output locked."""
        apart = abs(wrapped(self.runs[:, :, None] - self.runs[:, None]))
        return np.where(self.locked[:, :, None] & self.locked[:, None], apart, 0).max(axis=(1, 2))


class PhaseBench:
    def __init__(self, design: Design, oscillation: Oscillation, goal: Goal) -> None:
        self.design, self.oscillation, self.goal = design, oscillation, goal
        clocks = self.oscillation.clocks
        self.ports = [pad.port for pad in design.inputs] + [clock.port for clock in clocks]
        self.amplitudes = np.array(
            [pad.amplitude or 0.0 for pad in design.inputs] + [clock.amplitude for clock in clocks]
        )
        self.equations = equations(design.circuit, design.kit, design.conditions, self.ports)
        self.meters = [self.oscillation.reference, *(pad.port for pad in design.outputs)]
        self.nominal = self._nominal(_FINE_STEPS)

    @cached_property
    def power_ups(self) -> np.ndarray:
        """The volts on each node, for each of the fixed power-ups."""
        return self.start(0).T[:POWER_UPS]

    def measure(self, drive: np.ndarray) -> PhaseReading:
        """The nominal circuit, with every row run from each of the fixed power-ups."""
        start = np.tile(self.power_ups.T, LANES // POWER_UPS)

        def read(runs: np.ndarray) -> PhaseReading:
            return self._read_from(self.nominal, drive[runs // POWER_UPS], start, POWER_UPS)

        return _joined(on_all_cores(read, blocks(POWER_UPS * len(drive))), len(drive))

    def from_random_starts(self, drive: np.ndarray) -> PhaseReading:
        """As format 1 ran the nominal circuit: each row once, from the `start` of its position."""
        read = partial(self._read, self._nominal(STEPS_PER_PERIOD), drive)
        return _joined(on_all_cores(read, blocks(len(drive))), len(drive))

    def on_fresh_prints(self, drive: np.ndarray) -> PhaseReading:
        """Every row on a printed instance and from a random start of its own."""

        def read(rows: np.ndarray) -> PhaseReading:
            return self._read(self._printed(LANES, (1, rows[0])), drive, rows)

        return _joined(on_all_cores(read, blocks(len(drive))), len(drive))

    def printed_answers(self, drive: np.ndarray, nominal: PhaseReading, least: int) -> np.ndarray:
        """Answers [round, row], each on a print of its own, in rounds that make `least` or more.

        A row that depends on power-up in the nominal circuit is undecided on every print.
        """
        if self.design.conditions == Conditions():
            return nominal.answers[None]
        repeated = np.tile(drive, (math.ceil(least / len(drive)), 1))
        answers = self.on_fresh_prints(repeated).answers.reshape(-1, len(drive))
        return np.where(nominal.depends_on_power_up, -1, answers)

    def on_one_print(self, drive: np.ndarray, instance: int) -> PhaseReading:
        printed = self._printed(1, (2, instance))
        return _joined(
            [self._read(printed, drive, rows) for rows in blocks(len(drive))], len(drive)
        )

    def power(self, drive: np.ndarray) -> float:
        """Watts through the last period, as a mean over one block of rows."""
        rings, supplies = self.equations, self.design.circuit.supplies
        nets = list(rings.node_of)[: rings.nodes]
        last = self.transient(drive, nets).last_period(self.start(0), self.oscillation.periods)
        columns = rings.node_of | {rail: rings.nodes + i for i, rail in enumerate(supplies)}

        def watts(volts: np.ndarray) -> float:
            levels = np.hstack([volts, np.tile(list(supplies.values()), (len(volts), 1))])
            return sum(dissipation(rings.elements.parts, rings.kit, columns, levels).values())

        return float(np.mean([watts(last[:, :, row]) for row in range(len(drive))]))

    def source_phases(self, drive: np.ndarray) -> np.ndarray:
        """For each row, the phase of every port that is driven."""
        clocks = [clock.phase for clock in self.oscillation.clocks]
        return np.hstack([drive, np.tile(clocks, (len(drive), 1))])

    def start(self, row: int) -> np.ndarray:
        """Random volts on each node, for each lane of the row's block."""
        return random_start(
            self.equations, np.random.default_rng([self.design.seed, 0, row // LANES])
        )

    def transient(
        self, drive: np.ndarray, nets: list[str], numbers: System | None = None
    ) -> Transient:
        """For the first block of rows."""
        phases = self.source_phases(drive[blocks(len(drive))[0]]).T
        return Transient(numbers or self.nominal, phases, self.equations.probes(nets))

    def _read(self, numbers: System, drive: np.ndarray, rows: np.ndarray) -> PhaseReading:
        return self._read_from(numbers, drive[rows], self.start(rows[0]))

    def _read_from(
        self, numbers: System, drive: np.ndarray, start: np.ndarray, power_ups: int = 1
    ) -> PhaseReading:
        """One block, in which each row takes so many lanes."""
        transient = self.transient(drive, self.meters, numbers)
        phasors = transient.phasors(start, self.oscillation.periods)
        final = against_reference(phasors[1 - WINDOW :].sum(axis=0))
        is_unlocked = ~(abs(wrapped(against_reference(phasors) - final)) <= LOCKED)
        last_unlocked = (is_unlocked * np.arange(1, len(phasors) + 1)[:, None, None]).max(axis=0)
        shape = (-1, power_ups, len(final))
        runs, locking = final.T.astype(float).reshape(shape), last_unlocked.T.reshape(shape) + 1
        return PhaseReading(self.goal, self.oscillation.periods, runs, locking)

    def _printed(self, count: int, stream: tuple[int, int]) -> System:
        design, rings, oscillation = self.design, self.equations, self.oscillation
        rng = np.random.default_rng([design.seed, *stream])
        prints = draw(design.circuit, design.kit, design.conditions, count, rng)
        tuning = (oscillation.reference, oscillation.frequency)
        return self._system(prints, drive_frequency(rings, rings.conductance, prints, *tuning))

    def _nominal(self, steps: int) -> System:
        exact = nominal(self.design.circuit, self.design.kit)
        return self._system(exact, self.oscillation.frequency, steps)

    def _system(
        self, prints: Prints, frequency: float | np.ndarray, steps: int = STEPS_PER_PERIOD
    ) -> System:
        rings = self.equations
        return system(rings, rings.conductance, self.amplitudes, prints, frequency, steps)


def against_reference(phasors: np.ndarray) -> np.ndarray:
    """Phases of the meters after the first, which is the reference's."""
    return np.angle(phasors[..., 1:, :] * phasors[..., :1, :].conj())


def _joined(readings: list[PhaseReading], rows: int) -> PhaseReading:
    runs = np.concatenate([reading.runs for reading in readings])
    periods = np.concatenate([reading.periods_to_lock for reading in readings])
    return replace(readings[0], runs=runs[:rows], periods_to_lock=periods[:rows])
