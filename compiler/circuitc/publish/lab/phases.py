"""A few test rows that tell a lab whether a printed ONN works."""

import numpy as np

from circuitc.backends.paperwork import BenchTest
from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.publish.lab.bench import MOST_ROWS
from circuitc.sim.onn import PhaseBench, decide
from circuitc.sim.onn.readout import leads, wrapped

_PRINTS = 48


def phase_test(design: Design, vectors: Vectors) -> BenchTest:
    """In degrees. For each class, the row that it wins most clearly."""
    assert design.oscillation
    winners, lead = leads(design.oscillation, vectors.outputs)
    best_first = np.lexsort((-lead, winners != vectors.labels))
    rows = best_first[np.unique(winners[best_first], return_index=True)[1]][:MOST_ROWS]

    printed = PhaseBench(design).on_fresh_prints(np.tile(vectors.inputs[rows], (_PRINTS, 1))).phases
    agreeing = (decide(design, printed).reshape(_PRINTS, -1) == winners[rows]).mean(axis=0)
    outputs = vectors.outputs[rows]
    errors = wrapped(printed.reshape(_PRINTS, *outputs.shape) - outputs)
    low, high = outputs + np.percentile(errors, [2.5, 97.5], axis=0)
    degrees = map(np.degrees, (wrapped(vectors.inputs[rows]), outputs, low, high))
    inputs, outputs, low, high = degrees
    return BenchTest(rows.tolist(), inputs, outputs, low, high, winners[rows], agreeing, _PRINTS)
