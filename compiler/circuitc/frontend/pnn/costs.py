"""Smooth estimates of a network's area and settling time, for training to push on."""

import numpy as np
import torch

from circuitc.circuit.parts import Resistor, Transistor
from circuitc.middle.pnn.topology import Topology
from circuitc.process.area import circuit_area, resistor_area, transistor_area
from circuitc.sim.bench import Bench

_HALF_PRESENT = 0.03
"""A part whose weights come to this share of their columns counts as half printed."""


def _sum_into(count: int, pairs: torch.Tensor, values: torch.Tensor) -> torch.Tensor:
    """For each pair (from, to), add one column of `values` to one of `count` columns."""
    sums = values.new_zeros(len(values), count)
    return sums.index_add(1, pairs[1], values.index_select(1, pairs[0]))


def _pairs(sources: list[np.ndarray], targets: list[np.ndarray]) -> torch.Tensor:
    both = [np.broadcast_arrays(*pair) for pair in zip(sources, targets, strict=True)]
    return torch.tensor(np.hstack([np.reshape(pair, (2, -1)) for pair in both]))


class Area:
    """Each part counts by how much the weights that need it carry, so that weak ones fade out."""

    def __init__(self, topology: Topology, bench: Bench) -> None:
        self.topology, self.kit = topology, bench.kit
        self._count = count = len(topology.limits)
        inputs = len(topology.layers[0].positive)
        # Entries past the values stand for the input pads.
        signals = np.arange(count, count + inputs)[None]
        weights, needs = [], []
        for layer in topology.layers:
            negations, activations = layer.cells
            weights += [layer.columns, layer.negative, layer.positive, layer.negative]
            needs += [layer.columns, negations[..., None], signals[..., None], signals[..., None]]
            signals = activations
        self._needs = _pairs(weights, needs)
        columns = [layer.columns for layer in topology.layers]
        self._to_head = _pairs(columns, [column[-1] for column in columns])
        self._always = torch.zeros(count + inputs)
        self._always[signals.ravel()] = 1
        self._least = torch.tensor(topology.limits[:, 0], dtype=torch.float32)
        inks = np.array([part.shape.ink for part in topology.template.all(Resistor) if part.shape])
        self._inks = {
            ink: torch.tensor(topology.conductances[inks == ink]) for ink in sorted(set(inks))
        }
        self._widths = torch.tensor(topology.widths)
        self._other_pads = len(topology.template.ports) - inputs

    def __call__(self, values: torch.Tensor) -> torch.Tensor:
        members, heads = self._to_head
        totals = _sum_into(self._count, self._to_head, values).index_select(1, heads)
        shares = torch.zeros_like(values).index_copy(
            1, members, values.index_select(1, members) / (totals + self._least[members])
        )
        use = _sum_into(len(self._always), self._needs, shares) + self._always
        present, sized = use / (use + _HALF_PRESENT), values.detach().maximum(self._least)
        areas = torch.zeros_like(sized)
        for ink, positions in self._inks.items():
            areas[:, positions] = resistor_area(self.kit, 1 / sized[:, positions], ink)
        widths = self._widths
        areas[:, widths] = transistor_area(self.kit, sized[:, widths + 1])
        parts, pads = present.split([self._count, len(self._always) - self._count], dim=1)
        return circuit_area(self.kit, (parts * areas).sum(1), pads.sum(1) + self._other_pads)


class Settling:
    """A soft maximum over the nodes' RC products: gates and meters, behind their resistors."""

    def __init__(self, topology: Topology, bench: Bench) -> None:
        template, plan = topology.template, bench.plan
        ends = np.array([plan.rows(part.nets) for part in template.all(Resistor)])
        gates = plan.rows([part.nets[1] for part in template.all(Transistor)])
        self._nodes, self._unknowns = len(plan.nodes), plan.program.unknowns
        self._resistors = _pairs([topology.conductances[:, None]], [ends])
        self._gates = _pairs([topology.widths], [gates])
        self._per_area = bench.kit.transistor.gate_capacitance if bench.kit.transistor else 0.0
        self._weakest = float(topology.limits[topology.conductances, 0].min())

    def __call__(self, values: torch.Tensor) -> torch.Tensor:
        # Each width is followed by its length.
        farads = _sum_into(self._nodes, self._gates, values * values.roll(-1, 1) * self._per_area)
        siemens = _sum_into(self._nodes, self._resistors, values) + self._weakest
        return torch.linalg.vector_norm((farads / siemens)[:, : self._unknowns] + 1e-6, dim=1)
