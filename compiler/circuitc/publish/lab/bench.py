"""A few test rows that tell a lab whether a printed pNN works."""

import numpy as np

from circuitc.backends.paperwork import BenchTest
from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.sim.bench import Bench
from circuitc.sim.prints import draw

_PRINTS = 200
MOST_ROWS = 10


def bench_test(design: Design, vectors: Vectors) -> BenchTest:
    """For each output, the row that it wins most clearly, so that a failure means a bad print."""
    ranked = np.sort(vectors.outputs, axis=1)
    leads = ranked[:, -1] - ranked[:, -2:][:, 0]
    winners = vectors.outputs.argmax(axis=1)
    best_first = np.lexsort((-leads, winners != vectors.labels))
    rows = best_first[np.unique(winners[best_first], return_index=True)[1]][:MOST_ROWS]

    circuit, rng = design.circuit, np.random.default_rng(design.seed)
    prints = draw(circuit, design.kit, design.conditions, _PRINTS, rng)
    volts = (
        Bench(circuit, design.kit, design.conditions)
        .measure_prints(vectors.inputs[rows], prints)
        .volts
    )
    low, high = np.nanpercentile(volts, [2.5, 97.5], axis=0)
    agreeing = ((volts.argmax(axis=2) == winners[rows]) & np.isfinite(volts).all(axis=2)).mean(
        axis=0
    )
    return BenchTest(
        rows.tolist(),
        vectors.inputs[rows],
        vectors.outputs[rows],
        low,
        high,
        winners[rows],
        agreeing,
        _PRINTS,
    )
