"""A network as phases alone: a quick stand-in for the circuit, used only to train it."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy import float32 as f32

from circuitc.compute.lanes import LANES, empty, row_starts, zeros
from circuitc.compute.threads import on_all_cores
from circuitc.frontend.onn import phase_kernel
from circuitc.frontend.onn.clipping import clip_factors
from circuitc.frontend.onn.network import INLET, REFERENCE, Network
from circuitc.frontend.onn.recipe import Recipe
from circuitc.frontend.onn.response import HARMONICS, Response
from circuitc.process.conditions import Conditions
from circuitc.sim.rings.free import is_retuned

_STEPS = 24
"""For a run of any length; the kernel damps each step, which keeps it stable."""


class PhaseModel:
    """Output phases against the reference, differentiable in conductances and drives."""

    def __init__(
        self, network: Network, response: Response, conditions: Conditions, recipe: Recipe
    ) -> None:
        self.network, self.response, self.conditions = network, response, conditions
        tapping = network.tapping
        contacts = [INLET, *(tap for tap in tapping.taps if tap != INLET)]
        nodes = np.array(contacts) - 1
        waveform, sensitivity = response.waveform[nodes], response.sensitivity[nodes]
        strength = abs(waveform[-1] * sensitivity[0])
        orders = [0, 1 + strength[1:].argmax()]
        self.steps = _STEPS
        self.step, self.mistuning = recipe.periods / self.steps, 2 * np.pi * recipe.mistuning
        arrays = (waveform, sensitivity * self.step, response.impedance[nodes])
        self.ring = phase_kernel.Ring(
            HARMONICS[orders].astype(f32),
            *(np.ascontiguousarray(array[:, orders], np.complex64) for array in arrays),
        )
        # The volts that one ampere of drive adds to the inlet of a ring that has locked to it.
        pull = self.ring.sensitivity[0, 0]
        self.inlet_rise = complex(-1j * self.ring.impedance[0, 0] * pull / abs(pull))
        self.outlets = np.argmax(network.taps[:, None] == contacts, axis=1)

        # A ring whose only input is its drive locks at once, and needs no stepping.
        coupled = [network.targets, network.outputs] + [network.sources] * (not tapping.one_way)
        moves = np.isin(np.arange(network.rings), np.concatenate(coupled))
        self.moving, self.slot = np.flatnonzero(moves), np.cumsum(moves) - 1
        self.steady = np.flatnonzero(~moves[network.sources])
        self._link(np.flatnonzero(moves[network.sources]), len(nodes))
        self.rows = (len(self.moving), *self.ring.waveform.shape, 2)
        self.spare_paths: list[phase_kernel.Path] = []

    def path(self) -> phase_kernel.Path:
        """Buffers for one run. They are reused, since allocating takes as long as the run."""
        if self.spare_paths:
            return self.spare_paths.pop()
        times, rings = self.steps + 1, len(self.moving)
        return phase_kernel.Path(
            empty(times, rings), empty(times, *self.rows), empty(times, rings, 3)
        )

    def _link(self, resistors: np.ndarray, contacts: int) -> None:
        network = self.network
        into = self.slot[network.targets[resistors]] * contacts
        out_of = self.slot[network.sources[resistors]] * contacts + self.outlets[resistors]
        if not network.tapping.one_way:
            into, out_of = np.append(into, out_of), np.append(out_of, into)
            resistors = np.tile(resistors, 2)
        count = len(self.moving) * contacts
        self.inward = _compressed(into, out_of, resistors, count)
        self.outward = _compressed(out_of, into, resistors, count)

    def __call__(
        self,
        conductance: torch.Tensor,
        drives: torch.Tensor,
        phases: np.ndarray,
        rng: np.random.Generator,
    ) -> torch.Tensor:
        """`phases` has a row for each ring's drive and a column for each image."""
        spread = max(self.response.detuning, self.mistuning)
        detuning = spread * rng.standard_normal(phases.shape, f32)
        if is_retuned(self.conditions):
            detuning -= detuning[REFERENCE]
        detuning += self.mistuning * rng.standard_normal(phases.shape[1], f32)
        tolerance = self.conditions.tolerance
        conductance = conductance / _tensor(1 + tolerance * rng.uniform(-1, 1, len(conductance)))
        locked = self._locked(drives.detach().numpy(), phases, detuning)
        # Start near the locked phase: from a random one, a ring would need most of the steps.
        start = locked[self.moving] + rng.uniform(-1, 1, (len(self.moving), phases.shape[1]))
        # Reading at a random time from halfway on rewards rings that lock early.
        steps = rng.integers(self.steps // 2, self.steps + 1)
        final = _Settle.apply(
            conductance,
            self._forcing(conductance, drives, phases, locked),
            (self, start, self.step * detuning[self.moving], steps),
        )
        return (final[self.slot[self.network.outputs]] - _tensor(locked[REFERENCE])).T

    def _locked(self, drives: np.ndarray, phases: np.ndarray, detuning: np.ndarray) -> np.ndarray:
        """The phase at which each ring would lock to its drive alone."""
        pull = self.ring.sensitivity[0, 0] / self.step
        reach = abs(pull) * np.maximum(abs(drives), np.finfo(f32).tiny ** 0.5)[:, None]
        return (
            phases + np.angle(drives / pull)[:, None] + np.arcsin(np.clip(detuning / reach, -1, 1))
        )

    def _forcing(
        self,
        conductance: torch.Tensor,
        drives: torch.Tensor,
        phases: np.ndarray,
        locked: np.ndarray,
    ) -> torch.Tensor:
        """The steady current into each moving ring, by harmonic, real and imaginary part."""
        network, moving = self.network, self.moving
        forcing = torch.zeros(len(moving), len(self.ring.harmonics), 2, phases.shape[1])
        sines = drives[moving, None] * torch.polar(
            torch.ones(()), _tensor(phases[moving] - np.pi / 2)
        )
        forcing[:, 0] = torch.view_as_real(sines).transpose(1, 2)
        if not len(self.steady):
            return forcing
        places = self.slot[network.targets] * network.rings + network.sources
        outlets = len(self.ring.waveform)
        siemens = torch.zeros(len(moving) * network.rings * outlets).index_add(
            0,
            torch.tensor((places * outlets + self.outlets)[self.steady]),
            conductance[self.steady],
        )
        for h, harmonic in enumerate(self.ring.harmonics):
            waveform = torch.view_as_real(torch.tensor(self.ring.waveform[:, h]))
            weights = (siemens.view(-1, outlets) @ waveform).view(len(moving), network.rings, 2)
            gains, angle = torch.view_as_complex(weights), _tensor(harmonic * locked)
            if harmonic == 1:
                # Detached: training would weaken the drive until it no longer locks its ring.
                inlet_rise = self.inlet_rise * drives.detach().abs()
                gains = gains + siemens[::outlets].view_as(gains) * inlet_rise
            currents = gains @ torch.complex(angle.cos(), angle.sin())
            forcing[:, h] += torch.view_as_real(currents).transpose(1, 2)
        return forcing


class _Wiring(NamedTuple):
    starts: np.ndarray
    others: np.ndarray
    resistors: np.ndarray

    def links(self, conductance: np.ndarray) -> phase_kernel.Links:
        return phase_kernel.Links(self.starts, self.others, conductance[self.resistors])


def _compressed(near: np.ndarray, far: np.ndarray, resistors: np.ndarray, count: int) -> _Wiring:
    order = np.lexsort((far, near))
    return _Wiring(row_starts(near[order], count), far[order].astype(np.uint32), resistors[order])


def _tensor(values: np.ndarray) -> torch.Tensor:
    return torch.tensor(values, dtype=torch.float32)


def _block(values: np.ndarray, at: int) -> np.ndarray:
    block = zeros(*values.shape[:-1])
    block[:] = values[..., at : at + LANES]
    return block


class _Settle(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, conductance: torch.Tensor, forcing: torch.Tensor, run: Any) -> Any:
        model, start, detuning, steps = run
        siemens, ring = conductance.detach().numpy(), model.ring
        links, blocks = model.inward.links(siemens), range(0, start.shape[1], LANES)
        paths = [model.path() for _ in blocks]

        def settle(at: int) -> None:
            path = paths[at // LANES]
            path.phases[0], path.currents[0] = start[:, at : at + LANES], 0
            steady, drift = _block(forcing.detach().numpy(), at), _block(detuning, at)
            phase_kernel.advance(ring, links, steady, drift, steps, path, empty(2, *model.rows))

        on_all_cores(settle, blocks)
        ctx.run = model, siemens, steps, paths, forcing.shape[:-1]
        return torch.tensor(np.hstack([path.phases[steps] for path in paths]))

    @staticmethod
    def backward(ctx: Any, grad_final: Any) -> Any:
        model, siemens, steps, paths, forcing_rows = ctx.run
        links = model.outward.links(siemens)

        def backward_block(block: int) -> tuple[np.ndarray, np.ndarray]:
            grad_phase = _block(grad_final.numpy(), block * LANES)
            grad_forcing, grad_links = zeros(*forcing_rows), zeros(len(links.others))
            path, scratch = paths[block], zeros(3, *model.rows)
            phase_kernel.backward(
                model.ring, links, steps, path, scratch, grad_phase, grad_forcing, grad_links
            )
            return grad_links, grad_forcing

        grad_links, grad_forcing = zip(
            *on_all_cores(backward_block, range(len(paths))), strict=True
        )
        model.spare_paths += paths
        grad_forcings = np.concatenate(grad_forcing, -1)
        shares = clip_factors(grad_final.numpy(), grad_forcings)
        summed = sum(map(np.matmul, grad_links, shares.reshape(-1, LANES)))
        grad_conductance = np.bincount(model.outward.resistors, summed, len(siemens))
        return _tensor(grad_conductance), torch.from_numpy(grad_forcings * shares), None
