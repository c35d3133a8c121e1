"""What a locked network dissipates, which is what all its sources deliver."""

import numpy as np

from circuitc.circuit.parts import Resistor
from circuitc.process.transistor import characteristics
from circuitc.sim.onn.bench import PhaseBench
from circuitc.sim.onn.lanes import LANES

POWER_ROWS = LANES


def power(bench: PhaseBench, drive: np.ndarray) -> float:
    """Watts through the last period, as a mean over the first `POWER_ROWS` rows."""
    rings, circuit = bench.equations, bench.design.circuit
    nets = list(rings.node_of)[: rings.nodes]
    last = bench.transient(drive, nets).last_period(bench.start(0), bench.oscillation.periods)
    rails = np.array(list(circuit.supplies.values()))
    row_of = rings.node_of | {rail: rings.nodes + i for i, rail in enumerate(circuit.supplies)}
    ends = np.array([[row_of[net] for net in part.nets] for part in circuit.all(Resistor)]).T
    meter = rings.metered / (rings.conditions.meter_resistance or np.inf)

    def watts(volts: np.ndarray) -> np.ndarray:
        levels = np.vstack([volts, np.tile(rails[:, None], volts.shape[1])])
        resistors = rings.conductance @ (levels[ends[0]] - levels[ends[1]]) ** 2
        return resistors + meter @ volts**2 + _in_stages(bench, volts).sum(axis=0)

    return float(np.mean([watts(volts[:, : len(drive)]) for volts in last]))


def _in_stages(bench: PhaseBench, volts: np.ndarray) -> np.ndarray:
    rings, kit = bench.equations, bench.design.kit
    gates = volts[rings.gates]
    if kit.ring and (inverter := kit.ring.behavioural):
        return (volts + inverter.swing * np.tanh(inverter.gain * gates)) ** 2 / inverter.resistance
    assert kit.transistor
    return rings.aspect[:, None] * characteristics(kit.transistor, gates, volts)[0] * volts
