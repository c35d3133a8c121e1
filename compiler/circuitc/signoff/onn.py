"""Electrical sign-off of an ONN: the circuit's equations measure it, and ngspice must agree."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from circuitc.backends.onn_bench import ngspice_phases, sampled_rows
from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit
from circuitc.circuit.oscillation import WINDOW
from circuitc.circuit.parts import Resistor
from circuitc.circuit.vectors import Vectors
from circuitc.process.conditions import Conditions
from circuitc.signoff.scores import classification, yield_of
from circuitc.signoff.tables import VECTORS
from circuitc.signoff.verdict import Check, Verdict, judged
from circuitc.sim import ngspice
from circuitc.sim.onn import Bench, decide
from circuitc.sim.onn.bench import Reading
from circuitc.sim.onn.equations import NotRingsError
from circuitc.sim.onn.lanes import LANES, on_all_cores
from circuitc.sim.onn.power import POWER_ROWS, power
from circuitc.sim.onn.readout import recall_error, wrapped

AGREEMENT = np.radians(5)
_YIELD_INSTANCES, _YIELD_ROWS = 32, 64
_CORRUPTIONS = (0.0, 0.05, 0.1, 0.2, 0.3, 0.4)
_LOCKED_SHARE = 0.95


def sign_off(design: Design, vectors: Vectors, extracted: Circuit | None) -> Verdict:
    try:
        bench = Bench(design)
    except NotRingsError as error:
        skipped = Check("skipped", "mend the netlist first")
        return Verdict(
            {"rings": judged("not solved", [f"netlist.sp: {error}"]), "ngspice": skipped}
        )
    reading, rows = bench.measure(vectors.inputs), np.arange(len(vectors.labels))
    locked = _is_locked(bench, reading)
    written = _agreement(bench, reading.phases, vectors.outputs, locked, rows, "the file")
    verdict = Verdict({"vectors": written}, _interface(bench) | _timing(bench, vectors, reading))
    verdict |= _scores(bench, vectors, reading)
    if bench.oscillation.patterns:
        verdict |= Verdict({}, _recall(bench, vectors, reading))
    confirm = partial(_confirmed, bench, vectors, reading)
    with ThreadPoolExecutor(1) as beside:
        wired = beside.submit(confirm, extracted, "after_layout") if design.kit.geometry else None
        verdict |= confirm(design.circuit, "ngspice")
    return verdict | wired.result() if wired else verdict


def _interface(bench: Bench) -> dict[str, Any]:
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
            "rings": len({part.group for part in bench.design.circuit.parts}),
            "couplings": sum(part.role == "coupling" for part in resistors),
            "drives": len(bench.ports) + len(oscillation.clocks),
            "head_off_circuit": int(head),
        },
    }


def _timing(bench: Bench, vectors: Vectors, reading: Reading) -> dict[str, Any]:
    oscillation = bench.oscillation
    lock = np.where(_is_locked(bench, reading), reading.periods_to_lock, np.inf).max(axis=1)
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


def _scores(bench: Bench, vectors: Vectors, reading: Reading) -> Verdict:
    """The mean has a fresh print for every row; spread and yield need many rows on each print."""
    design, answers = bench.design, decide(bench.design, reading.phases)
    if design.conditions == Conditions():
        exact = classification(design, vectors.labels, answers, answers[None])
        return exact if design.require.yield_ else _without(exact, "yield")
    fresh = decide(design, bench.on_fresh_prints(vectors.inputs).phases)
    scores = classification(design, vectors.labels, answers, fresh[None])
    sample = vectors.sample(_YIELD_ROWS)
    prints = on_all_cores(lambda i: bench.on_one_print(sample.inputs, i), range(_YIELD_INSTANCES))
    each = np.array([np.mean(decide(design, r.phases) == sample.labels) for r in prints])
    figures = {
        "accuracy": {"std": float(each.std())},
        "instance_accuracy": each.round(6).tolist(),
        "yield": yield_of(each, scores.figures["yield"]["accuracy"]),
        "rows": {"monte_carlo": len(fresh), "yield": len(sample.labels)},
    }
    return scores | Verdict({}, figures)


def _without(verdict: Verdict, figure: str) -> Verdict:
    return replace(verdict, figures={k: v for k, v in verdict.figures.items() if k != figure})


def _recall(bench: Bench, vectors: Vectors, reading: Reading) -> dict[str, Any]:
    """A memory's error on the test rows, and on its own patterns with some pixels inverted."""
    design, oscillation = bench.design, bench.oscillation
    labels = np.arange(LANES * max(4, len(design.classes))) % len(design.classes)
    columns = [int(pad.port.removeprefix("in_")) - 1 for pad in design.inputs]
    clean = np.array(oscillation.patterns)[labels][:, columns]
    luck = np.random.default_rng(design.seed).random(clean.shape)

    def recall(share: float) -> dict[str, float]:
        phases = bench.measure(np.pi * np.where(luck < share, 1 - clean, clean)).phases
        right = float(np.mean(decide(design, phases) == labels))
        return {
            "flipped": share,
            "mse": recall_error(oscillation, phases, labels),
            "accuracy": right,
        }

    return {
        "mse": recall_error(oscillation, reading.phases, vectors.labels),
        "corruption": [recall(share) for share in _CORRUPTIONS],
        "rows": {"corruption": len(labels)},
    }


def _confirmed(
    bench: Bench, vectors: Vectors, reading: Reading, circuit: Circuit | None, name: str
) -> Verdict:
    """Runs a few rows in ngspice: the netlist, or the layout's circuit with its wires."""
    if circuit is None or not ngspice.available():
        cause = ngspice.MISSING if circuit else "needs a layout that passes LVS"
        return Verdict({name: Check("skipped", cause)}, {"accuracy": {name: None}})
    rows = sampled_rows(bench.design, vectors)
    if name == "after_layout":
        # The wires make ngspice five times slower, so it gets the row that locks soonest.
        rows = rows[[reading.periods_to_lock[rows].max(axis=1).argmin()]]
    ours, locked = reading.phases[rows], _is_locked(bench, reading)[rows]
    drive, start = vectors.inputs[rows], bench.power_up(rows)
    phases = ngspice_phases(bench, circuit, drive, start, wanted=np.ones_like(locked))
    right = decide(bench.design, phases) == vectors.labels[rows]
    figures = {"accuracy": {name: float(right.mean())}, "rows": {name: len(rows)}}

    def in_doubt() -> np.ndarray:
        differ = _answers_differ(bench.design, ours, phases, locked)
        return (_errors(ours, phases, locked) > AGREEMENT) | differ[:, None]

    # Power-up is chaotic, so two solvers may reach different ones of a circuit's locked states.
    # And at its usual step ngspice detunes a ring slightly, which shows in one that is weakly held.
    repeated = np.flatnonzero(in_doubt().any(axis=1))
    for at in repeated:
        start[at] = bench.final_volts(drive[at], start[at])
    for finer in (2, 4):
        if (doubtful := in_doubt()).any():
            again = ngspice_phases(bench, circuit, drive, start, doubtful, finer)
            phases = np.where(doubtful | np.isfinite(again), again, phases)
    who = "ngspice" if name == "ngspice" else "ngspice with the layout's wires"
    check = _agreement(bench, ours, phases, locked, rows, who)
    if len(repeated):
        remark = f"{len(repeated)} run again from the locked state"
        check = replace(check, summary=f"{check.summary}; {remark}")
    return Verdict({name: check}, figures)


def _agreement(
    bench: Bench,
    ours: np.ndarray,
    theirs: np.ndarray,
    locked: np.ndarray,
    rows: np.ndarray,
    who: str,
) -> Check:
    error = _errors(ours, theirs, locked)

    def findings() -> Iterator[str]:
        if not locked.any():
            yield "no output has locked by the readout; raise `network.time`"
        for row, output in np.argwhere(~(error <= AGREEMENT)):
            both = np.degrees([theirs[row, output], ours[row, output]])
            yield (
                f"{VECTORS}:{rows[row] + 2}: {bench.meters[output + 1]} is at {both[0]:.1f}° "
                f"in {who} and at {both[1]:.1f}° in the built-in solver"
            )
        differ = _answers_differ(bench.design, ours, theirs, locked)
        yield from (f"{VECTORS}:{row + 2}: {who} gives another answer" for row in rows[differ])

    worst, counted = np.degrees(error.max()), f"{locked.sum():,} of {locked.size:,} phases locked"
    return judged(f"{len(rows):,} rows, {counted}, within {worst:.1f}°", findings())


def _errors(ours: np.ndarray, theirs: np.ndarray, locked: np.ndarray) -> np.ndarray:
    """A phase that still drifts has no one value, so only those that have locked are compared."""
    return np.where(locked | np.isnan(theirs), abs(wrapped(ours - theirs)), 0)


def _answers_differ(
    design: Design, ours: np.ndarray, theirs: np.ndarray, locked: np.ndarray
) -> np.ndarray:
    answers = np.array([decide(design, phases) for phases in (ours, theirs)])
    return (answers[0] != answers[1]) & (answers >= 0).all(axis=0) & locked.all(axis=1)


def _is_locked(bench: Bench, reading: Reading) -> np.ndarray:
    """Through the readout and the last eighth of the run, so that a slow drift shows."""
    periods = bench.oscillation.periods
    return reading.periods_to_lock <= periods - max(WINDOW, periods // 8)
