"""What every goal offers, whichever protocol drives the circuit."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field
from typing import ClassVar, NamedTuple

import numpy as np

from circuitc.checks import Check
from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors

Line = tuple[str, str]
"""Of a summary: a label and its text."""


class Response(NamedTuple):
    """Of the nominal circuit, with a row for each row of inputs."""

    outputs: np.ndarray
    answers: np.ndarray


class Trial(NamedTuple):
    """Answers [row] or [print, row] to some of the test rows."""

    rows: np.ndarray
    answers: np.ndarray


@dataclass(frozen=True)
class Trials:
    """All the answers that sign-off got to the test rows."""

    nominal: Response
    printed: Trial
    """For the mean over prints. Each answer may come from a print of its own."""
    by_print: Trial | None
    """For spread and yield: each print answers every row. Absent where nothing varies."""
    ngspice: Trial | None = None
    after_layout: Trial | None = None


@dataclass(frozen=True)
class Yield:
    """The share of prints that reach an accuracy, with its 95% interval."""

    accuracy: float
    share: float
    low: float
    high: float
    instances: int


@dataclass(frozen=True, kw_only=True)
class Scores(ABC):
    """A goal's keys of report.json."""

    yield_: Yield | None = None
    rows: dict[str, int] = field(default_factory=dict, repr=False)
    """How many rows the goal's own experiments ran."""

    @abstractmethod
    def limited(self) -> dict[str, float]:
        """The figures that a task can require, by their keys under `require`."""

    @abstractmethod
    def checks(self) -> dict[str, Check]:
        """Whether the scores beat the trivial baseline."""

    @abstractmethod
    def lines(self, rows: dict[str, int]) -> Iterator[Line]:
        """For the summary."""


@dataclass(frozen=True)
class Goal(ABC):
    name: ClassVar[str]
    """Its section of the page is `report/<name>.html.j2`."""
    design: Design
    margin: float
    """How clearly an answer must stand out to count, in the readout's unit."""
    readout: Callable[[np.ndarray], np.ndarray] = np.asarray
    """From the outputs to the signals that the decision compares."""

    @abstractmethod
    def decide(self, outputs: np.ndarray) -> np.ndarray:
        """The answer to each row of outputs; -1 where none stands out by the margin."""

    @abstractmethod
    def leading(self, outputs: np.ndarray) -> np.ndarray:
        """The answer with no margin; -1 where an output is not a number."""

    @abstractmethod
    def score(self, answers: np.ndarray, targets: np.ndarray) -> np.ndarray:
        """One figure over the last axis, the rows. Larger is better, and 1 is perfect."""

    @abstractmethod
    def assess(
        self, vectors: Vectors, trials: Trials, respond: Callable[[np.ndarray], Response]
    ) -> Scores:
        """`respond` runs the nominal circuit, for a goal that has experiments of its own."""

    @abstractmethod
    def clearest_rows(self, vectors: Vectors, avoid: Collection[int]) -> np.ndarray:
        """Test rows for a lab's bench test, so clear that a wrong answer means a bad print."""

    def pooled_score(self, answers: np.ndarray, targets: np.ndarray) -> float:
        """Over all the answers [print, row] at once, so that equal counts give equal scores."""
        return float(self.score(answers.ravel(), np.broadcast_to(targets, answers.shape).ravel()))

    def mean_score(self, outputs: np.ndarray, targets: np.ndarray) -> float:
        """Of outputs [row, output] or [print, row, output]."""
        return self.pooled_score(self.decide(outputs), targets)

    def images(self, outputs: np.ndarray, target: int) -> dict[str, np.ndarray]:
        """Pixels that show one row's result, by their caption."""
        return {}
