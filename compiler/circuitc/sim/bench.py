"""A circuit between its voltage sources and its meters, ready to solve."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from circuitc.circuit.graph import Circuit
from circuitc.compute.lanes import LANES, from_blocks, in_blocks
from circuitc.devices import Capacitor, Device, Resistor
from circuitc.kit import Kit
from circuitc.process.conditions import Conditions
from circuitc.sim.elements import Elements
from circuitc.sim.nodal import Effort, Equations, Solution
from circuitc.sim.nodal.plan import Plan, plan
from circuitc.sim.nodal.schedule import OPERATING_POINT, Schedule
from circuitc.sim.prints import Prints, nominal

_NUMBERS_AT_ONCE = 4_000_000
_NEAR_NOMINAL = Effort(tolerance=5e-4)
"""Newton's error is about the square of its last step, which here leaves a few microvolts."""


@dataclass(frozen=True)
class Reading:
    """Indexed by row, or by print and row. NaN marks a point that the solver could not find."""

    volts: np.ndarray
    watts: np.ndarray


def meters(circuit: Circuit, kit: Kit, conditions: Conditions) -> list[Device]:
    """What hangs on the outputs, off the foil."""
    ends = list(enumerate((port, kit.ground) for port in circuit.port_names("output")))
    ohms, farads = conditions.meter_resistance, conditions.meter_capacitance
    return [
        *(Resistor(name=f"R_meter{i}", nets=nets, ohms=ohms) for i, nets in ends if ohms),
        *(Capacitor(name=f"C_meter{i}", nets=nets, farads=farads) for i, nets in ends if farads),
    ]


@dataclass(frozen=True)
class Bench:
    circuit: Circuit
    kit: Kit
    conditions: Conditions

    @cached_property
    def _sources(self) -> list[str]:
        """The nets that are driven: the input pads, or the far ends of their source resistances."""
        ports = self.circuit.port_names("input")
        return [f"{port} source" for port in ports] if self.conditions.source_resistance else ports

    @cached_property
    def elements(self) -> Elements:
        circuit, ohms = self.circuit, self.conditions.source_resistance
        ends = zip(self._sources, circuit.port_names("input"), strict=True)
        feeds = (
            Resistor.model_construct(name=nets[0], nets=nets, ohms=ohms) for nets in ends if ohms
        )
        fixtures = [*feeds, *meters(circuit, self.kit, self.conditions)]
        return Elements([*circuit.parts, *fixtures], circuit.supplies)

    @cached_property
    def plan(self) -> Plan:
        return plan(self.elements, self.kit, self._sources)

    @cached_property
    def outputs(self) -> np.ndarray:
        """The output ports' nodes."""
        return self.plan.rows(self.circuit.port_names("output"))

    @cached_property
    def as_drawn(self) -> Prints:
        return nominal(self.circuit, self.kit)

    @cached_property
    def _scale(self) -> np.ndarray:
        return self.elements.scale()

    def equations(
        self,
        factors: np.ndarray | None = None,
        scale: np.ndarray | None = None,
        schedule: Schedule = OPERATING_POINT,
    ) -> Equations:
        """By default of the nominal print, with the circuit's own values."""
        if factors is None:
            factors = in_blocks(self.elements.factors(self.as_drawn))
        supply = max(map(abs, self.elements.rails.values()), default=0) or 1
        scale = self._scale if scale is None else scale
        return Equations(self.plan, scale, factors, supply / 2, schedule)

    def measure(
        self, inputs: np.ndarray, nets: Sequence[str] | None = None, start: np.ndarray | float = 0.0
    ) -> Reading:
        """The nominal circuit, for volts [row, input]. `nets` are the outputs unless given."""
        probes = self.outputs if nets is None else self.plan.rows(nets)
        guess = np.broadcast_to(np.reshape(start, (-1, 1)), (1, 1, len(self.plan.nodes), LANES))
        found = self.equations().solve(in_blocks(inputs)[None, :, None], probes, guess)
        read = from_blocks(_checked(found)[0, :, 0], len(inputs))
        return Reading(read[:, :-1], read[:, -1])

    def measure_prints(
        self, inputs: np.ndarray, prints: Prints, effort: Effort = _NEAR_NOMINAL
    ) -> Reading:
        """Each print, for volts [row, input] or [print, row, input].

        Newton's method starts from the nominal circuit's operating point for the same row.
        """
        factors = self.elements.factors(prints)
        equations, rows = self.equations(in_blocks(factors)), inputs.shape[-2]
        by_print = in_blocks(inputs.reshape(-1, *inputs.shape[-2:])).swapaxes(0, 1)[:, :, None]
        typical = inputs if inputs.ndim == 2 else inputs.mean(axis=0)
        read = np.empty((len(factors), rows, len(self.outputs) + 1))
        together = max(1, _NUMBERS_AT_ONCE // (len(self.plan.nodes) * LANES + read[:, 0].size))
        for first in range(0, rows, together):
            some = slice(first, first + together)
            guess = np.nan_to_num(self.measure(typical[some], list(self.plan.nodes)).volts)
            start = guess[:, None, :, None].repeat(LANES, 3)
            found = equations.solve(by_print[some], self.outputs, start, effort)
            read[:, some] = from_blocks(_checked(found)[:, :, 0].swapaxes(0, 1), len(factors))
        return Reading(read[..., :-1], read[..., -1])

    def waveforms(
        self,
        inputs: np.ndarray,
        schedule: Schedule,
        nets: Sequence[str],
        start: np.ndarray | None = None,
    ) -> np.ndarray:
        """The nominal circuit's volts [row, reading, net], for volts [row, sample, input].

        It starts from volts [row, node], or else with every capacitor empty.
        """
        initial = None if start is None else in_blocks(start)[None]
        equations = self.equations(schedule=schedule)
        found = equations.solve(in_blocks(inputs)[None], self.plan.rows(nets), initial)
        return from_blocks(_checked(found)[0], len(inputs))[..., :-1]


def _checked(found: Solution) -> np.ndarray:
    """Volts and watts, with NaN where there is no solution."""
    read, solved = found.readings[..., :-1, :], found.solved
    return read if solved.all() else np.where(solved[..., None, :], read, np.nan)
