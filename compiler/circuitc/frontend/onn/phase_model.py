"""A network as phases alone: a quick stand-in for the circuit, used only to train it."""

from typing import Any, NamedTuple

import numpy as np
import torch
from numpy import float32 as f32

from circuitc.frontend.onn import phase_kernel
from circuitc.frontend.onn.calming import image_weights
from circuitc.frontend.onn.recipe import Recipe
from circuitc.frontend.onn.response import HARMONICS, Response
from circuitc.middle.onn.network import INLET, REFERENCE, Network
from circuitc.process.conditions import Conditions
from circuitc.sim.onn.free import is_retuned
from circuitc.sim.onn.lanes import LANES, empty, on_all_cores, row_starts, zeros

_STEPS = 24
"""Through the whole time, however long: the kernel eases each step."""


class PhaseModel:
    """Output phases against the reference, with their gradient by conductances and drives."""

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
        self.swelling = complex(-1j * self.ring.impedance[0, 0] * pull / abs(pull))
        self.outlets = np.argmax(network.taps[:, None] == contacts, axis=1)

        # A ring that hears nothing but its drive locks at once, and needs no stepping.
        heard = [network.targets, network.outputs] + [network.sources] * (not tapping.one_way)
        moves = np.isin(np.arange(network.rings), np.concatenate(heard))
        self.moving, self.slot = np.flatnonzero(moves), np.cumsum(moves) - 1
        self.steady = np.flatnonzero(~moves[network.sources])
        self._link(np.flatnonzero(moves[network.sources]), len(nodes))
        self.rows = (len(self.moving), *self.ring.waveform.shape, 2)
        self.spare_paths: list[phase_kernel.Path] = []

    def path(self) -> phase_kernel.Path:
        """A used one if there is any: fresh memory costs as much as filling it does."""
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
        # From anywhere at all, a ring would spend most of the few steps just turning round.
        start = locked[self.moving] + rng.uniform(-1, 1, (len(self.moving), phases.shape[1]))
        # An answer that holds at any time from halfway on is one that has locked.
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
                # No gradient by the drive: one that faded would no longer lock its ring at once.
                swelling = self.swelling * drives.detach().abs()
                gains = gains + siemens[::outlets].view_as(gains) * swelling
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
    def backward(ctx: Any, by_final: Any) -> Any:
        model, siemens, steps, paths, forcing_rows = ctx.run
        links = model.outward.links(siemens)

        def carry_back(block: int) -> tuple[np.ndarray, np.ndarray]:
            by_phase = _block(by_final.numpy(), block * LANES)
            by_forcing, by_links = zeros(*forcing_rows), zeros(len(links.others))
            path, scratch = paths[block], zeros(3, *model.rows)
            phase_kernel.retreat(
                model.ring, links, steps, path, scratch, by_phase, by_forcing, by_links
            )
            return by_links, by_forcing

        by_links, by_forcing = zip(*on_all_cores(carry_back, range(len(paths))), strict=True)
        model.spare_paths += paths
        by_forcings = np.concatenate(by_forcing, -1)
        shares = image_weights(by_final.numpy(), by_forcings)
        summed = sum(map(np.matmul, by_links, shares.reshape(-1, LANES)))
        by_conductance = np.bincount(model.outward.resistors, summed, len(siemens))
        return _tensor(by_conductance), torch.from_numpy(by_forcings * shares), None
