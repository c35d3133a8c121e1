"""A batch of networks of one topology: their losses, and the gradients by their parameters."""

from typing import NamedTuple

import numpy as np

from circuitc.circuit.description import Input
from circuitc.circuit.draft import Draft
from circuitc.frontend.pnn.costs import Area, Settling
from circuitc.frontend.pnn.feed import Batch, Feed
from circuitc.frontend.pnn.parameters import Parameters, Sizes
from circuitc.frontend.pnn.problem import Problem
from circuitc.frontend.pnn.topology import Topology
from circuitc.goals.classes import class_loss
from circuitc.middle.prune import prune, wire_negligible
from circuitc.sim.bench import Bench
from circuitc.sim.nodal import Effort, Equations, Solution

_WIRE = 1e-4
"""A wire's resistance, against the least of the resistor that it replaces."""


class Structure(NamedTuple):
    """[network, value]: whether each part is printed, and whether it is a wire instead."""

    printed: np.ndarray
    wired: np.ndarray


class Networks(NamedTuple):
    """What rows of parameters stand for."""

    rows: np.ndarray
    sizes: Sizes
    logs: np.ndarray
    present: np.ndarray
    """These two are `sizes` with the structure imposed and, then, on the print grid."""
    scale: np.ndarray
    smooth_scale: np.ndarray
    """The solver's, and the same before rounding, through which gradients pass."""

    @property
    def values(self) -> np.ndarray:
        return np.where(self.present, np.exp(self.logs), np.inf)


class Trial(NamedTuple):
    """A batch that has been run. Loss and power have an entry for each network."""

    loss: np.ndarray
    watts: np.ndarray
    equations: Equations
    solution: Solution
    volts_gradient: np.ndarray
    is_unclipped: np.ndarray


class Model:
    def __init__(self, problem: Problem, topology: Topology, rng: np.random.Generator) -> None:
        self.problem, self.topology = problem, topology
        self.bench = Bench(topology.template.circuit, problem.kit, problem.conditions)
        self.feed = Feed(problem, self.bench, rng)
        self.parameters = Parameters(problem, topology)
        self._area = Area(topology, problem.recipe.half_present)
        self._settling = Settling(topology, self.bench)
        hidden = [net for layer in topology.layers if layer.activations.size for net in layer.nets]
        self._columns = self.bench.plan.rows(hidden)
        self._wires = np.log(_WIRE * topology.limits[:, 0])

    def networks(self, rows: np.ndarray, structure: Structure | None) -> Networks:
        sizes, elements = self.parameters.sizes(rows), self.bench.elements
        if structure is None:
            scale = elements.scale(sizes.logs, sizes.present)
            return Networks(rows, sizes, sizes.logs, sizes.present, scale, scale)
        smooth = elements.scale(sizes.logs, sizes.present & structure.printed)
        logs = np.log(self.topology.on_grid(np.exp(sizes.logs)))
        logs, present = np.where(structure.wired, self._wires, logs), np.logical_or(*structure)
        return Networks(rows, sizes, logs, present, elements.scale(logs, present), smooth)

    def pruned(self, rows: np.ndarray, earlier: Structure | None) -> Structure:
        """What the middle passes keep. Parts that were removed earlier stay removed."""
        topology, kit, sizes = self.topology, self.problem.kit, self.parameters.sizes(rows)
        values = np.exp(sizes.logs)
        if earlier:
            values[~earlier.printed] = np.inf
            values = np.where(earlier.wired, np.exp(self._wires), values)

        def holds(draft: Draft) -> list[bool]:
            names = {part.name for part in draft.circuit.parts}
            return [name in names for name, _ in topology.positions]

        drafts = [prune(topology.draft(own), kit) for own in values]
        printed = np.array([holds(wire_negligible(draft, kit)) for draft in drafts])
        return Structure(printed, np.array(list(map(holds, drafts))) & ~printed)

    def inputs(self, row: np.ndarray) -> tuple[Input, ...]:
        """The map from values to volts that one row of parameters stands for."""
        if self.problem.task.data.volts:
            return self.problem.dataset.inputs
        return self.feed.inputs(*(x[0] for x in self._input_map(row[None])))

    def _input_map(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Volts for one standard deviation of each feature, and volts at its mean."""
        if self.problem.task.data.volts:
            return self.feed.spread[None], self.feed.centre[None]
        low, high = self.problem.swing
        gains, levels = rows[:, self.parameters.gains], rows[:, self.parameters.levels]
        return gains * (high - low), low + levels * (high - low)

    def run(
        self,
        networks: Networks,
        batch: Batch,
        progress: float,
        effort: Effort,
        start: np.ndarray | None = None,
    ) -> Trial:
        """The loss turns from cross-entropy toward the error rate as `progress` goes to one."""
        problem, recipe, outputs = self.problem, self.problem.recipe, self.bench.outputs
        gains, levels = np.array(self._input_map(networks.rows), np.float32)[:, :, None, :, None]
        wanted, (low, high) = levels + gains * batch.features, problem.swing
        clipped = np.minimum(np.maximum(wanted, low), high)
        equations = self.bench.equations(batch.factors, networks.scale)
        found = equations.solve((clipped + batch.noise)[:, :, None], None, start, effort)

        volts, gradient = found.volts[:, :, 0], np.zeros_like(found.readings)
        temperature = float(np.interp(progress, (0, recipe.warm_up, 1), recipe.temperatures))
        exponent = max(recipe.forgiveness * min(1.5 * progress, 1), 0.01)
        losses, output_gradient = class_loss(
            volts[:, :, outputs], batch.truth, problem.network.margin, temperature, exponent
        )
        loss = (losses * batch.weights).sum(axis=(1, 2, 3))
        gradient[:, :, 0, outputs] = output_gradient * batch.weights
        if progress < recipe.warm_up:
            # A neuron that saturates before it has learned anything never recovers.
            weight = recipe.centring * (1 - progress / recipe.warm_up)
            trip = low + recipe.first_trip * (high - low)
            drift = volts[:, :, self._columns].mean(axis=(1, 3), keepdims=True) - trip
            loss = loss + weight * (drift * drift).sum(axis=(1, 2, 3))
            gradient[:, :, 0, self._columns] = 2 * weight * drift / batch.truth[:, 0].size
        watts = (found.watts * found.solved).mean(axis=(1, 2, 3))
        return Trial(loss, np.maximum(watts, 1e-9), equations, found, gradient, clipped == wanted)

    def accuracy(self, trial: Trial, batch: Batch) -> np.ndarray:
        """Each network's, with the margin as a handicap on the right output."""
        volts = trial.solution.volts[:, :, 0, self.bench.outputs]
        winners = (volts - self.problem.network.margin * batch.truth).argmax(axis=2, keepdims=True)
        right = winners == batch.truth.argmax(axis=1, keepdims=True)
        return (right * batch.weights).sum(axis=(1, 2, 3))

    def backward(
        self, networks: Networks, batch: Batch, trial: Trial, power_prices: np.ndarray
    ) -> np.ndarray:
        """The gradient by the rows, of the loss plus the price times the logarithm of the power."""
        gradient, parameters = Solution(trial.volts_gradient, trial.solution.start), self.parameters
        points = batch.truth[:, 0].size
        gradient.watts[:] = (power_prices / trial.watts / points)[:, None, None, None]
        gradient.readings[:] *= trial.solution.solved[..., None, :]
        scale_gradient, input_gradient = trial.equations.backward(trial.solution, gradient)
        rows = parameters.backward(networks.sizes, self._log_gradient(networks, scale_gradient))
        low, high = self.problem.swing
        passed = input_gradient[:, :, 0] * trial.is_unclipped
        rows[:, parameters.gains] = (high - low) * np.einsum("cbil,bil->ci", passed, batch.features)
        rows[:, parameters.levels] = (high - low) * np.einsum("cbil->ci", passed)
        return rows

    def costs(self, networks: Networks, prices: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """[network, 2]: area and settling time. Then the gradient of their priced logarithms."""
        area, area_gradient = self._area(networks.logs, networks.present)
        seconds, scale_gradient = self._settling(networks.scale)
        costs = np.column_stack([area, seconds])
        per_area, per_second = (prices / costs).T[..., None]
        logs = per_area * area_gradient + per_second * self._log_gradient(networks, scale_gradient)
        return costs, self.parameters.backward(networks.sizes, logs)

    def _log_gradient(self, networks: Networks, scale_gradient: np.ndarray) -> np.ndarray:
        logs = self.bench.elements.log_gradient(networks.smooth_scale, scale_gradient)
        return logs[:, : networks.logs.shape[1]]
