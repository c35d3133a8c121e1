"""A first sizing for any cell, found by trying many against the curve that its job calls for."""

import numpy as np

from circuitc.frontend.pnn.solver import by_circuit
from circuitc.middle.pnn.topology import cell_topology
from circuitc.process.cells import Cell
from circuitc.process.conditions import Conditions
from circuitc.process.kit import Kit
from circuitc.sim.bench import Bench
from circuitc.sim.dc import LANES, Equations

_TRIALS = 512


def first_sizing(
    kit: Kit, cell: Cell, swing: tuple[float, float], trip: float, slope: float
) -> np.ndarray:
    """Each value's place in its range, from 0 to 1 in log scale, for a frugal cell of this curve.

    `trip` is a share of the inputs' `swing`, and `slope` the size of the gain there.
    """
    topology, _ = cell_topology(kit, cell)
    assert kit.crossbar
    typical_load = float(np.sqrt(np.prod(kit.crossbar.resistance)))
    bench = Bench(topology.template, kit, Conditions(meter_resistance=typical_load))
    places = np.random.default_rng(0).random((_TRIALS, len(topology.limits)))
    least, most = topology.limits.T
    values = least * (most / least) ** places
    allowed = np.less(*values.T[topology.ordered.T]).all(axis=0)

    sweep = np.linspace(0, 1, LANES)
    by_lane = bench.factors(bench.as_drawn)[..., None].repeat(LANES, 2).astype(np.float32)
    equations = Equations(bench.plan, bench.shape, by_circuit(topology, bench, values), by_lane)
    sources = bench.sources(np.interp(sweep, (0, 1), swing)[None, :, None], bench.as_drawn.supply)
    found = equations.solve(sources)
    curves = (found.volts[:, 0, bench.plan.nodes["vout"]] - swing[0]) / (swing[1] - swing[0])
    watts = (sources * found.supplied).sum(axis=2).mean(axis=(1, 2))

    direction = -1 if len(cell.stages) % 2 else 1
    wanted = 0.5 + 0.5 * np.tanh(2 * direction * slope * (sweep - trip))
    misfit = np.sqrt(((curves - wanted) ** 2).mean(axis=1)) + 0.03 * np.log(np.abs(watts))
    return places[np.where(allowed, misfit, np.inf).argmin()]
