"""Backpropagation through time on the circuit's own equations."""

from typing import Any

import numpy as np
import torch

from circuitc.circuit.oscillation import WINDOW
from circuitc.circuit.parts import Resistor
from circuitc.frontend.onn.calming import image_weights
from circuitc.frontend.onn.phase_model import PhaseModel
from circuitc.frontend.onn.recipe import Recipe
from circuitc.middle.onn.lower import REFERENCE_PORT, ballast, input_ports, lower, output_ports
from circuitc.middle.onn.network import Network
from circuitc.process.conditions import Conditions
from circuitc.process.kit import Kit
from circuitc.sim.onn.equations import equations
from circuitc.sim.onn.free import drive_frequency, random_start
from circuitc.sim.onn.lanes import LANES, on_all_cores
from circuitc.sim.onn.transient import Checkpoint, Transient, system
from circuitc.sim.variation import draw


class CircuitModel:
    """Output phases against the reference, with their gradient by conductances and drives."""

    def __init__(
        self,
        network: Network,
        kit: Kit,
        conditions: Conditions,
        frequency: float,
        recipe: Recipe,
        calm: bool = True,
    ) -> None:
        """Without `calm`, every image weighs the same and the gradient is exact."""
        self.network, self.kit, self.recipe, self.calm = network, kit, recipe, calm
        circuit = lower(network, kit, "training")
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

    def by_couplings(self, by_resistors: np.ndarray) -> np.ndarray:
        """A stronger coupling also takes conductance from the ballasts at its ends."""
        shares = [share for _, share in self.network.tapping.ballast]
        by_load = by_resistors[self.ballasts].reshape(-1, len(shares)) @ shares
        return by_resistors[self.couplings] - self.network.incidence().T @ by_load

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
        luck = rng.spawn(phases.shape[1] // LANES)
        # An answer that holds at any time from halfway on is one that has locked.
        periods = rng.integers(max(model.recipe.periods // 2, WINDOW), model.recipe.periods + 1)

        def simulate(block: int) -> tuple[Transient, list[Checkpoint], np.ndarray]:
            lanes = phases[:, block * LANES : (block + 1) * LANES]
            transient = model.transient(siemens, drives.detach().numpy(), lanes, luck[block])
            start, checkpoints = random_start(model.equations, luck[block]), list[Checkpoint]()
            kept = checkpoints if any(ctx.needs_input_grad) else None
            return transient, checkpoints, transient.phasors(start, periods, kept)

        ctx.model, ctx.runs = model, on_all_cores(simulate, range(len(luck)))
        return torch.tensor(np.hstack([phasors[1 - WINDOW :].sum(0) for _, _, phasors in ctx.runs]))

    @staticmethod
    def backward(ctx: Any, by_readout: Any) -> Any:
        model, by_blocks = ctx.model, by_readout.resolve_conj().numpy()

        def carry_back(block: int) -> np.ndarray:
            transient, checkpoints, phasors = ctx.runs[block]
            by_phasors = np.zeros_like(phasors)
            by_phasors[1 - WINDOW :] = by_blocks[:, block * LANES : (block + 1) * LANES]
            return transient.gradient(checkpoints, by_phasors)

        by_image = np.hstack(on_all_cores(carry_back, range(len(ctx.runs))))
        resistors = len(model.couplings)
        shares = image_weights(by_blocks, by_image[:resistors]) if model.calm else 1
        by_terms = (by_image * shares).sum(axis=1)
        by_couplings = model.by_couplings(by_terms[:resistors])
        by_drives = torch.tensor(by_terms[resistors + model.equations.nodes :]).float().view(-1, 2)
        return torch.tensor(by_couplings).float(), torch.view_as_complex(by_drives), None
