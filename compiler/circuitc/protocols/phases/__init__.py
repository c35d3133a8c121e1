"""Locked phases: sine currents carry the inputs, and the outputs' phases are read once locked."""

import json
from collections import deque
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np

from circuitc.checks import Check
from circuitc.circuit.graph import Circuit
from circuitc.circuit.oscillation import HEAD, WINDOW, Clock, Oscillation
from circuitc.circuit.vectors import Vectors, evenly
from circuitc.compute.lanes import LANES
from circuitc.compute.threads import beside, on_all_cores
from circuitc.devices import Resistor
from circuitc.goals.base import Line, Response, Trial, Trials
from circuitc.process.conditions import Conditions
from circuitc.progress import Progress, step
from circuitc.protocols.base import (
    NO_LAYOUT,
    NO_NGSPICE,
    Electrical,
    Measurement,
    Protocol,
    UnsolvableError,
)
from circuitc.protocols.phases import deck
from circuitc.protocols.phases.agreement import SpiceRuns, agreement, run_in_ngspice
from circuitc.protocols.phases.bench import POWER_UPS, PhaseBench, PhaseReading, against_reference
from circuitc.protocols.phases.readout import distance, wrapped
from circuitc.sim import ngspice
from circuitc.sim.rings.equations import NotRingsError
from circuitc.spec.units import counted, pretty

_YIELD_PRINTS, _YIELD_ROWS = 128, 64
_MANY_RINGS, _PRINTS_OF_MANY = 32, 32
"""Each print of a larger network takes seconds, so its yield has a wider interval."""
_LEAST_PRINTS, _VALIDATION_PRINTS = 1000, 256
"""Few rows are repeated, or the mean would rest on too few prints."""
_LOCKED_SHARE = 0.95
_PERIODS_SHOWN, _MOST_CURVES = 2, 64

Traces = tuple[np.ndarray, dict[str, np.ndarray]]
"""Seconds, and a curve for each port."""


@dataclass(frozen=True)
class PowerUps:
    count: int
    several_states: list[int]
    undecided: list[int]

    @property
    def summary(self) -> str:
        return (
            f"{len(self.several_states):,} with several locked states, "
            f"{len(self.undecided):,} undecided because the answer depends on power-up"
        )


@dataclass(frozen=True)
class Parameters:
    rings: int
    couplings: int
    drives: int
    head_off_circuit: int


@dataclass(frozen=True, kw_only=True)
class PhaseFigures(Electrical):
    architecture: str
    frequency_hz: float
    reference: str
    clocks: tuple[Clock, ...]
    readout_window_s: tuple[float, float]
    phase_margin_rad: float
    parameters: Parameters
    power_ups: PowerUps
    time_to_lock_s: float | None
    locked_share: float
    energy_j: float

    def lines(self) -> Iterator[Line]:
        counts, lock, power_ups = self.parameters, self.time_to_lock_s, self.power_ups
        size = f"{counts.rings:,} at {pretty(self.frequency_hz, 'Hz')}"
        yield "rings", f"{size}, with {counts.couplings:,} resistors between them"
        median = f"{pretty(lock, 's')} for the median row" if lock else "most rows never lock"
        yield "locking", median
        yield "power-ups", f"{power_ups.count} for each of the test rows: {power_ups.summary}"
        yield "energy", f"{pretty(self.energy_j, 'J')} for an answer"


@dataclass(frozen=True)
class LockedPhases(Protocol):
    name, title = "phases", "A network of ring oscillators"
    sheet_scale, sheet_rounding, sheet_prints = 180 / np.pi, 0.501, 48
    prints_are_quick = False

    oscillation: Oscillation

    @cached_property
    def bench(self) -> PhaseBench:
        return PhaseBench(self.design, self.oscillation, self.goal)

    @property
    def margin(self) -> float:
        return self.oscillation.margin

    @property
    def scored_classes(self) -> tuple[str | None, ...]:
        is_marked = any(pad.class_ is not None for pad in self.design.outputs)
        return self.design.classes if is_marked else ()

    def most_test_rows(self, count: int) -> int:
        return self.oscillation.images

    def difference(self, signals: np.ndarray, others: np.ndarray | float) -> np.ndarray:
        return wrapped(signals - others)

    def score_tolerance(self, rows: int) -> float:
        """Power-up is chaotic, so rounding changes more answers than in a steady circuit."""
        return 0.01 + 1 / rows

    def respond(self, inputs: np.ndarray) -> Response:
        reading = self.bench.measure(inputs)
        return Response(reading.phases, reading.answers)

    def on_prints(self, inputs: np.ndarray, count: int) -> np.ndarray:
        phases = self.bench.on_fresh_prints(np.tile(inputs, (count, 1))).phases
        return phases.reshape(count, len(inputs), -1)

    def printed_answers(self, inputs: np.ndarray) -> np.ndarray:
        return self.bench.printed_answers(inputs, self.bench.measure(inputs), _VALIDATION_PRINTS)

    def power(self, inputs: np.ndarray) -> float:
        return self.bench.power(inputs[evenly(len(inputs), LANES)])

    def validate(
        self, inputs: np.ndarray, targets: np.ndarray, optimism: float = 0.0
    ) -> dict[str, float]:
        """Each answer comes from a print of its own, which says nothing of yield."""
        figures = super().validate(inputs, targets, optimism)
        return {key: x for key, x in figures.items() if key != "yield"}

    def testbench(self, vectors: Vectors) -> str:
        return deck.testbench(self.bench, vectors)

    def files(self) -> dict[str, str]:
        content = {
            "off_circuit": True,
            "inputs": [f"cos(phase of {pad.port})" for pad in self.design.outputs],
            "method": "x = weights @ x + biases for each layer, with ReLU between; "
            "the largest wins",
            "layers": [layer.model_dump() for layer in self.oscillation.head],
            "classes": self.design.classes,
        }
        return {HEAD: json.dumps(content, indent=1) + "\n"} if self.oscillation.head else {}

    def other_pads(self) -> dict[str, str]:
        clocks = {clock.port: "sine of fixed phase" for clock in self.oscillation.clocks}
        return clocks | {self.oscillation.reference: "meter for the reference phase"}

    def off_foil(self) -> list[str]:
        design, oscillation = self.design, self.oscillation
        sources = counted(len(design.inputs) + len(oscillation.clocks), "sine current source")
        needs = [
            f"{sources}, with phases set from {counted(len(design.inputs), 'input')}",
            f"a phase meter for {counted(len(design.outputs), 'output')}",
        ]
        if oscillation.head:
            needs.append(f"a processor for the {oscillation.head_size:,} weights of the head")
        return needs

    def inconsistencies(self) -> Iterator[str]:
        design, oscillation = self.design, self.oscillation
        if not all(pad.amplitude for pad in design.inputs):
            yield "inputs: an ONN's each need an `amplitude`"
        if not oscillation.reads(len(design.outputs), len(design.classes)):
            yield "oscillation: its readout does not fit `outputs` and `classes`"
        inputs = [pad.port for pad in design.inputs] + [clock.port for clock in oscillation.clocks]
        outputs = [pad.port for pad in design.outputs] + [oscillation.reference]
        for kind, ports in (("input", inputs), ("output", outputs)):
            if sorted(ports) != sorted(design.circuit.port_names(kind)):
                yield f"{kind}s: are not the circuit's {kind} ports"

    def traces(self, inputs: np.ndarray) -> tuple[Traces, Traces]:
        """For the first row: volts in the last periods, and each output's distance in degrees."""
        bench, periods, hertz = self.bench, self.oscillation.periods, self.oscillation.frequency
        transient = bench.transient(inputs[:1], bench.meters)
        phasors = transient.phasors(bench.start(0), periods)
        degrees = np.degrees(distance(against_reference(phasors)[..., 0]))
        locking = dict(zip(bench.meters[1 : 1 + _MOST_CURVES], degrees.T, strict=False))
        last = deque(transient.waveforms(bench.start(0), periods), _PERIODS_SHOWN)
        volts = np.concatenate(last)[..., 0].T
        times = [bench.nominal.times(periods - i) for i in range(_PERIODS_SHOWN, 0, -1)]
        nearest_and_farthest = 1 + np.argsort(degrees[-1])[[0, -1]]
        waves = {bench.meters[i]: volts[i] for i in (0, *nearest_and_farthest)}
        return (np.concatenate(times) / hertz, waves), (np.arange(1, periods) / hertz, locking)

    def measure(
        self, vectors: Vectors, extracted: Circuit | None, progress: Progress
    ) -> Measurement:
        design, inputs, every_row = self.design, vectors.inputs, np.arange(len(vectors.labels))
        try:
            bench = self.bench
        except NotRingsError as error:
            raise UnsolvableError("rings", str(error)) from None
        with step(progress, "Solving the test rows"):
            reading = bench.measure(inputs)
            # Format 1 ran each row once, from a start that its position chose.
            scored = bench.from_random_starts(inputs) if design.format == 1 else reading

        def confirm(circuit: Circuit | None, is_wired: bool) -> SpiceRuns | None:
            if not (circuit and ngspice.available()):
                return None
            return run_in_ngspice(bench, vectors, reading, circuit, is_wired)

        rows = {"power": min(len(inputs), LANES)}
        with beside(partial(confirm, extracted, True)) as with_wires:
            with step(progress, "Simulating prints"):
                printed = Trial(every_row, bench.printed_answers(inputs, scored, _LEAST_PRINTS))
                if by_print := self._by_print(inputs, scored):
                    rows |= {"monte_carlo": len(inputs), "yield": len(by_print.rows)}
                figures = self._figures(reading, scored, self.power(inputs))
            with step(progress, "Running ngspice"):
                plain, wired = confirm(design.circuit, False), with_wires.result()
        runs = {"ngspice": plain, "after_layout": wired}
        trials = {name: ran.trial for name, ran in runs.items() if ran}
        nominal = Response(scored.phases, scored.answers)
        return _Measurement(
            trials=Trials(nominal, printed, by_print, **trials),
            figures=figures,
            rows=rows | {name: len(trial.rows) for name, trial in trials.items()},
            ambiguous=np.flatnonzero(reading.depends_on_power_up),
            protocol=self,
            written=vectors.outputs,
            scored=scored,
            in_ngspice=plain,
            with_wires=wired,
            has_wires=extracted is not None,
        )

    @property
    def _ring_count(self) -> int:
        return sum(instance.role == "ring" for instance in self.design.circuit.instances)

    def _by_print(self, inputs: np.ndarray, nominal: PhaseReading) -> Trial | None:
        if self.design.conditions == Conditions():
            return None
        rows = evenly(len(inputs), _YIELD_ROWS)
        count = _PRINTS_OF_MANY if self._ring_count > _MANY_RINGS else _YIELD_PRINTS
        prints = on_all_cores(partial(self.bench.on_one_print, inputs[rows]), range(count))
        answers = [one.answers for one in prints]
        return Trial(rows, np.where(nominal.depends_on_power_up[rows], -1, answers))

    def _figures(self, reading: PhaseReading, scored: PhaseReading, watts: float) -> PhaseFigures:
        oscillation, circuit = self.oscillation, self.design.circuit
        end, window = (periods / oscillation.frequency for periods in (oscillation.periods, WINDOW))
        lock = np.where(scored.locked, scored.periods_to_lock, np.inf).max(axis=(1, 2))
        median, most = (
            float(periods / oscillation.frequency) if np.isfinite(periods) else None
            for periods in np.quantile(lock, [0.5, _LOCKED_SHARE], method="higher")
        )
        return PhaseFigures(
            architecture=oscillation.architecture,
            frequency_hz=oscillation.frequency,
            reference=oscillation.reference,
            clocks=oscillation.clocks,
            readout_window_s=(end - window, end),
            phase_margin_rad=oscillation.margin,
            parameters=Parameters(
                rings=self._ring_count,
                couplings=sum(part.role == "coupling" for part in circuit.all(Resistor)),
                drives=len(self.bench.ports) + len(oscillation.clocks),
                head_off_circuit=oscillation.head_size,
            ),
            power_ups=PowerUps(
                POWER_UPS,
                several_states=np.flatnonzero(reading.has_several_states).tolist(),
                undecided=np.flatnonzero(reading.depends_on_power_up).tolist(),
            ),
            time_to_lock_s=median,
            settling_s=most,
            locked_share=float(np.isfinite(lock).mean()),
            power_w=watts,
            energy_j=watts * end,
        )


@dataclass(frozen=True, kw_only=True)
class _Measurement(Measurement):
    figures: PhaseFigures
    protocol: LockedPhases
    written: np.ndarray
    scored: PhaseReading
    in_ngspice: SpiceRuns | None
    with_wires: SpiceRuns | None
    has_wires: bool

    def checks(self) -> dict[str, Check]:
        goal, scored, power_ups = self.protocol.goal, self.scored, self.figures.power_ups
        # The file holds the first power-up's phases, of which those that locked are reproducible.
        ours, rows = np.where(scored.locked[:, 0], scored.phases, np.nan), self.trials.printed.rows
        tried = f"{counted(len(rows), 'row')} from {power_ups.count} power-ups each"
        checks = {
            # Several locked states are no fault of the files. A row that they change scores wrong.
            "rings": Check("pass", f"{tried}: {power_ups.summary}"),
            "vectors": agreement(goal, rows, ours, scored.answers, self.written, "the file"),
            "ngspice": self._confirmed(self.in_ngspice, "ngspice"),
        }
        if self.protocol.design.kit.geometry:
            wired = self._confirmed(self.with_wires, "ngspice with the layout's wires")
            checks["after_layout"] = wired if self.has_wires else NO_LAYOUT
        return checks

    def _confirmed(self, runs: SpiceRuns | None, who: str) -> Check:
        if not runs:
            return NO_NGSPICE
        claims = runs.trial.rows, runs.our_phases, runs.our_answers
        check = agreement(self.protocol.goal, *claims, runs.phases, who)
        if several := len(self.figures.power_ups.several_states):
            remark = f"several locked states on {several:,} of {len(self.written):,} test rows"
            return Check(check.status, f"{check.summary}; {remark}", check.findings)
        return check
