"""One trained network as a printable circuit, with its real costs."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from circuitc.circuit.design import Design, Input, Output, columns_of, drive
from circuitc.circuit.vectors import evenly
from circuitc.data.dataset import Rows
from circuitc.frontend.pnn.problem import Problem
from circuitc.frontend.pnn.topology import Topology
from circuitc.layout import lay_out
from circuitc.middle import Trained
from circuitc.middle.prune import drop_unreachable
from circuitc.protocols import steady_levels
from circuitc.protocols.levels import SteadyLevels
from circuitc.spec.layout import LayoutOptions

_ROWS_FOR_COSTS = 512


@dataclass(frozen=True)
class Candidate:
    problem: Problem
    topology: Topology
    values: np.ndarray
    inputs: tuple[Input, ...]

    @cached_property
    def design(self) -> Design:
        return self.trained.printable()

    @cached_property
    def protocol(self) -> SteadyLevels:
        return steady_levels(self.design)

    @property
    def unquantized(self) -> Design:
        design, draft = self.trained.design, self.topology.draft(self.values)
        return design.with_circuit(drop_unreachable(draft, design.kit).circuit)

    @cached_property
    def trained(self) -> Trained:
        problem, task, draft = self.problem, self.problem.task, self.topology.draft(self.values)
        circuit = draft.circuit
        outputs = zip(circuit.port_names("output"), problem.dataset.classes, strict=True)
        design = Design(
            **problem.dataset.description(),
            name=task.name,
            network="pnn",
            inputs=self.inputs,
            outputs=tuple(Output(port=port, class_=name) for port, name in outputs),
            margin=problem.network.margin,
            conditions=problem.conditions,
            require=task.require,
            seed=task.seed,
            circuit=circuit,
            kit=problem.kit,
        )
        return Trained(design, draft.freedoms)

    def volts(self, design: Design, rows: Rows, most: int | None = None) -> np.ndarray:
        """What a design's pads see for these rows, or for an even sample of them."""
        values = rows.values[evenly(len(rows.values), most or len(rows.values))]
        return drive(design.inputs, values[:, columns_of(design.inputs, self.inputs)])

    @cached_property
    def limited_costs(self) -> np.ndarray:
        """Power, area and settling time as sign-off measures them; NaN where no limit is set."""
        design, require = self.design, self.problem.task.require
        volts = self.volts(design, self.problem.dataset.train, _ROWS_FOR_COSTS)
        return np.array(
            [
                self.protocol.power(volts) if require.power else np.nan,
                _area(design) if require.area else np.nan,
                self.protocol.settling_time(volts) if require.settling else np.nan,
            ]
        )

    @cached_property
    def excess(self) -> float:
        """By what share it passes its limits, summed over them."""
        return float(np.nansum((self.limited_costs / self.problem.limits - 1).clip(min=0)))

    @cached_property
    def validation(self) -> dict[str, float]:
        """Mean accuracy and yield over printed instances, and nominal power, on validation rows."""
        design, rows = self.design, self.problem.dataset.validation
        volts = self.volts(design, rows, _ROWS_FOR_COSTS)
        labels = rows.labels[evenly(len(rows.labels), _ROWS_FOR_COSTS)]
        return self.protocol.validate(volts, labels, self.problem.optimism)

    @cached_property
    def shortfall(self) -> float:
        """How far it stays below the required accuracy and yield on validation rows."""
        require = self.problem.task.require
        goals = {"accuracy": require.accuracy, "yield": require.yield_}
        return sum(max(goal - self.validation[key], 0) for key, goal in goals.items() if goal)

    @cached_property
    def is_sound(self) -> bool:
        """It has one operating point for each training and validation row that was tried."""
        dataset, design = self.problem.dataset, self.design
        rows = [
            self.volts(design, r, 4 * _ROWS_FOR_COSTS) for r in (dataset.train, dataset.validation)
        ]
        return not self.protocol.ambiguous_rows(np.vstack(rows)).any()


def _area(design: Design) -> float:
    layout = lay_out(design, LayoutOptions())
    return layout.rules.metres(layout.outline.width) * layout.rules.metres(layout.outline.height)
