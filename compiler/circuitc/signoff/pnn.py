"""Electrical sign-off of a pNN: the built-in solver measures it, and ngspice must agree."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor

import numpy as np

from circuitc.backends.pnn_bench import MAX_ROWS, ngspice_outputs
from circuitc.backends.tables import VECTORS
from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit
from circuitc.circuit.vectors import Vectors, evenly
from circuitc.signoff.scores import classification
from circuitc.signoff.verdict import Check, Verdict, judged
from circuitc.sim import ngspice
from circuitc.sim import pnn as sim
from circuitc.sim.pnn.diagnosis import diagnose
from circuitc.sim.pnn.settling import settling_time
from circuitc.spec.units import counted, pretty

_POINTS = 400_000
_INSTANCES = (200, 1000)
"""Monte Carlo draws as many instances as fill those points, within these bounds."""
_SPREAD_ROWS = 16
_WIRE_LOSS = 0.005


def sign_off(design: Design, vectors: Vectors, extracted: Circuit | None) -> Verdict:
    lines = evenly(len(vectors.labels), MAX_ROWS)
    sample = vectors.sample(MAX_ROWS)
    with ThreadPoolExecutor(1) as beside:
        spice = (
            beside.submit(ngspice_outputs, design, sample.inputs) if ngspice.available() else None
        )
        reading = sim.bench(design).measure(vectors.inputs)
        outputs = reading.volts
        count = int(np.clip(_POINTS // len(lines), *_INSTANCES))
        printed = sim.monte_carlo(design, sample.inputs, count)
        answers = sim.decide(design, outputs), sim.decide(design, printed)
        scores = classification(design, vectors.labels, *answers, vectors.groups, lines)
        ambiguous = lines[sim.ambiguous_rows(design, sample.inputs)]
        checks = {
            "vectors": _agreement(
                design, outputs, vectors.outputs, np.arange(len(outputs)), "the file"
            ),
            "operating_point": judged(
                "the same from six starting points",
                (f"{VECTORS}:{row + 2}: has no single operating point" for row in ambiguous),
            ),
            "device_voltages": judged(
                "within the kit's limits", _overstress(design, sample.inputs)
            ),
        }
        figures = {
            "power_w": _finite(reading.watts.mean()),
            "settling_s": settling_time(design, vectors.inputs),
            "rows": {
                "test": len(outputs),
                "monte_carlo": len(lines),
                "ngspice": len(lines) if spice else 0,
            },
            "output_mean_v": np.nan_to_num(printed[:, :_SPREAD_ROWS].mean(axis=0)).tolist(),
            "output_spread_v": np.nan_to_num(printed[:, :_SPREAD_ROWS].std(axis=0)).tolist(),
        }
        diagnosis = Verdict({}, diagnose(design, vectors))
        wired = _after_layout(design, extracted, sample, outputs[lines])
        confirmed = _in_ngspice(
            design, sample, outputs[lines], lines, spice.result() if spice else None
        )
    return scores | Verdict(checks, figures) | diagnosis | confirmed | wired


def _in_ngspice(
    design: Design, sample: Vectors, ours: np.ndarray, lines: np.ndarray, theirs: np.ndarray | None
) -> Verdict:
    if theirs is None:
        return Verdict(
            {"ngspice": Check("skipped", ngspice.MISSING)}, {"accuracy": {"ngspice": None}}
        )
    figures = {
        "accuracy": {"ngspice": sim.accuracy(design, theirs, sample.labels)},
        "ngspice_error_v": _finite(np.abs(ours - theirs).max()),
    }
    return Verdict({"ngspice": _agreement(design, ours, theirs, lines, "ngspice")}, figures)


def _after_layout(
    design: Design, extracted: Circuit | None, sample: Vectors, ideal: np.ndarray
) -> Verdict:
    if extracted is None:
        skipped = Check("skipped", "needs a layout that passes LVS")
        return Verdict({"after_layout": skipped}, {"accuracy": {"after_layout": None}})
    wired = sim.respond(design.model_copy(update={"circuit": extracted}), sample.inputs)
    before, after = (sim.accuracy(design, volts, sample.labels) for volts in (ideal, wired))
    shift = pretty(np.abs(wired - ideal).max(), "V")
    summary = f"accuracy {after:.3f} with the wires, which move an output by up to {shift}"
    lost = (
        [f"layout.gds: {summary}; it is {before:.3f} without"]
        if before - after > _WIRE_LOSS
        else []
    )
    figures = {"accuracy": {"after_layout": after}, "rows": {"after_layout": len(ideal)}}
    return Verdict({"after_layout": judged(summary, lost)}, figures)


def _agreement(
    design: Design, ours: np.ndarray, theirs: np.ndarray, rows: np.ndarray, who: str
) -> Check:
    error = np.abs(ours - theirs)
    findings = [
        f"{VECTORS}:{rows[row] + 2}: {design.outputs[output].port} is {theirs[row, output]:.4f} V "
        f"in {who} and {ours[row, output]:.4f} V in the built-in solver"
        for row, output in np.argwhere(~(error <= sim.AGREEMENT))
    ]
    return judged(f"{counted(len(ours), 'row')}, within {pretty(error.max(), 'V')}", findings)


def _overstress(design: Design, drive: np.ndarray) -> Iterator[str]:
    nets = design.circuit.nets
    volts = dict(zip(nets, sim.bench(design).measure(drive, nets).volts.T, strict=True))
    for part in design.circuit.parts:
        terminals = np.array([volts[net] for net in part.nets])
        yield from (f"{part.name}: {limit}" for limit in part.overstress(design.kit, terminals))


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
