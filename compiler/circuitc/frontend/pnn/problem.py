"""All that training is given."""

from dataclasses import dataclass

import numpy as np

from circuitc.circuit.names import design_name, port_names
from circuitc.data.dataset import Dataset
from circuitc.frontend.pnn.recipe import Recipe
from circuitc.middle.pnn.topology import Topology, topology
from circuitc.process.cells import Cell
from circuitc.process.conditions import Conditions
from circuitc.process.kit import Kit
from circuitc.spec.pnn import Pnn
from circuitc.spec.task import Task


@dataclass(frozen=True)
class Problem:
    task: Task
    network: Pnn
    kit: Kit
    dataset: Dataset
    conditions: Conditions
    activation: Cell
    negation: Cell
    recipe: Recipe

    @property
    def name(self) -> str:
        return design_name(self.task.name)

    @property
    def swing(self) -> tuple[float, float]:
        """The least and the most volts on an input pad."""
        inputs = self.dataset.inputs
        return min(pad.min for pad in inputs), max(pad.max for pad in inputs)

    @property
    def limits(self) -> np.ndarray:
        """On power, area and settling time; NaN where the task sets none."""
        require = self.task.require
        return np.array(
            [most or np.nan for most in (require.power, require.area, require.settling)]
        )

    def topology(self, hidden: tuple[int, ...], activate_outputs: bool = False) -> Topology:
        inputs = [pad.port for pad in self.dataset.inputs]
        outputs = port_names("out", self.dataset.classes)
        cells = (self.activation, self.negation)
        return topology(self.kit, inputs, hidden, outputs, *cells, activate_outputs)
