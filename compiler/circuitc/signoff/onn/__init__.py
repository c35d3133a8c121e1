"""Electrical sign-off of an ONN: the circuit's equations measure it, and ngspice must agree."""

from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit
from circuitc.circuit.oscillation import WINDOW
from circuitc.circuit.vectors import Vectors, evenly
from circuitc.compute.lanes import LANES
from circuitc.compute.threads import on_all_cores
from circuitc.devices import Resistor
from circuitc.process.conditions import Conditions
from circuitc.signoff.onn.agreement import agreement
from circuitc.signoff.onn.confirmation import confirmed
from circuitc.signoff.scores import classification, yield_of
from circuitc.signoff.verdict import Check, Verdict, judged
from circuitc.sim.onn import PhaseBench, PhaseReading
from circuitc.sim.onn.bench import POWER_UPS
from circuitc.sim.onn.equations import NotRingsError
from circuitc.sim.onn.power import POWER_ROWS, power
from circuitc.sim.onn.readout import recall_error
from circuitc.spec.units import counted

_YIELD_INSTANCES, _YIELD_ROWS = 32, 64
_LEAST_PRINTS = 1000
"""Few test rows are repeated, or the mean would rest on too few prints."""
_CORRUPTIONS = (0.0, 0.05, 0.1, 0.2, 0.3, 0.4)
_LOCKED_SHARE = 0.95


def sign_off(design: Design, vectors: Vectors, extracted: Circuit | None) -> Verdict:
    try:
        bench = PhaseBench(design)
    except NotRingsError as error:
        skipped = Check("skipped", "mend the netlist first")
        return Verdict(
            {"rings": judged("not solved", [f"netlist.sp: {error}"]), "ngspice": skipped}
        )
    reading = bench.measure(vectors.inputs)
    # Format 1 ran each row once, from a start that its position chose, and its figures say so.
    scored = bench.from_random_starts(vectors.inputs) if design.format == 1 else reading
    written = _written(vectors, scored)
    confirm = partial(confirmed, bench, vectors, reading)
    with ThreadPoolExecutor(1) as beside:
        wired = beside.submit(confirm, extracted, "after_layout") if design.kit.geometry else None
        figures = _interface(bench) | _timing(bench, vectors, scored)
        verdict = _power_ups(reading) | Verdict({"vectors": written}, figures)
        verdict |= _scores(bench, vectors, scored)
        if bench.oscillation.patterns:
            verdict |= Verdict({}, _recall(bench, vectors, scored))
        verdict |= confirm(design.circuit, "ngspice")
    return verdict | wired.result() if wired else verdict


def _written(vectors: Vectors, reading: PhaseReading) -> Check:
    """The file holds the first power-up's phases, of which those that locked are reproducible."""
    ours = np.where(reading.locked[:, 0], reading.phases, np.nan)
    rows = np.arange(len(vectors.labels))
    return agreement(reading.design, rows, ours, reading.answers, vectors.outputs, "the file")


def _power_ups(reading: PhaseReading) -> Verdict:
    """Several locked states are no fault of the files. Where they change an answer, it is wrong."""
    several, undecided = reading.has_several_states, reading.depends_on_power_up
    summary = (
        f"{counted(len(reading.runs), 'row')} from {POWER_UPS} power-ups each: "
        f"{several.sum():,} with several locked states, "
        f"{undecided.sum():,} undecided because the answer depends on power-up"
    )
    figures = {
        "count": POWER_UPS,
        "several_states": np.flatnonzero(several).tolist(),
        "undecided": np.flatnonzero(undecided).tolist(),
    }
    return Verdict({"rings": Check("pass", summary)}, {"power_ups": figures})


def _interface(bench: PhaseBench) -> dict[str, Any]:
    oscillation = bench.oscillation
    resistors = bench.design.circuit.all(Resistor)
    end, window = (periods / oscillation.frequency for periods in (oscillation.periods, WINDOW))
    head = sum(np.size(layer.weights) + len(layer.biases) for layer in oscillation.head)
    return {
        "architecture": oscillation.architecture,
        "frequency_hz": oscillation.frequency,
        "reference": oscillation.reference,
        "clocks": [clock.model_dump() for clock in oscillation.clocks],
        "readout_window_s": [end - window, end],
        "phase_margin_rad": oscillation.margin,
        "parameters": {
            "rings": sum(instance.role == "ring" for instance in bench.design.circuit.instances),
            "couplings": sum(part.role == "coupling" for part in resistors),
            "drives": len(bench.ports) + len(oscillation.clocks),
            "head_off_circuit": int(head),
        },
    }


def _timing(bench: PhaseBench, vectors: Vectors, reading: PhaseReading) -> dict[str, Any]:
    oscillation = bench.oscillation
    lock = np.where(reading.locked, reading.periods_to_lock, np.inf).max(axis=(1, 2))
    median, most = np.quantile(lock, [0.5, _LOCKED_SHARE], method="higher") / oscillation.frequency
    watts = power(bench, vectors.sample(POWER_ROWS).inputs)
    return {
        "time_to_lock_s": float(median) if np.isfinite(median) else None,
        "settling_s": float(most) if np.isfinite(most) else None,
        "locked_share": float(np.isfinite(lock).mean()),
        "power_w": watts,
        "energy_j": watts * oscillation.periods / oscillation.frequency,
        "rows": {"test": len(lock), "power": min(len(lock), POWER_ROWS)},
    }


def _scores(bench: PhaseBench, vectors: Vectors, reading: PhaseReading) -> Verdict:
    """The mean has a fresh print for every row; spread and yield need many rows on each print."""
    design, answers, unsure = bench.design, reading.answers, reading.depends_on_power_up
    if design.conditions == Conditions():
        exact = classification(design, vectors.labels, answers, answers[None], vectors.groups)
        return exact if design.require.yield_ else _without(exact, "yield")
    rows = len(vectors.labels)
    fresh = bench.printed_answers(vectors.inputs, reading, _LEAST_PRINTS)
    scores = classification(design, vectors.labels, answers, fresh, vectors.groups)
    sample = evenly(rows, _YIELD_ROWS)
    prints = on_all_cores(
        partial(bench.on_one_print, vectors.inputs[sample]), range(_YIELD_INSTANCES)
    )
    right = np.array([one.answers == vectors.labels[sample] for one in prints]) & ~unsure[sample]
    each = right.mean(axis=1)
    figures = {
        "accuracy": {"std": float(each.std())},
        "instance_accuracy": each.round(6).tolist(),
        "yield": yield_of(each, scores.figures["yield"]["accuracy"]),
        "rows": {"monte_carlo": rows, "yield": len(sample)},
    }
    return scores | Verdict({}, figures)


def _without(verdict: Verdict, figure: str) -> Verdict:
    return replace(verdict, figures={k: v for k, v in verdict.figures.items() if k != figure})


def _recall(bench: PhaseBench, vectors: Vectors, reading: PhaseReading) -> dict[str, Any]:
    """A memory's error on the test rows, and on its own patterns with some pixels inverted."""
    design, oscillation = bench.design, bench.oscillation
    labels = np.arange(LANES * max(4, len(design.classes))) % len(design.classes)
    columns = [int(pad.port.removeprefix("in_")) - 1 for pad in design.inputs]
    clean = np.array(oscillation.patterns)[labels][:, columns]
    noise = np.random.default_rng(design.seed).random(clean.shape)

    def recall(share: float) -> dict[str, float]:
        flipped = bench.measure(np.pi * np.where(noise < share, 1 - clean, clean))
        return {
            "flipped": share,
            "mse": recall_error(oscillation, flipped.phases, labels),
            "accuracy": float(np.mean(flipped.answers == labels)),
        }

    return {
        "mse": recall_error(oscillation, reading.phases, vectors.labels),
        "corruption": [recall(share) for share in _CORRUPTIONS],
        "rows": {"corruption": len(labels)},
    }
