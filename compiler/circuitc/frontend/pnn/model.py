"""A batch of networks of one topology, as a differentiable function of their parameters."""

from typing import NamedTuple

import numpy as np
import torch

from circuitc.circuit.design import Input
from circuitc.frontend.pnn.costs import Area, Settling
from circuitc.frontend.pnn.feed import Batch, Feed
from circuitc.frontend.pnn.parameters import Parameters
from circuitc.frontend.pnn.problem import Problem
from circuitc.frontend.pnn.solver import OperatingPoints, Trial
from circuitc.middle.pnn.passes import Quantize, is_part, make_printable
from circuitc.middle.pnn.topology import Network, Topology
from circuitc.sim.bench import Bench
from circuitc.sim.dc import Effort


class Outcome(NamedTuple):
    """One entry for each network."""

    loss: torch.Tensor
    watts: torch.Tensor
    typical_volts: np.ndarray


class Model:
    def __init__(self, problem: Problem, topology: Topology, rng: np.random.Generator) -> None:
        self.problem, self.topology = problem, topology
        self.bench = Bench(topology.template, problem.kit, problem.conditions)
        self.feed = Feed(problem, self.bench, rng)
        self.parameters = Parameters(problem, topology)
        self._area, self._settling = Area(topology, self.bench), Settling(topology, self.bench)
        self._quantize = Quantize(topology, problem.kit)
        self._swing = problem.swing
        gates = [net for layer in topology.layers if layer.activations for net in layer.nets]
        self._probes = np.r_[self.bench.outputs, self.bench.plan.rows(gates)]

    def printable(self, rows: torch.Tensor, settled: np.ndarray | None) -> np.ndarray:
        """The values after the middle passes. Parts that an earlier call removed stay removed."""
        values = self.parameters.values(rows.detach()).numpy()
        if settled is not None:
            values = np.where(is_part(settled), values, settled)
        return make_printable(Network(self.topology, values), self.problem.kit).values

    def values(self, rows: torch.Tensor, settled: np.ndarray | None) -> torch.Tensor:
        """Part values. Once `printable` has settled which parts exist, they are on the grid, with
        the gradient of the values that they were rounded from.
        """
        values = self.parameters.values(rows)
        if settled is None:
            return values
        parts = is_part(settled)
        wanted = np.where(parts, np.maximum(values.detach().numpy(), np.float32(1e-30)), settled)
        on_grid = self._quantize(Network(self.topology, wanted)).values
        return torch.from_numpy(on_grid) + (values - values.detach()) * torch.from_numpy(parts)

    def inputs(self, row: torch.Tensor) -> tuple[Input, ...]:
        """The map from values to volts that one row of parameters stands for."""
        if self.problem.task.data.volts:
            return self.problem.dataset.inputs
        return self.feed.inputs(*(x[0].double().numpy() for x in self._input_map(row[None])))

    def _input_map(self, rows: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor]:
        """Volts for one standard deviation of each feature, and volts at its mean."""
        gains, levels = rows[:, self.parameters.gains], rows[:, self.parameters.levels]
        if self.problem.task.data.volts:
            spread, centre = torch.tensor(np.array([self.feed.spread, self.feed.centre])).float()
            return spread.expand_as(gains), centre.expand_as(levels)
        low, high = self._swing
        return gains * (high - low), low + levels * (high - low)

    def run(
        self,
        rows: torch.Tensor,
        values: torch.Tensor,
        batch: Batch,
        progress: float,
        effort: Effort,
        start: np.ndarray | float = 0.0,
    ) -> Outcome:
        """The loss turns from cross-entropy toward the error rate as `progress` goes to one."""
        recipe = self.problem.recipe
        gains, levels = (x[:, None, :, None] for x in self._input_map(rows))
        inputs = torch.addcmul(levels, gains, batch.features).clamp(*self._swing) + batch.noise
        sources = torch.cat([inputs, batch.supplies.expand(len(rows), -1, -1, -1)], dim=2)
        trial = Trial(self.topology, self.bench, batch.by_lane, effort, start, self._probes)
        probed, watts, typical = OperatingPoints.apply(values, sources, trial)
        volts, columns = probed.tensor_split([len(self.bench.outputs)], dim=2)

        temperature = float(np.interp(progress, (0, recipe.warm_up, 1), recipe.temperatures))
        logits = (volts - self.problem.network.margin * batch.truth) / temperature
        log_right = (logits.log_softmax(dim=2) * batch.truth).sum(dim=2)
        exponent = max(recipe.forgiveness * min(1.5 * progress, 1), 0.01)
        loss = torch.expm1(exponent * log_right).mean(dim=(1, 2)) / -exponent
        if progress < recipe.warm_up:
            # A neuron that saturates before it has learned anything never recovers.
            trip = float(np.interp(recipe.first_trip, (0, 1), self._swing))
            drift = (columns.mean(dim=(1, 3)) - trip).square().sum(dim=1)
            loss = loss + recipe.centring * (1 - progress / recipe.warm_up) * drift
        return Outcome(loss, watts.mean(dim=(1, 2)).clamp(min=1e-9), typical.detach().numpy())

    def sizes(self, values: torch.Tensor) -> torch.Tensor:
        """[network, 2]: estimates of the area and of the settling time."""
        return torch.stack([self._area(values), self._settling(values)], dim=1)
