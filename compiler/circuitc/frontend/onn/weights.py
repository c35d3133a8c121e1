"""The trainable parameters, constrained so that they always describe a working circuit."""

from dataclasses import replace

import numpy as np
import torch
from torch import nn

from circuitc.frontend.onn.network import CLOCK, INLET, REFERENCE, Network
from circuitc.frontend.onn.problem import Problem

_FULL = 0.95
"""Of a node's load. The rest leaves a ballast that can be printed, and room for rounding."""
_BIAS = 0.1
"""A clock's first pull, against that of all its ring's couplings in unison."""
_LATERAL_WORTH = 0.05
"""Pruning discounts a coupling among input rings, which reaches the next layer indirectly."""


class Weights(nn.Module):
    """Couplings are never negative and never overload a node, so that no ring can stall."""

    alive: torch.Tensor
    strongest = np.inf

    def __init__(self, problem: Problem, rng: np.random.Generator) -> None:
        super().__init__()
        network, ring, response, recipe = (
            problem.network,
            problem.ring,
            problem.response,
            problem.recipe,
        )
        mean_input = np.exp(1j * problem.train.values).mean(axis=0)
        self.network, self.ring, self.recipe = network, ring, recipe
        self.ends, self.loads = torch.tensor(network.ends), torch.tensor(network.loads).float()
        fair_share = network.loads / network.incidence().sum(axis=1).clip(min=1)
        self.unit = torch.tensor(fair_share[network.ends].min(axis=0)).float()
        is_input = network.features != CLOCK
        mean = np.where(is_input, mean_input[network.features] * network.drives, 0)
        self.spread = torch.tensor(1 - abs(mean) ** 2).float().clamp(min=0).sqrt()
        self.mean_pull = _complex(response.relay[network.taps - 1] * mean[network.sources])
        axis = _axes(network, response.relay[network.tapping.taps[0] - 1])
        self.axis = _complex(axis)
        self.bias_unit = _BIAS * abs(response.relay).max() / ring.inlet_load
        self.is_input = torch.tensor(is_input)

        strengths = rng.exponential(np.where(is_input[network.targets], recipe.first_lateral, 1.0))
        self.strengths = nn.Parameter(torch.tensor(strengths).float())
        self.amplitudes = nn.Parameter(torch.full([network.rings], recipe.first_drive))
        # Across the axis, a bias makes a ring's phase a smooth step in the pull along it.
        across = np.array([np.zeros(network.rings), (-1) ** np.arange(network.rings)])
        self.biases = nn.Parameter(torch.tensor(across.T.copy()).float())
        self.reference_phase = nn.Parameter(self.axis[network.outputs[:1]].angle())
        self.register_buffer("alive", torch.ones(len(network.sources), dtype=torch.bool))

    def follow_hebb(self, patterns: np.ndarray) -> None:
        """Fix the couplings' ratios by the patterns' correlations, and leave one scale to learn.

        A pair that mostly agrees is joined inlet to inlet, and one that differs by the other taps.
        """
        network, spins = self.network, 1 - 2 * patterns
        pixels = network.features[[network.sources, network.targets]]
        agreement = (spins[:, pixels[0]] * spins[:, pixels[1]]).mean(axis=0)
        # Each other tap has a resistor there and another back.
        others = 2 * max(len(network.tapping.taps) - 1, 1)
        wanted = np.where(network.taps == INLET, agreement, -agreement / others).clip(min=0)
        fullest = (network.incidence() @ wanted / network.loads).max()
        self.unit = torch.tensor(wanted / (fullest or 1)).float()
        self.strengths = nn.Parameter(torch.tensor([self.recipe.first_lateral]))
        self.alive &= self.unit > 0
        self.strongest = 1.0

    def conductance(self) -> torch.Tensor:
        """Of the couplings that are alive. Those that would overload a node shrink together."""
        wanted, ends = (self.strengths * self.unit)[self.alive], self.ends[:, self.alive]
        load = torch.zeros_like(self.loads).index_add(0, ends.ravel(), wanted.repeat(len(ends)))
        return _FULL * wanted / (load / self.loads).clamp(min=1)[ends].amax(dim=0)

    def drives(self, conductance: torch.Tensor) -> torch.Tensor:
        """Each ring's sine current as a phasor, with the reference's still at phase zero.

        A clock also cancels what the average image pulls on its ring. Most pixels are the same
        in most images, so that pull would otherwise swamp the signal at every change of a coupling.
        """
        targets = torch.tensor(self.network.targets)[self.alive]
        mean = torch.zeros_like(self.axis).index_add(
            0, targets, conductance * self.mean_pull[self.alive]
        )
        clocks = self.bias_unit * self.axis * torch.view_as_complex(self.biases) - mean
        clocks = clocks / (clocks.abs() / self.ring.max_drive).clamp(min=1)
        inputs = self.amplitudes * self.axis.new_tensor(self.network.drives) * self.ring.max_drive
        is_reference = torch.arange(self.network.rings) == REFERENCE
        return torch.where(self.is_input | is_reference, inputs, clocks)

    @torch.no_grad()
    def project(self) -> None:
        self.strengths.clamp_(0, self.strongest)
        self.amplitudes.clamp_(0, 1)
        self.amplitudes[REFERENCE] = self.recipe.first_drive

    @torch.no_grad()
    def keep_inputs(self, most: int) -> None:
        """Keep the input rings with the most coupling onward, weighted by their input's spread."""
        sources, targets = torch.tensor(np.array([self.network.sources, self.network.targets]))
        onward = self.conductance() * ~self.is_input[targets[self.alive]]
        importance = (
            torch.zeros_like(self.spread).index_add(0, sources[self.alive], onward) * self.spread
        )
        ranking = importance.where(self.is_input, -1).argsort(descending=True, stable=True)
        kept = (~self.is_input).index_fill(0, ranking[:most], True)
        self.alive &= kept[sources] & kept[targets]

    @torch.no_grad()
    def prune(self, most: int) -> None:
        """Keep the strongest couplings, and none that is too weak to print."""
        siemens = self.conductance()
        is_lateral = self.is_input[self.network.targets][self.alive]
        worth = siemens * torch.where(is_lateral, _LATERAL_WORTH, 1)
        strongest = worth.argsort(descending=True, stable=True)[:most]
        kept = self.alive.nonzero()[strongest[siemens[strongest] * self.ring.coupling[1] >= 0.5], 0]
        self.alive[:] = False
        self.alive[kept] = True

    @torch.no_grad()
    def as_network(self) -> Network:
        conductance = self.conductance()
        drives = self.drives(conductance).numpy().astype(complex)
        drives[REFERENCE] *= np.exp(1j * self.reference_phase.item())
        living = self.network.with_couplings(self.alive.numpy())
        return replace(living, conductance=conductance.double().numpy(), drives=drives)


def _complex(values: np.ndarray) -> torch.Tensor:
    return torch.tensor(values, dtype=torch.complex64)


def _axes(network: Network, relay: complex) -> np.ndarray:
    """The phase that each ring takes from its first taps alone, with all inputs at zero."""
    axis, into_layer = np.ones(network.rings, complex), network.features[network.targets] == CLOCK
    for _ in ("hidden", "output"):
        axis[network.targets[into_layer]] = axis[network.sources[into_layer]] * relay / abs(relay)
    return axis
