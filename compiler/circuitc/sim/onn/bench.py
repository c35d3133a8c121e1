"""A design on the bench: sine currents on its inputs, and a phase meter on its outputs."""

from dataclasses import dataclass

import numpy as np

from circuitc.circuit.design import Design
from circuitc.circuit.oscillation import WINDOW
from circuitc.sim.onn.equations import equations
from circuitc.sim.onn.free import drive_frequency, random_start
from circuitc.sim.onn.lanes import LANES, blocks, on_all_cores
from circuitc.sim.onn.readout import wrapped
from circuitc.sim.onn.transient import System, Transient, system
from circuitc.sim.variation import Instances, draw, nominal

LOCKED = np.radians(5)
"""An output has locked once it stays this close to the phase that is read."""


@dataclass(frozen=True)
class Reading:
    """A row for each image, and a column for each output."""

    phases: np.ndarray
    """Against the reference."""
    periods_to_lock: np.ndarray


class Bench:
    """Each row of a batch powers up in its own random state, which its position decides."""

    def __init__(self, design: Design) -> None:
        assert design.oscillation
        self.design, self.oscillation = design, design.oscillation
        clocks = self.oscillation.clocks
        self.ports = [pad.port for pad in design.inputs] + [clock.port for clock in clocks]
        self.amplitudes = np.array(
            [pad.amplitude or 0.0 for pad in design.inputs] + [clock.amplitude for clock in clocks]
        )
        self.equations = equations(design.circuit, design.kit, design.conditions, self.ports)
        self.meters = [self.oscillation.reference, *(pad.port for pad in design.outputs)]
        self.nominal = self._system(nominal(design.circuit, design.kit), self.oscillation.frequency)

    def measure(self, drive: np.ndarray) -> Reading:
        return _joined(
            on_all_cores(lambda rows: self._read(self.nominal, drive, rows), blocks(len(drive))),
            len(drive),
        )

    def on_fresh_prints(self, drive: np.ndarray) -> Reading:
        """Every row on a printed instance of its own."""

        def read(rows: np.ndarray) -> Reading:
            return self._read(self._printed(LANES, (1, rows[0])), drive, rows)

        return _joined(on_all_cores(read, blocks(len(drive))), len(drive))

    def on_one_print(self, drive: np.ndarray, instance: int) -> Reading:
        printed = self._printed(1, (2, instance))
        return _joined(
            [self._read(printed, drive, rows) for rows in blocks(len(drive))], len(drive)
        )

    def source_phases(self, drive: np.ndarray) -> np.ndarray:
        """For each row, the phase of every port that is driven."""
        clocks = [clock.phase for clock in self.oscillation.clocks]
        return np.hstack([drive, np.tile(clocks, (len(drive), 1))])

    def start(self, row: int) -> np.ndarray:
        """The volts on each node, for each lane of the row's block."""
        return random_start(
            self.equations, np.random.default_rng([self.design.seed, 0, row // LANES])
        )

    def power_up(self, rows: np.ndarray) -> np.ndarray:
        """The volts on each node, for each of these rows."""
        return np.array([self.start(row)[:, row % LANES] for row in rows])

    def final_volts(self, drive: np.ndarray, start: np.ndarray) -> np.ndarray:
        """The volts on each node at the end of the readout, for one row of inputs."""
        nodes = list(self.equations.node_of)[: self.equations.nodes]
        transient = self.transient(drive[None], nodes)
        return transient.last_period(start[:, None], self.oscillation.periods)[-1, :, 0]

    def measure_from(self, drive: np.ndarray, start: np.ndarray) -> Reading:
        """One row of inputs, from these volts on the nodes."""
        return _joined([self._read_from(self.nominal, drive[None], start[:, None])], 1)

    def transient(
        self, drive: np.ndarray, nets: list[str], numbers: System | None = None
    ) -> Transient:
        """For the first block of rows."""
        phases = self.source_phases(drive[blocks(len(drive))[0]]).T
        return Transient(numbers or self.nominal, phases, self.equations.probes(nets))

    def _read(self, numbers: System, drive: np.ndarray, rows: np.ndarray) -> Reading:
        return self._read_from(numbers, drive[rows], self.start(rows[0]))

    def _read_from(self, numbers: System, drive: np.ndarray, start: np.ndarray) -> Reading:
        transient = self.transient(drive, self.meters, numbers)
        phasors = transient.phasors(start, self.oscillation.periods)
        final = against_reference(phasors[1 - WINDOW :].sum(axis=0))
        is_astray = ~(abs(wrapped(against_reference(phasors) - final)) <= LOCKED)
        last_astray = (is_astray * np.arange(1, len(phasors) + 1)[:, None, None]).max(axis=0)
        return Reading(final.T.astype(float), last_astray.T + 1)

    def _printed(self, count: int, luck: tuple[int, int]) -> System:
        design, rings, oscillation = self.design, self.equations, self.oscillation
        rng = np.random.default_rng([design.seed, *luck])
        prints = draw(design.circuit, design.kit, design.conditions, count, rng)
        tuning = (oscillation.reference, oscillation.frequency)
        return self._system(prints, drive_frequency(rings, rings.conductance, prints, *tuning))

    def _system(self, prints: Instances, frequency: float | np.ndarray) -> System:
        rings = self.equations
        return system(rings, rings.conductance, self.amplitudes, prints, frequency)


def against_reference(phasors: np.ndarray) -> np.ndarray:
    """Phases of the meters after the first, which is the reference's."""
    return np.angle(phasors[..., 1:, :] * phasors[..., :1, :].conj())


def _joined(readings: list[Reading], count: int) -> Reading:
    phases = np.vstack([reading.phases for reading in readings])
    return Reading(phases[:count], np.vstack([r.periods_to_lock for r in readings])[:count])
