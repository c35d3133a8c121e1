"""What a locked network dissipates, which is what all its sources deliver."""

import numpy as np

from circuitc.compute.lanes import LANES
from circuitc.sim.elements import dissipation
from circuitc.sim.onn.bench import PhaseBench

POWER_ROWS = LANES


def power(bench: PhaseBench, drive: np.ndarray) -> float:
    """Watts through the last period, as a mean over the first `POWER_ROWS` rows."""
    rings, circuit = bench.equations, bench.design.circuit
    nets = list(rings.node_of)[: rings.nodes]
    last = bench.transient(drive, nets).last_period(bench.start(0), bench.oscillation.periods)
    columns = rings.node_of | {rail: rings.nodes + i for i, rail in enumerate(circuit.supplies)}

    def watts(volts: np.ndarray) -> float:
        levels = np.hstack([volts, np.tile(list(circuit.supplies.values()), (len(volts), 1))])
        return sum(dissipation(rings.elements.parts, rings.kit, columns, levels).values())

    return float(np.mean([watts(last[:, :, row]) for row in range(min(len(drive), POWER_ROWS))]))
