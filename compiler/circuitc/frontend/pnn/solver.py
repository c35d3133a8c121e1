"""The DC solver as a differentiable torch function."""

from dataclasses import dataclass
from typing import Any

import numpy as np
import torch

from circuitc.middle.pnn.topology import Topology
from circuitc.sim.bench import Bench
from circuitc.sim.dc import Effort, Equations


def by_circuit(topology: Topology, bench: Bench, values: np.ndarray) -> np.ndarray:
    """The solver's nominal element values for each row of a topology's values."""
    widths, lengths = values[:, topology.widths], values[:, topology.widths + 1]
    printed, count = widths > 0, len(topology.widths)
    first_ratio = len(bench.plan.program.branches)
    nominal = np.ones((len(values), first_ratio + 4 * count), np.float32)
    nominal[:, : len(topology.conductances)] = values[:, topology.conductances]
    nominal[:, first_ratio : first_ratio + count] = widths / np.where(printed, lengths, 1)
    nominal[:, first_ratio + 3 * count :] = printed  # a gate that is not there cannot leak
    return nominal


@dataclass(frozen=True)
class Trial:
    """What stays fixed while a batch is solved."""

    topology: Topology
    bench: Bench
    by_lane: np.ndarray
    effort: Effort
    start: np.ndarray | float
    probes: np.ndarray
    """The nodes whose volts are wanted."""


class OperatingPoints(torch.autograd.Function):
    """From values [circuit, value] and source volts [circuit, block, source, lane] to probed
    volts, power, and each node's typical voltage, which is a good start for the next batch.
    """

    @staticmethod
    def forward(
        ctx: Any, values: torch.Tensor, sources: torch.Tensor, trial: Trial
    ) -> tuple[torch.Tensor, ...]:
        bench = trial.bench
        ctx.trial, ctx.values, ctx.sources = (
            trial,
            values.detach().numpy(),
            sources.detach().numpy(),
        )
        nominal = by_circuit(trial.topology, bench, ctx.values).astype(
            trial.by_lane.dtype, copy=False
        )
        ctx.equations = Equations(bench.plan, bench.shape, nominal, trial.by_lane)
        ctx.found = found = ctx.equations.solve(ctx.sources, trial.start, trial.effort)
        watts = np.einsum("cbsl,cbsl->cbl", ctx.sources, found.supplied)
        typical = found.volts[:, :1, : bench.plan.program.unknowns].mean(axis=3, keepdims=True)
        results = (found.volts[:, :, trial.probes], watts * found.solved, np.nan_to_num(typical))
        return tuple(map(torch.from_numpy, results))

    @staticmethod
    def backward(ctx: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, torch.Tensor, None]:
        topology, bench, found = ctx.trial.topology, ctx.trial.bench, ctx.found
        solved, program = found.solved[:, :, None], bench.plan.program
        by_volts, by_watts = (
            gradients[0].numpy() * solved,
            gradients[1].numpy()[:, :, None] * solved,
        )
        gradient = np.zeros_like(found.volts)
        gradient[:, :, ctx.trial.probes] = by_volts
        gradient[:, :, program.unknowns :] = by_watts * ctx.sources
        by_nominal, by_sources = ctx.equations.differentiate(found.volts, gradient)

        by_values = np.zeros_like(ctx.values)
        by_values[:, topology.conductances] = by_nominal[:, : len(topology.conductances)]
        ratios = slice(len(program.branches), len(program.branches) + len(topology.widths))
        lengths = ctx.values[:, topology.widths + 1]
        by_width = by_nominal[:, ratios] / np.where(lengths > 0, lengths, np.inf)
        by_values[:, topology.widths] = by_width
        by_values[:, topology.widths + 1] = -by_width * ctx.equations.by_circuit[:, ratios]
        by_sources = by_sources + by_watts * found.supplied
        return torch.from_numpy(by_values), torch.from_numpy(by_sources), None
