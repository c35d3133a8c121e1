"""All that training is given."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from circuitc.circuit.names import design_name, port_names
from circuitc.data.dataset import Dataset
from circuitc.frontend.pnn.recipe import Recipe
from circuitc.frontend.pnn.sizing import FirstSizing, first_sizing
from circuitc.frontend.pnn.topology import NamedCell, Topology, topology
from circuitc.kit import Kit
from circuitc.process.conditions import Conditions
from circuitc.spec.pnn import Pnn
from circuitc.spec.task import Task


@dataclass(frozen=True)
class Problem:
    task: Task
    network: Pnn
    kit: Kit
    dataset: Dataset
    conditions: Conditions
    activation: NamedCell
    negation: NamedCell
    recipe: Recipe

    @property
    def name(self) -> str:
        return design_name(self.task.name)

    @cached_property
    def swing(self) -> tuple[float, float]:
        """The least and the most volts on an input pad."""
        inputs = self.dataset.inputs
        return min(pad.min for pad in inputs), max(pad.max for pad in inputs)

    @cached_property
    def first_sizings(self) -> tuple[FirstSizing, FirstSizing]:
        """Of the negation, and of the activation."""
        kit, recipe = self.kit, self.recipe
        negation = first_sizing(kit, self.negation.cell, self.swing, trip=0.5, slope=1)
        if not negation.inverts:
            cause = f'the cell "{self.negation.name}" does not invert'
            remedy = "choose another, or name its `inverted` net in the kit"
            raise self.task.error("network.negation", f"{cause}; {remedy}")
        bend = recipe.first_trip, recipe.first_slope
        return negation, first_sizing(kit, self.activation.cell, self.swing, *bend)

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
        return topology(
            self.kit, inputs, hidden, outputs, *cells, activate_outputs, self.recipe.bypass
        )
