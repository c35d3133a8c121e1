"""A trained design on the validation rows, so that a sweep can choose without the test rows."""

import numpy as np
from pydantic import JsonValue

from circuitc.circuit.design import Design, columns_of, drive
from circuitc.circuit.vectors import evenly
from circuitc.frontend.onn.problem import Problem
from circuitc.process.conditions import Conditions
from circuitc.sim.onn import PhaseBench
from circuitc.sim.onn.power import POWER_ROWS, power

_MOST_ROWS = 256
_LEAST_PRINTS = 256


def validation(problem: Problem, design: Design) -> dict[str, JsonValue]:
    """Mean accuracy over printed instances, and nominal power, counted as the report does."""
    rows, bench = problem.dataset.validation, PhaseBench(design)
    kept = evenly(len(rows.labels), _MOST_ROWS)
    phases = drive(design.inputs, rows.values[kept][:, columns_of(design.inputs, problem.inputs)])
    nominal = bench.measure(phases)
    is_exact = design.conditions == Conditions()
    answers = nominal.answers if is_exact else bench.printed_answers(phases, nominal, _LEAST_PRINTS)
    return {
        "accuracy": float(np.mean(answers == rows.labels[kept])),
        "power_w": power(bench, phases[evenly(len(phases), POWER_ROWS)]),
    }
