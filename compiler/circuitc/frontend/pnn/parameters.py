"""The numbers that training moves, each inside a box, and the part values that they stand for.

A row of parameters has one entry for each of the topology's values, then a scale for each crossbar
column, then a gain and a level for each input.

- A crossbar entry is a signed share of its column's scale, for a signal and its inverted copy.
  A column's shares are scaled to a length of one.
- A cell's entry is its place in its range, in log scale.
"""

from typing import NamedTuple

import numpy as np

from circuitc.frontend.pnn.problem import Problem
from circuitc.frontend.pnn.sizing import ORDER_GAP, ordered_pairs
from circuitc.frontend.pnn.topology import Topology
from circuitc.sim.elements import sum_into

_TINY = 1e-9
_LEAST_BIAS = 1e-3
"""At zero a bias would have no gradient, and never come back."""


class Sizes(NamedTuple):
    """A row for each network, and a column for each value."""

    logs: np.ndarray
    present: np.ndarray
    shares: np.ndarray
    norms: np.ndarray
    """These two are what the gradient needs."""


class Parameters:
    def __init__(self, problem: Problem, topology: Topology) -> None:
        self.problem, self.topology = problem, topology
        recipe, (negation, activation) = problem.recipe, problem.first_sizings
        count, inputs = len(topology.limits), len(topology.layers[0].positive)
        columns = [column for layer in topology.layers for column in layer.columns.T]
        self.scales = slice(count, count + len(columns))
        self.gains = slice(self.scales.stop, self.scales.stop + inputs)
        self.levels = slice(self.gains.stop, self.gains.stop + inputs)
        self.size = self.levels.stop

        # log value = base + slope · row[place] − log(unit(relu(sign · row[share] + is_cell)))
        self._share, self._place, self._sign = np.arange(count), np.arange(count), np.zeros(count)
        least, most = np.log(topology.limits.T)
        box, self.rates = np.tile([0.0, 1.0], (self.size, 1)), np.full(self.size, recipe.cell_rate)
        for index, column in enumerate(columns):
            self._place[column], self._sign[column] = count + index, 1
            self.rates[column] = recipe.weight_rate
        for layer in topology.layers:
            self._share[layer.negative], self._sign[layer.negative] = layer.positive, -1
            box[layer.positive, 0], box[layer.columns[-2:], 0] = -1, _LEAST_BIAS
            self.rates[layer.negations] = recipe.cell_rate * negation.paces
            if layer.activations.size:
                self.rates[layer.activations] *= activation.paces
        box[self.scales, 0] = recipe.least_scale
        box[self.gains] = -recipe.steepest_input, recipe.steepest_input
        box[self.levels] = -1, 2
        self.rates[self.gains.start :] = 0 if problem.task.data.volts else recipe.input_rate
        self._low, self._high = box.T.copy()
        self._is_cell = self._sign == 0
        self._base = np.where(self._is_cell, least, most)
        self._slope = np.where(self._is_cell, most - least, least - most)
        self._ordered = ordered_pairs(topology.template)

    def sizes(self, rows: np.ndarray) -> Sizes:
        shares = np.maximum(self._is_cell + self._sign * rows[:, self._share], _TINY)
        norms = sum_into(self.size, self._place, shares * shares)[:, self._place]
        logs = self._base + self._slope * rows[:, self._place] - np.log(shares / np.sqrt(norms))
        return Sizes(logs, shares > _TINY, shares, norms)

    def backward(self, sizes: Sizes, log_gradient: np.ndarray) -> np.ndarray:
        """From a gradient by the logarithms of the values, to that by the rows."""
        by_place = sum_into(self.size, self._place, log_gradient)
        shares = by_place[:, self._place] * sizes.shares / sizes.norms - log_gradient / sizes.shares
        gradient = sum_into(self.size, self._share, shares * self._sign * sizes.present)
        return gradient + sum_into(self.size, self._place, log_gradient * self._slope)

    def project(self, rows: np.ndarray) -> np.ndarray:
        """Into the box, and with each resistor below those that must be larger."""
        rows = np.minimum(np.maximum(rows, self._low), self._high)
        if self._ordered.size:
            large, small = self._ordered
            ceiling = self._base[large] + self._slope[large] * rows[:, large] - np.log(ORDER_GAP)
            place = (ceiling - self._base[small]) / (self._slope[small] + _TINY)
            rows[:, small] = np.minimum(rows[:, small], place.clip(min=0))
        return rows

    def start(self, count: int, rng: np.random.Generator) -> np.ndarray:
        """Random crossbars whose columns rest near their activation's trip point."""
        recipe, (negation, activation) = self.problem.recipe, self.problem.first_sizings
        rows = np.zeros((count, self.size))
        for layer in self.topology.layers:
            weights = rng.normal(0, 0.3, (count, *layer.positive.shape))
            rows[:, layer.positive], rows[:, layer.high] = weights, 0.02
            rows[:, layer.negations] = negation.places
            if layer.activations.size:
                rows[:, layer.activations] = activation.places
                rows[:, layer.low] = np.abs(weights).sum(axis=1) * (0.5 / recipe.first_trip - 1)
            largest = np.abs(rows[:, layer.columns]).max(axis=1, keepdims=True)
            rows[:, layer.columns] *= 0.7 / largest
        rows[:, self.scales] = 0.75
        signs = rng.choice([-1, 1], rows[:, self.gains].shape)
        rows[:, self.gains], rows[:, self.levels] = signs * recipe.first_gain, 0.5
        return self.project(rows)
