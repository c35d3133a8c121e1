"""What every protocol offers, whichever goal the circuit has."""

from abc import ABC, abstractmethod
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from typing import ClassVar

import numpy as np

from circuitc.checks import Check
from circuitc.circuit.design import Design
from circuitc.circuit.graph import Circuit
from circuitc.circuit.vectors import Vectors
from circuitc.goals.base import Goal, Line, Response, Trials
from circuitc.progress import Progress
from circuitc.sim import ngspice

NO_NGSPICE = Check("skipped", ngspice.MISSING)
NO_LAYOUT = Check("skipped", "needs a layout that passes LVS")
_MOST_BENCH_ROWS = 10


class UnsolvableError(Exception):
    """The netlist is not a circuit that the protocol's solver takes."""

    def __init__(self, check: str, cause: str) -> None:
        super().__init__(cause)
        self.check = check


@dataclass(frozen=True, kw_only=True)
class Electrical:
    """A protocol's keys of report.json."""

    power_w: float | None
    settling_s: float | None

    def lines(self) -> Iterator[Line]:
        """For the summary, beside power and settling."""
        yield from ()


@dataclass(frozen=True, kw_only=True)
class Measurement(ABC):
    """What the solver and ngspice gave for the test rows, before any of it is judged."""

    trials: Trials
    figures: Electrical
    rows: dict[str, int]
    """How many rows each figure rests on."""
    ambiguous: np.ndarray
    """The test rows whose answer depends on how the circuit starts."""

    @abstractmethod
    def checks(self) -> dict[str, Check]:
        """Judges the measurement, and simulates nothing."""


@dataclass(frozen=True)
class BenchTest:
    """For the lab sheet, in its unit. Arrays have a row for each test, a column for each port."""

    rows: list[int]
    inputs: np.ndarray
    outputs: np.ndarray
    low: np.ndarray
    high: np.ndarray
    """95% of prints lie between these."""
    winners: np.ndarray
    agreeing: np.ndarray
    """The share of prints with the same answer."""
    prints: int


@dataclass(frozen=True)
class Protocol(ABC):
    name: ClassVar[str]
    """Its templates are `lab/<name>.md.j2` and `report/<name>.html.j2`."""
    title: ClassVar[str]
    """What the documents call such a circuit."""
    sheet_scale: ClassVar[float] = 1.0
    sheet_rounding: ClassVar[float]
    """The lab sheet shows signals times the scale, and rounds that by up to this."""
    sheet_prints: ClassVar[int]
    prints_are_quick: ClassVar[bool] = True
    """Whether sign-off can afford to simulate the lab sheet's prints again."""

    design: Design
    goal: Goal

    @abstractmethod
    def respond(self, inputs: np.ndarray) -> Response:
        """The nominal circuit in the built-in solver."""

    @abstractmethod
    def on_prints(self, inputs: np.ndarray, count: int) -> np.ndarray:
        """Outputs [print, row, output] for exact inputs, as a lab applies them."""

    @abstractmethod
    def printed_answers(self, inputs: np.ndarray) -> np.ndarray:
        """Answers [print, row] of enough prints to compare two designs."""

    @abstractmethod
    def power(self, inputs: np.ndarray) -> float:
        """Nominal watts, as a mean over the rows."""

    @abstractmethod
    def testbench(self, vectors: Vectors) -> str:
        """The ngspice deck that users run."""

    @abstractmethod
    def measure(
        self, vectors: Vectors, extracted: Circuit | None, progress: Progress
    ) -> Measurement:
        """All the simulations of sign-off. `extracted` is the circuit with the layout's wires."""

    @abstractmethod
    def off_foil(self) -> list[str]:
        """The sources and meters that the design needs."""

    @abstractmethod
    def inconsistencies(self) -> Iterator[str]:
        """Keys of a stored design that do not fit this protocol."""

    @property
    def margin(self) -> float:
        """As stored in the design."""
        return self.design.margin

    @property
    def scored_classes(self) -> tuple[str | None, ...]:
        """The class that each output is scored as, if outputs stand for classes."""
        return self.design.classes

    def most_test_rows(self, count: int) -> int:
        return count

    def files(self) -> dict[str, str]:
        """JSON files that belong to the build beside the usual ones, by name."""
        return {}

    def other_pads(self) -> dict[str, str]:
        """What to connect to each port that is no supply, input or output of the design."""
        return {}

    def difference(self, signals: np.ndarray, others: np.ndarray | float) -> np.ndarray:
        return signals - others

    def score_tolerance(self, rows: int) -> float:
        """By how much another machine's rounding may move a score on so many rows."""
        return 0.002

    def validate(
        self, inputs: np.ndarray, targets: np.ndarray, optimism: float = 0.0
    ) -> dict[str, float]:
        """What designs are chosen by, counted as the report counts it.

        `optimism` is what the score gains because these rows were trained on.
        """
        answers = self.printed_answers(inputs)
        each_print = self.goal.score(answers, targets) - optimism
        return {
            "accuracy": self.goal.pooled_score(answers, targets) - optimism,
            "yield": float(np.mean(each_print >= (self.design.require.accuracy or 0))),
            "power_w": self.power(inputs),
        }

    def bench_test(self, vectors: Vectors, avoid: Collection[int] = ()) -> BenchTest:
        """A few test rows that tell a lab whether a print works."""
        rows = self.goal.clearest_rows(vectors, avoid)[:_MOST_BENCH_ROWS]
        inputs, outputs, scale = vectors.inputs[rows], vectors.outputs[rows], self.sheet_scale
        printed, winners = self.on_prints(inputs, self.sheet_prints), self.goal.leading(outputs)
        errors = self.difference(printed, outputs)
        low, high = outputs + np.nanpercentile(errors, [2.5, 97.5], axis=0)
        return BenchTest(
            rows.tolist(),
            inputs=scale * self.difference(inputs, 0),
            outputs=scale * outputs,
            low=scale * low,
            high=scale * high,
            winners=winners,
            agreeing=np.mean(self.goal.leading(printed) == winners, axis=0),
            prints=self.sheet_prints,
        )
