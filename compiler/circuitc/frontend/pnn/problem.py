"""All that training is given."""

from dataclasses import dataclass

import numpy as np

from circuitc.circuit.names import port_names
from circuitc.data.dataset import Dataset
from circuitc.frontend.pnn.recipe import Recipe
from circuitc.frontend.pnn.sizing import FirstSizing
from circuitc.frontend.pnn.topology import NamedCell, Topology, topology
from circuitc.kit import Kit
from circuitc.process.conditions import Conditions
from circuitc.spec.pnn import Pnn
from circuitc.spec.task import Task
from circuitc.spec.units import Range


@dataclass(frozen=True)
class Problem:
    task: Task
    network: Pnn
    kit: Kit
    dataset: Dataset
    conditions: Conditions
    swing: Range
    """The least and the most volts on an input pad."""
    activation: NamedCell
    negation: NamedCell
    first_sizings: tuple[FirstSizing, FirstSizing]
    """Of the negation, and of the activation."""
    recipe: Recipe
    optimism: float = 0.0
    """What accuracy on the validation rows gains where they were trained on."""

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
