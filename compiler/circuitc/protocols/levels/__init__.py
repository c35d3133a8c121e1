"""Steady levels: each input pad is held at a voltage, and the settled outputs are read."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from circuitc.backends.spice import netlist
from circuitc.checks import Check, judged
from circuitc.circuit.graph import Circuit
from circuitc.circuit.vectors import VECTORS, Vectors, evenly
from circuitc.compute.threads import beside
from circuitc.goals.base import Response, Trial, Trials
from circuitc.process.conditions import Conditions
from circuitc.progress import Progress, step
from circuitc.protocols.base import NO_LAYOUT, NO_NGSPICE, Electrical, Measurement, Protocol
from circuitc.protocols.levels import diagnosis
from circuitc.rendering import render
from circuitc.sim import ngspice
from circuitc.sim.bench import Bench
from circuitc.sim.nodal.schedule import transient
from circuitc.sim.prints import draw
from circuitc.spec.units import counted, pretty

AGREEMENT = 1e-3
"""Volts within which two solutions of one circuit must agree."""
MAX_ROWS = 5000
"""Beyond this, ngspice and Monte Carlo take an even sample of the test rows."""
_POINTS, _MOST_PRINTS, _LEAST_PRINTS = 400_000, 1000, 200
"""Monte Carlo draws as many prints as fill those points, within these bounds."""
_VALIDATION_PRINTS = 100
_SCORING_STREAM = 2**31
"""Keeps the prints that score a design apart from those that trained it."""
_SPREAD_ROWS = 16
_WIRE_LOSS = 0.005
_JUMPS = 64
_TIMES = np.geomspace(1e-7, 100, 430)
"""Of the settling transient. Each step is 5% of the time so far."""


@dataclass(frozen=True, kw_only=True)
class LevelFigures(Electrical):
    output_mean_v: list[list[float]]
    output_spread_v: list[list[float]]
    ngspice_error_v: float | None = None
    effects: list[diagnosis.Effect]
    faults: diagnosis.Faults
    sensitivity: list[diagnosis.Sensitivity]
    power_by_part: list[diagnosis.Dissipation]
    cells: list[diagnosis.Curve]


@dataclass(frozen=True)
class SteadyLevels(Protocol):
    name, title = "levels", "A printed neural network"
    sheet_rounding, sheet_prints = 0.000501, 200

    @cached_property
    def bench(self) -> Bench:
        return Bench(self.design.circuit, self.design.kit, self.design.conditions)

    def respond(self, inputs: np.ndarray) -> Response:
        volts = self.bench.measure(inputs).volts
        return Response(volts, self.goal.decide(volts))

    def on_prints(self, inputs: np.ndarray, count: int) -> np.ndarray:
        design, rng = self.design, np.random.default_rng(self.design.seed)
        prints = draw(design.circuit, design.kit, design.conditions, count, rng)
        return self.bench.measure_prints(inputs, prints).volts

    def monte_carlo(
        self,
        inputs: np.ndarray,
        count: int,
        age: float | None = None,
        conditions: Conditions | None = None,
    ) -> np.ndarray:
        """Volts [print, row, output], with sensor noise. A failed solve stays in, as NaN."""
        design, bench = self.design, self.bench
        conditions = conditions or design.conditions
        if any(getattr(conditions, k) != getattr(bench.conditions, k) for k in diagnosis.FIXTURES):
            bench = Bench(design.circuit, design.kit, conditions)
        rng = np.random.default_rng([design.seed, _SCORING_STREAM])
        prints = draw(design.circuit, design.kit, conditions, count, rng, age)
        if noise := conditions.sensor_noise:
            inputs = inputs + noise * rng.standard_normal((count, *inputs.shape), np.float32)
        return bench.measure_prints(inputs, prints).volts

    def printed_answers(self, inputs: np.ndarray) -> np.ndarray:
        return self.goal.decide(self.monte_carlo(inputs, _VALIDATION_PRINTS))

    def power(self, inputs: np.ndarray) -> float:
        return float(np.nanmean(self.bench.measure(inputs).watts))

    def ambiguous_rows(self, inputs: np.ndarray) -> np.ndarray:
        """Where the circuit has no operating point, or one that depends on how its nodes start."""
        top = max(self.design.circuit.supplies.values(), key=abs)
        nodes, rng = np.arange(len(self.bench.plan.nodes)), np.random.default_rng(0)
        scattered = top * np.array([nodes % 2, rng.integers(2, size=len(nodes))])
        starts = [0.0, top, *scattered, *(top - scattered)]
        volts = np.array([self.bench.measure(inputs, start=start).volts for start in starts])
        return ~(np.ptp(volts, axis=0).max(axis=1) < AGREEMENT)

    def settling_time(self, inputs: np.ndarray) -> float:
        """The longest that outputs take to stay within half the margin of their final volts.

        It covers 64 jumps, each from one of an even sample of the rows to the next.
        """
        bench, rows = self.bench, np.linspace(0, len(inputs), _JUMPS, endpoint=False).astype(int)
        inputs = inputs[np.random.default_rng(0).permutation(rows)]
        final = bench.measure(inputs, list(bench.plan.nodes)).volts
        order = np.arange(len(_TIMES))
        schedule = transient(np.diff(_TIMES, prepend=0), 0 * order, order)
        outputs = self.design.circuit.port_names("output")
        volts = bench.waveforms(inputs[:, None], schedule, outputs, np.roll(final, 1, axis=0))
        error = np.abs(volts - final[:, None, bench.outputs]).max(axis=(0, 2))
        unsettled = np.flatnonzero(~(error <= max(self.margin / 2, AGREEMENT)))
        return float(_TIMES[min(unsettled[-1] + 1, len(_TIMES) - 1)]) if len(unsettled) else 0.0

    def testbench(self, vectors: Vectors) -> str:
        return self._deck(vectors.sample(MAX_ROWS).inputs)

    def in_ngspice(self, inputs: np.ndarray, circuit_text: str | None = None) -> np.ndarray:
        """Output volts by row; NaN for each row that ngspice did not solve."""
        files = {"netlist.sp": circuit_text or netlist(self.design.circuit, self.design.kit)}
        printed = ngspice.run(self._deck(inputs), files)["stdout"].decode(errors="replace")
        volts = np.full((len(inputs), len(self.design.outputs)), np.nan)
        for row, cells in re.findall(r"^(\d+)\t(.*)$", printed, re.MULTILINE):
            if int(row) < len(volts) and len(found := cells.split()[1:]) == volts.shape[1]:
                volts[int(row)] = found
        return volts

    def _deck(self, inputs: np.ndarray) -> str:
        return render(
            "testbench.sp.j2",
            circuit=self.design.circuit,
            conditions=self.design.conditions,
            inputs=[pad.port for pad in self.design.inputs],
            outputs=[pad.port for pad in self.design.outputs],
            rows=inputs.tolist(),
        )

    def off_foil(self) -> list[str]:
        scaled = sum((pad.gain, pad.offset) != (1, 0) for pad in self.design.inputs)
        needs = [f"gain, offset and clipping for {counted(scaled, 'input')}"] if scaled else []
        resolving = f" that resolves {pretty(self.margin, 'V')}" if self.margin > 0 else ""
        return [*needs, f"a voltmeter{resolving} for {counted(len(self.design.outputs), 'output')}"]

    def inconsistencies(self) -> Iterator[str]:
        design = self.design
        if len(design.outputs) != len(design.classes):
            yield "outputs: a pNN has one for each class"
        for kind, pads in (("input", design.inputs), ("output", design.outputs)):
            if [pad.port for pad in pads] != design.circuit.port_names(kind):
                yield f"{kind}s: are not the circuit's {kind} ports"

    def measure(
        self, vectors: Vectors, extracted: Circuit | None, progress: Progress
    ) -> Measurement:
        design, bench, decide = self.design, self.bench, self.goal.decide
        sampled = evenly(len(vectors.labels), MAX_ROWS)
        inputs, nets = vectors.inputs[sampled], design.circuit.nets
        with beside(lambda: self.in_ngspice(inputs) if ngspice.available() else None) as spice:
            with step(progress, "Solving the test rows"):
                nominal = bench.measure(vectors.inputs)
                net_volts = bench.measure(inputs, nets).volts
                ambiguous = sampled[self.ambiguous_rows(inputs)]
                settling = self.settling_time(vectors.inputs)
            with step(progress, "Simulating prints"):
                count = min(_POINTS // len(sampled), _MOST_PRINTS)
                printed = self.monte_carlo(inputs, diagnosis.scaled(design, count, _LEAST_PRINTS))
            with step(progress, "Trying effects and faults"):
                some, fewer = diagnosis.samples(design, vectors)
                effects = diagnosis.effects(self, some)
                faults = diagnosis.faults(self, fewer)
                sensitivity = diagnosis.sensitivity(self, fewer)
            with step(progress, "Solving with the layout's wires"):
                with_wires = extracted and Bench(extracted, design.kit, design.conditions)
                wired = with_wires.measure(inputs).volts if with_wires else None
            with step(progress, "Running ngspice"):
                theirs = spice.result()

        def trial(volts: np.ndarray | None) -> Trial | None:
            return None if volts is None else Trial(sampled, decide(volts))

        ours, prints = nominal.volts[sampled], Trial(sampled, decide(printed))
        rows = {"monte_carlo": len(sampled), "ngspice": 0 if theirs is None else len(sampled)}
        rows |= {"effects": len(some.labels), "faults": len(fewer.labels)}
        response = Response(nominal.volts, decide(nominal.volts))
        return _Measurement(
            trials=Trials(response, prints, prints, trial(theirs), trial(wired)),
            figures=LevelFigures(
                power_w=_finite(nominal.watts.mean()),
                settling_s=settling,
                output_mean_v=np.nan_to_num(printed[:, :_SPREAD_ROWS].mean(axis=0)).tolist(),
                output_spread_v=np.nan_to_num(printed[:, :_SPREAD_ROWS].std(axis=0)).tolist(),
                ngspice_error_v=None if theirs is None else _finite(np.abs(ours - theirs).max()),
                effects=effects,
                faults=faults,
                sensitivity=sensitivity,
                power_by_part=diagnosis.power_by_part(design, net_volts),
                cells=diagnosis.cell_curves(design),
            ),
            rows=rows | ({} if wired is None else {"after_layout": len(sampled)}),
            ambiguous=ambiguous,
            protocol=self,
            vectors=vectors,
            net_volts=dict(zip(nets, net_volts.T, strict=True)),
            in_ngspice=theirs,
            with_wires=wired,
        )


@dataclass(frozen=True, kw_only=True)
class _Measurement(Measurement):
    protocol: SteadyLevels
    vectors: Vectors
    net_volts: dict[str, np.ndarray]
    in_ngspice: np.ndarray | None
    with_wires: np.ndarray | None
    """These three are of the rows that the prints answered."""

    def checks(self) -> dict[str, Check]:
        written, theirs, sampled = self.vectors.outputs, self.in_ngspice, self.trials.printed.rows
        return {
            "vectors": self._agreement(written, np.arange(len(written)), "the file"),
            "operating_point": judged(
                "the same from six starting points",
                (f"{VECTORS}:{row + 2}: has no single operating point" for row in self.ambiguous),
            ),
            "device_voltages": judged("within the kit's limits", self._overstress()),
            "ngspice": NO_NGSPICE
            if theirs is None
            else self._agreement(theirs, sampled, "ngspice"),
            "after_layout": self._after_layout(sampled),
        }

    def _agreement(self, theirs: np.ndarray, rows: np.ndarray, who: str) -> Check:
        ours, outputs = self.trials.nominal.outputs[rows], self.protocol.design.outputs
        error = np.abs(ours - theirs)
        findings = (
            f"{VECTORS}:{rows[row] + 2}: {outputs[output].port} is {theirs[row, output]:.4f} V "
            f"in {who} and {ours[row, output]:.4f} V in the built-in solver"
            for row, output in np.argwhere(~(error <= AGREEMENT))
        )
        return judged(f"{counted(len(ours), 'row')}, within {pretty(error.max(), 'V')}", findings)

    def _overstress(self) -> Iterator[str]:
        design = self.protocol.design
        for part in design.circuit.parts:
            terminals = np.array([self.net_volts[net] for net in part.nets])
            yield from (f"{part.name}: {limit}" for limit in part.overstress(design.kit, terminals))

    def _after_layout(self, rows: np.ndarray) -> Check:
        if (wired := self.with_wires) is None:
            return NO_LAYOUT
        ideal, labels = self.trials.nominal.outputs[rows], self.vectors.labels[rows]
        before, after = (self.protocol.goal.mean_score(volts, labels) for volts in (ideal, wired))
        shift = pretty(np.abs(wired - ideal).max(), "V")
        summary = f"accuracy {after:.3f} with the wires, which move an output by up to {shift}"
        lost = f"layout.gds: {summary}; it is {before:.3f} without"
        return judged(summary, [lost] if before - after > _WIRE_LOSS else [])


def _finite(value: float) -> float | None:
    return float(value) if np.isfinite(value) else None
