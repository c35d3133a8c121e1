"""A gradient through a network of ideal rings, the published way and ours.

The published way has dense matrices in torchdiffeq. It reads the circuit's parts, and shares no
code with the fused kernel. Both give the gradient of one loss by each resistor's log conductance.
"""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import torch
from torchdiffeq import odeint

from circuitc.circuit.graph import Circuit
from circuitc.circuit.oscillation import WINDOW
from circuitc.compute.lanes import blocks
from circuitc.compute.threads import on_all_cores
from circuitc.devices import Inverter, Resistor
from circuitc.frontend.onn import architectures
from circuitc.frontend.onn.lower import input_ports, output_ports, unpruned
from circuitc.frontend.onn.response import measure
from circuitc.kit import Kit, load_kit
from circuitc.process.conditions import Conditions
from circuitc.sim.prints import nominal
from circuitc.sim.rings.equations import equations
from circuitc.sim.rings.free import one_edge
from circuitc.sim.rings.transient import STEPS_PER_PERIOD, Transient, system

AMPERES = 0.75e-3
POWER_UP = 40
"""In periods."""


@dataclass(frozen=True)
class Case:
    kit: Kit
    circuit: Circuit
    driven: list[str]
    outputs: list[str]
    frequency: float
    periods: int
    phases: np.ndarray
    """A row for each driven port, and a column for each image."""

    @cached_property
    def equations(self):
        return equations(self.circuit, self.kit, Conditions(), self.driven)

    @cached_property
    def start(self):
        """Each node's volts for each image, after power-up: no two solvers share its chaos."""
        rings, numbers = self.equations, self.system(STEPS_PER_PERIOD)

        def of_block(images):
            nodes = np.arange(rings.nodes, dtype=np.uint32)
            run = Transient(numbers, self.phases[:, images], nodes)
            return run.last_period(one_edge(rings), POWER_UP)[-1]

        return np.hstack(on_all_cores(of_block, blocks(self.phases.shape[1])))

    def system(self, steps_per_period):
        drives, exact = np.full(len(self.driven), AMPERES), nominal(self.circuit, self.kit)
        rings = self.equations
        return system(rings, rings.conductance, drives, exact, self.frequency, steps_per_period)


def random_memory(side, coupling, images, periods, resistors=None):
    kit, rng = load_kit("ideal_ring"), np.random.default_rng(0)
    ring = measure(kit, (3, 6), False, Conditions())
    pairs = architectures.lateral_pairs(coupling, side**2, (side, side))
    network = architectures.build("memory", ring.tapping, side**2, 2, pairs, 0)
    network = network.with_couplings(np.sort(rng.permutation(len(network.sources))[:resistors]))
    fair = (network.loads / network.incidence().sum(axis=1).clip(min=1))[network.ends].min(axis=0)
    network = replace(network, conductance=fair * rng.uniform(0.05, 0.5, len(fair)))
    driven = input_ports(network)
    phases = rng.uniform(0, np.pi, (len(driven), images))
    circuit = unpruned(network, kit)
    return Case(kit, circuit, driven, output_ports(network), ring.frequency, periods, phases)


def fused_gradient(case, steps_per_period):
    """The loss is the sum of the outputs' in-phase amplitudes."""
    rings, numbers, start = case.equations, case.system(steps_per_period), case.start

    def of_block(images):
        transient = Transient(numbers, case.phases[:, images], rings.probes(case.outputs))
        saved = []
        grad_phasors = np.zeros_like(transient.phasors(start[:, images], case.periods, saved))
        grad_phasors[1 - WINDOW :] = 1
        return transient.gradient(saved, grad_phasors).sum(axis=1)

    grad_terms = sum(on_all_cores(of_block, blocks(case.phases.shape[1])))
    return grad_terms[: len(rings.conductance)] * rings.conductance


def dense_gradient(case, steps_per_rc):
    inverter, resistors = case.kit.ring.behavioural, case.circuit.all(Resistor)
    stages = case.circuit.all(Inverter)
    node = {stage.nets[0]: at for at, stage in enumerate(stages)}
    gate_of = torch.eye(len(node))[:, [node[stage.nets[1]] for stage in stages]]
    pad_of = torch.eye(len(node))[[node[port] for port in case.driven]]
    phases = torch.tensor(case.phases.T).float()

    # Times count in RC and conductances in 1/R. Ground is one more node, which is then cut off.
    logs = torch.tensor([inverter.resistance / r.ohms for r in resistors]).log().requires_grad_()
    a, b = torch.tensor([[node.get(net, len(node)) for net in r.nets] for r in resistors]).T
    joined = torch.zeros(len(node) + 1, len(node) + 1).index_put((a, b), logs.exp(), True)
    joined = joined + joined.T
    coupling = (joined - joined.sum(dim=1).diag())[:-1, :-1]
    period = 1 / (case.frequency * inverter.resistance * inverter.capacitance)

    def rates(time, volts):
        sines = AMPERES * inverter.resistance * torch.sin(2 * np.pi * time / period + phases)
        inverted = -inverter.swing * torch.tanh(inverter.gain * volts @ gate_of)
        return inverted - volts + volts @ coupling + sines @ pad_of

    steps = round(case.periods * period * steps_per_rc)
    turns = torch.linspace(0, case.periods, steps + 1)
    volts = odeint(rates, torch.tensor(case.start.T), turns * period, method="rk4")
    edge = torch.minimum(turns - (case.periods - WINDOW), case.periods - turns).clamp(0, 1)
    lock_in = torch.sin(np.pi / 2 * edge) ** 2 * torch.cos(2 * np.pi * turns) * 2 * turns[1]
    (lock_in @ volts[:, :, [node[port] for port in case.outputs]].sum(dim=(1, 2))).backward()
    return logs.grad.numpy()


def error(gradient, reference):
    return float(np.linalg.norm(gradient - reference) / np.linalg.norm(reference))
