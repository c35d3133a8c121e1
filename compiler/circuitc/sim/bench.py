"""A circuit of resistors and transistors between its sources and meters, ready to solve."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from numpy import float32 as f32

from circuitc.circuit.graph import Circuit
from circuitc.circuit.parts import Resistor, Transistor
from circuitc.process.conditions import Conditions
from circuitc.process.kit import Kit
from circuitc.process.transistor import Shape, shape_of
from circuitc.sim import variation
from circuitc.sim.dc import LANES, Equations, from_blocks, in_blocks
from circuitc.sim.dc.plan import Pair, Plan, plan

_NUMBERS_AT_ONCE = 4_000_000


@dataclass(frozen=True)
class Bench:
    circuit: Circuit
    kit: Kit
    conditions: Conditions
    capacitors: tuple[Pair, ...] = ()
    """For a transient: each adds a conductance and a current source, last of their kinds."""

    @cached_property
    def _sensors(self) -> list[str]:
        ports = self.circuit.port_names("input")
        return [f"{port} sensor" for port in ports] if self.conditions.source_resistance else ports

    @cached_property
    def _fixtures(self) -> list[tuple[Pair, float]]:
        """The resistances off the substrate."""
        sensor, meter = self.conditions.source_resistance, self.conditions.meter_resistance
        inputs = zip(self._sensors, self.circuit.port_names("input"), strict=True)
        meters = [(port, self.kit.ground) for port in self.circuit.port_names("output")]
        fixtures = [(pair, sensor) for pair in inputs] + [(pair, meter) for pair in meters]
        return [(pair, ohms) for pair, ohms in fixtures if ohms]

    @cached_property
    def plan(self) -> Plan:
        channels = [part.nets for part in self.circuit.all(Transistor)]
        branches = [part.nets for part in self.circuit.all(Resistor)]
        branches += [pair for pair, _ in self._fixtures]
        leaks = [(gate, source) for _, gate, source in channels]
        sources = [*self._sensors, *self.circuit.supplies]
        return plan(sources, [*branches, *self.capacitors], channels, [*leaks, *self.capacitors])

    @cached_property
    def outputs(self) -> np.ndarray:
        """The output ports' rows in a solution."""
        return self.plan.rows(self.circuit.port_names("output"))

    @property
    def shape(self) -> Shape:
        return shape_of(self.kit.transistor) if self.kit.transistor else (f32(0),) * 4

    @cached_property
    def as_drawn(self) -> variation.Instances:
        return variation.nominal(self.circuit, self.kit)

    def values(self, instances: variation.Instances) -> np.ndarray:
        """Each instance's element values, in the solver's order."""
        conductances = [1 / part.ohms for part in self.circuit.all(Resistor)]
        ratios = [part.width / part.length for part in self.circuit.all(Transistor)]
        nominal = np.ones(len(conductances) + len(self._fixtures))
        nominal[: len(conductances)] = conductances
        nominal = np.r_[nominal, np.ones(len(self.capacitors)), ratios]
        values = self.factors(instances)
        values[:, : len(nominal)] *= nominal
        return values

    def factors(self, instances: variation.Instances) -> np.ndarray:
        """`values` for a circuit whose conductances and W/L are all one."""
        count = len(instances.conductance)
        fixtures = np.tile([1 / ohms for _, ohms in self._fixtures], (count, 1))
        capacitors = np.ones((count, len(self.capacitors)))
        strength = instances.current * instances.width / instances.length
        devices = (strength, instances.threshold, instances.softness, instances.leak)
        return np.hstack([instances.conductance, fixtures, capacitors, *devices, capacitors])

    def sources(self, inputs: np.ndarray, supply: np.ndarray) -> np.ndarray:
        """[instance, block, source, lane] from volts [instance, row, input] and supply factors."""
        rails = supply * list(self.circuit.supplies.values())
        count, rows = max(len(inputs), len(rails)), inputs.shape[1]
        sides = [inputs.swapaxes(1, 2), rails[:, :, None]]
        return in_blocks(np.hstack([np.broadcast_to(s, (count, s.shape[1], rows)) for s in sides]))

    def measure(
        self,
        inputs: np.ndarray,
        instances: variation.Instances | None = None,
        nets: Sequence[str] | None = None,
        start: np.ndarray | float = 0.0,
    ) -> "Reading":
        """Solve each instance, by default the nominal one, for volts [row, input].

        Inputs may also differ by instance. `nets` are the outputs unless given.
        """
        instances = instances or self.as_drawn
        values, inputs = self.values(instances), inputs.reshape(-1, *inputs.shape[-2:])
        probes = self.outputs if nets is None else self.plan.rows(nets)
        volts = np.empty((len(values), inputs.shape[1], len(probes)))
        watts = np.empty(volts.shape[:2])
        for prints, rows in self._chunks(*watts.shape):
            given = inputs[prints if len(inputs) > 1 else slice(None), rows]
            sources = self.sources(given, instances.supply[prints])
            ones = np.ones((sources.shape[1], values.shape[1], LANES))
            equations = Equations(self.plan, self.shape, values[prints], ones)
            found = equations.solve(sources, start)
            power = (sources * found.supplied).sum(axis=2, keepdims=True)
            read = np.concatenate([found.volts[:, :, probes], power], axis=2)
            read = from_blocks(np.where(found.solved[:, :, None], read, np.nan), given.shape[1])
            volts[prints, rows], watts[prints, rows] = read[:, :-1].swapaxes(1, 2), read[:, -1]
        return Reading(volts, watts)

    def _chunks(self, instances: int, rows: int) -> Iterator[tuple[slice, slice]]:
        """Pieces of the work that keep memory bounded."""
        program = self.plan.program
        per_lane = len(self.plan.nodes) + len(program.branches)
        lanes = max(2, _NUMBERS_AT_ONCE // per_lane // LANES) * LANES
        together = max(1, lanes // max(rows, LANES))
        for first in range(0, instances, together):
            for row in range(0, rows, lanes):
                yield slice(first, first + together), slice(row, row + lanes)


@dataclass(frozen=True)
class Reading:
    """Indexed by instance and row. NaN marks a point that the solver could not find."""

    volts: np.ndarray
    watts: np.ndarray
