"""Backpropagation through time on the circuit's own equations."""

from typing import Any

import numpy as np
import torch

from circuitc.circuit.oscillation import WINDOW
from circuitc.compute.lanes import LANES
from circuitc.compute.threads import on_all_cores
from circuitc.devices import Resistor
from circuitc.frontend.onn.clipping import clip_factors
from circuitc.frontend.onn.lower import REFERENCE_PORT, ballast, input_ports, output_ports, unpruned
from circuitc.frontend.onn.network import Network
from circuitc.frontend.onn.phase_model import PhaseModel
from circuitc.frontend.onn.recipe import Recipe
from circuitc.kit import Kit
from circuitc.process.conditions import Conditions
from circuitc.sim.prints import draw
from circuitc.sim.rings.equations import equations
from circuitc.sim.rings.free import drive_frequency, random_start
from circuitc.sim.rings.transient import Checkpoint, Transient, system


class CircuitModel:
    """Output phases against the reference, differentiable in conductances and drives."""

    def __init__(
        self,
        network: Network,
        kit: Kit,
        conditions: Conditions,
        frequency: float,
        recipe: Recipe,
        clip: bool = True,
    ) -> None:
        """Without `clip`, no image's gradient is clipped, so the gradient is exact."""
        self.network, self.kit, self.recipe, self.clip = network, kit, recipe, clip
        circuit = unpruned(network, kit)
        self.equations = equations(circuit, kit, conditions, input_ports(network))
        self.frequency = frequency
        self.probes = self.equations.probes([REFERENCE_PORT, *output_ports(network)])
        roles = np.array([part.role for part in circuit.all(Resistor)])
        self.couplings, self.ballasts = roles == "coupling", roles == "ballast"

    def __call__(
        self,
        conductance: torch.Tensor,
        drives: torch.Tensor,
        phases: np.ndarray,
        rng: np.random.Generator,
    ) -> torch.Tensor:
        """`phases` has a row for each ring's drive and a column for each image."""
        driven = self.network.driven
        phasors = _Run.apply(conductance, drives[driven], (self, phases[driven], rng))
        return (phasors[1:] * phasors[0].conj()).angle().T

    def all_resistors(self, couplings: np.ndarray) -> np.ndarray:
        siemens = self.equations.conductance.copy()
        siemens[self.couplings] = couplings
        siemens[self.ballasts] = ballast(self.network, couplings)
        return siemens

    def grad_couplings(self, grad_resistors: np.ndarray) -> np.ndarray:
        """A stronger coupling also takes conductance from the ballasts at its ends."""
        shares = [share for _, share in self.network.tapping.ballast]
        grad_load = grad_resistors[self.ballasts].reshape(-1, len(shares)) @ shares
        return grad_resistors[self.couplings] - self.network.incidence().T @ grad_load

    def transient(
        self, siemens: np.ndarray, amperes: np.ndarray, phases: np.ndarray, rng: np.random.Generator
    ) -> Transient:
        """With a fresh printed instance in each lane."""
        circuit, conditions = self.equations.circuit, self.equations.conditions
        prints = draw(
            circuit, self.kit, conditions, 1 if conditions == Conditions() else LANES, rng
        )
        hertz = drive_frequency(self.equations, siemens, prints, REFERENCE_PORT, self.frequency)
        mistuned = hertz * (1 + self.recipe.mistuning * rng.standard_normal())
        numbers = system(self.equations, siemens, amperes, prints, mistuned)
        return Transient(numbers, phases, self.probes)


class GuidedModel:
    """The circuit's phases with the phase model's gradient, at a tenth of the cost of its own."""

    def __init__(self, circuit: CircuitModel, guide: PhaseModel) -> None:
        self.circuit, self.guide = circuit, guide

    def __call__(
        self,
        conductance: torch.Tensor,
        drives: torch.Tensor,
        phases: np.ndarray,
        rng: np.random.Generator,
    ) -> torch.Tensor:
        guess = self.guide(conductance, drives, phases, rng)
        truth = self.circuit(conductance.detach(), drives.detach(), phases, rng)
        return truth + guess - guess.detach()


class _Run(torch.autograd.Function):
    @staticmethod
    def forward(ctx: Any, conductance: torch.Tensor, drives: torch.Tensor, run: Any) -> Any:
        model, phases, rng = run
        siemens = model.all_resistors(conductance.detach().numpy())
        rngs = rng.spawn(phases.shape[1] // LANES)
        # Reading at a random time from halfway on rewards rings that lock early.
        periods = rng.integers(max(model.recipe.periods // 2, WINDOW), model.recipe.periods + 1)

        def simulate(block: int) -> tuple[Transient, list[Checkpoint], np.ndarray]:
            lanes = phases[:, block * LANES : (block + 1) * LANES]
            transient = model.transient(siemens, drives.detach().numpy(), lanes, rngs[block])
            start, checkpoints = random_start(model.equations, rngs[block]), list[Checkpoint]()
            kept = checkpoints if any(ctx.needs_input_grad) else None
            return transient, checkpoints, transient.phasors(start, periods, kept)

        ctx.model, ctx.runs = model, on_all_cores(simulate, range(len(rngs)))
        return torch.tensor(np.hstack([phasors[1 - WINDOW :].sum(0) for _, _, phasors in ctx.runs]))

    @staticmethod
    def backward(ctx: Any, grad_readout: Any) -> Any:
        model, grad_blocks = ctx.model, grad_readout.resolve_conj().numpy()

        def backward_block(block: int) -> np.ndarray:
            transient, checkpoints, phasors = ctx.runs[block]
            grad_phasors = np.zeros_like(phasors)
            grad_phasors[1 - WINDOW :] = grad_blocks[:, block * LANES : (block + 1) * LANES]
            return transient.gradient(checkpoints, grad_phasors)

        grad_per_image = np.hstack(on_all_cores(backward_block, range(len(ctx.runs))))
        resistors = len(model.couplings)
        shares = clip_factors(grad_blocks, grad_per_image[:resistors]) if model.clip else 1
        grad_terms = (grad_per_image * shares).sum(axis=1)
        grad_couplings = model.grad_couplings(grad_terms[:resistors])
        grad_drives = torch.tensor(grad_terms[model.equations.elements.size :]).float().view(-1, 2)
        return torch.tensor(grad_couplings).float(), torch.view_as_complex(grad_drives), None
