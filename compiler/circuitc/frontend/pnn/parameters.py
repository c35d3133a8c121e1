"""The numbers that training moves, each inside a box, and the part values that they stand for.

A row of parameters has one entry for each of the topology's values, then a scale for each crossbar
column, then a gain and a level for each input.

- A crossbar entry is a signed share of its column's scale, for a signal and its inverted copy.
- A cell's entry is its place in its printable range, in log scale.
"""

import numpy as np
import torch

from circuitc.frontend.pnn.problem import Problem
from circuitc.frontend.pnn.sizing import ORDER_GAP, first_sizing
from circuitc.middle.pnn.topology import Topology


class Parameters:
    def __init__(self, problem: Problem, topology: Topology) -> None:
        self.topology, self.recipe = topology, problem.recipe
        recipe = problem.recipe
        self._negation = first_sizing(problem, problem.negation.inverting, trip=0.5, slope=1)
        self._activation = first_sizing(
            problem, problem.activation, recipe.first_trip, recipe.first_slope
        )
        count, inputs = len(topology.limits), len(topology.layers[0].positive)
        columns = [column for layer in topology.layers for column in layer.columns.T]
        self.scales = slice(count, count + len(columns))
        self.gains = slice(self.scales.stop, self.scales.stop + inputs)
        self.levels = slice(self.gains.stop, self.gains.stop + inputs)

        # value = unit(relu(sign · row[share] + is_cell)) · least · (most / least) ^ row[place],
        # where unit() gives each column's shares a length of one.
        share, place, sign = np.arange(count), np.arange(count), np.zeros(count)
        box = np.tile([0.0, 1.0], (self.levels.stop, 1))
        rates = np.full(self.levels.stop, recipe.cell_rate)
        for index, column in enumerate(columns):
            place[column], sign[column], rates[column] = count + index, 1, recipe.weight_rate
        for layer in topology.layers:
            share[layer.negative], sign[layer.negative] = layer.positive, -1
            box[layer.positive, 0] = -1
            negations, activations = layer.cells
            rates[negations] *= self._negation.paces[:, None]
            if layer.activations:
                rates[activations] *= self._activation.paces[:, None]
        box[self.scales, 0] = recipe.least_scale
        box[self.gains] = -recipe.steepest_input, recipe.steepest_input
        box[self.levels] = -1, 2
        rates[self.gains.start :] = 0 if problem.task.data.volts else recipe.input_rate

        def tensor(array: np.ndarray) -> torch.Tensor:
            return torch.tensor(array, dtype=torch.float32)

        self.low, self.high, self.rates = tensor(box[:, 0]), tensor(box[:, 1]), tensor(rates)
        self._share, self._place = torch.tensor(share), torch.tensor(place)
        self._sign, self._is_cell = tensor(sign), tensor(sign == 0)
        least, most = np.log(topology.limits.T)
        self._log_least, self._log_span = tensor(least), tensor(most - least)
        self._most = tensor(topology.limits[:, 1])

    def values(self, rows: torch.Tensor) -> torch.Tensor:
        """Conductances, widths and lengths, in the topology's order."""
        shares = torch.addcmul(self._is_cell, self._sign, rows.index_select(1, self._share)).relu()
        norms = torch.zeros_like(rows).index_add(1, self._place, shares * shares) + 1e-12
        shares = shares * norms.rsqrt().index_select(1, self._place)
        places = rows.index_select(1, self._place)
        values = shares * torch.addcmul(self._log_least, self._log_span, places).exp()
        if len(self.topology.ordered):
            small, large = torch.from_numpy(self.topology.ordered.T)
            raised = values[:, large].maximum(values[:, small] * ORDER_GAP)
            values = values.index_copy(1, large, raised.minimum(self._most[large]))
        return values

    def start(self, count: int, rng: np.random.Generator) -> torch.Tensor:
        """Random crossbars whose columns rest near their activation's trip point."""
        rows = np.zeros((count, self.levels.stop))
        for layer in self.topology.layers:
            weights = rng.normal(0, 0.3, (count, *layer.positive.shape))
            total = np.abs(weights).sum(axis=1)
            rows[:, layer.positive], rows[:, layer.high] = weights, 0.02
            negations, activations = layer.cells
            rows[:, negations] = self._negation.places[:, None]
            if layer.activations:
                rows[:, activations] = self._activation.places[:, None]
                rows[:, layer.low] = total * (0.5 / self.recipe.first_trip - 1)
            rows[:, layer.columns] /= (
                np.abs(rows[:, layer.columns]).max(axis=1, keepdims=True) / 0.7
            )
        rows[:, self.scales] = 0.75
        signs = rng.choice([-1, 1], rows[:, self.gains].shape)
        rows[:, self.gains], rows[:, self.levels] = signs * self.recipe.first_gain, 0.5
        return torch.tensor(rows, dtype=torch.float32).clamp(self.low, self.high)
