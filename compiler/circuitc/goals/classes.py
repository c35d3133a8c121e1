"""Classes: the answer is the class whose signal leads every other by the margin."""

import math
from collections.abc import Callable, Collection, Iterator
from dataclasses import dataclass, field

import numpy as np

from circuitc.checks import Check, judged
from circuitc.circuit.vectors import Vectors
from circuitc.goals.base import Goal, Line, Response, Scores, Trial, Trials, Yield
from circuitc.spec.units import counted

_DEFAULT_YIELD_DROP = 0.05
"""With no required accuracy, a print is good if it comes this close to the nominal circuit."""
_Z_TWO_SIDED, _Z_ONE_SIDED = 1.96, 1.645
"""For 95% confidence."""
_STAGES = {
    "surrogate": "believed by the surrogate",
    "trained": "trained",
    "nominal": "quantized",
    "ngspice": "in ngspice",
    "after_layout": "after layout",
}


@dataclass(frozen=True, kw_only=True)
class Accuracy:
    trained: float | None = None
    surrogate: float | None = None
    nominal: float
    ngspice: float | None
    after_layout: float | None
    mean: float
    low: float
    high: float
    std: float
    balanced: float
    commonest: float
    threshold: float | None = None
    logistic: float | None = None


@dataclass(frozen=True, kw_only=True)
class ClassScores(Scores):
    accuracy: Accuracy
    recall: dict[str, float]
    untested: list[str]
    confusion: list[list[int]]
    instance_accuracy: list[float]
    threshold_feature: str | None = None
    guessing: float = field(repr=False)
    """The balanced accuracy that chance can reach on these rows."""

    def limited(self) -> dict[str, float]:
        made = {"yield": self.yield_.share} if self.yield_ else {}
        return {"accuracy": self.accuracy.mean} | made

    def checks(self) -> dict[str, Check]:
        balanced, guessing = self.accuracy.balanced, self.guessing
        summary = f"balanced accuracy {balanced:.3f}; guessing reaches {guessing:.3f} on these rows"
        if self.untested:
            summary += f"; untested, with no test row: {', '.join(self.untested)}"
        remedy = "; the test rows need more groups or classes to show anything" * (guessing == 1)
        finding = f"no better than chance: {summary}{remedy}"
        return {"chance": judged(summary, [] if _beats(balanced, guessing) else [finding])}

    def stages(self, rows: dict[str, int]) -> dict[str, float]:
        """Accuracy at each stage that ran on all the test rows. A sample's would not compare."""
        return {
            stage: accuracy
            for stage in _STAGES
            if (accuracy := getattr(self.accuracy, stage)) is not None
            and rows.get(stage, rows["test"]) == rows["test"]
        }

    def lines(self, rows: dict[str, int]) -> Iterator[Line]:
        accuracy = self.accuracy
        yield "accuracy", ", ".join(f"{x:.3f} {_STAGES[at]}" for at, x in self.stages(rows).items())
        balanced = f"balanced {accuracy.balanced:.3f}"
        if len(self.instance_accuracy) > 1:
            spread = f"± {accuracy.std:.3f} from print to print"
            yield "printed", f"{accuracy.mean:.3f} over printed instances, {spread}; {balanced}"
        else:
            yield "", balanced
        scored = counted(rows.get("monte_carlo", rows["test"]), "test row")
        scored += f" in {counted(rows['groups'], 'group')}" if "groups" in rows else ""
        yield "interval", f"{accuracy.low:.3f} to {accuracy.high:.3f} at 95%, from {scored}"
        rivals = [f"{accuracy.commonest:.3f} commonest class"]
        if accuracy.threshold is not None:
            rivals.append(f"{accuracy.threshold:.3f} one threshold on {self.threshold_feature}")
            rivals.append(f"{accuracy.logistic:.3f} logistic regression")
        yield "beside", ", ".join(rivals)
        if self.untested:
            yield "untested", f"no test row of {', '.join(self.untested)}"


@dataclass(frozen=True)
class Classes(Goal):
    name = "classes"

    def signals(self, outputs: np.ndarray) -> np.ndarray:
        """One for each class, along the last axis. The largest wins."""
        return self.readout(outputs)

    def leads(self, outputs: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """For each row, the leading class and how far it leads."""
        signals = self.signals(outputs)
        ranked = np.sort(signals, axis=-1)[..., -2:]
        return signals.argmax(axis=-1), ranked[..., -1] - ranked[..., 0]

    def decide(self, outputs: np.ndarray) -> np.ndarray:
        winners, lead = self.leads(outputs)
        return np.where(lead >= self.margin, winners, -1)

    def leading(self, outputs: np.ndarray) -> np.ndarray:
        winners, lead = self.leads(outputs)
        return np.where(lead >= 0, winners, -1)

    def score(self, answers: np.ndarray, targets: np.ndarray) -> np.ndarray:
        return np.mean(answers == targets, axis=-1)

    def clearest_rows(self, vectors: Vectors, avoid: Collection[int]) -> np.ndarray:
        """For each class, the row that it wins most clearly."""
        winners, lead = self.leads(vectors.outputs)
        best_first = np.lexsort((-lead, winners != vectors.labels))
        best_first = best_first[~np.isin(best_first, list(avoid))]
        return best_first[np.unique(winners[best_first], return_index=True)[1]]

    def assess(
        self, vectors: Vectors, trials: Trials, respond: Callable[[np.ndarray], Response]
    ) -> ClassScores:
        """An undecided answer is wrong. Rows of one group are not independent."""
        design, labels, groups = self.design, vectors.labels, vectors.groups
        classes, (sampled, printed) = design.classes, trials.printed
        confusion = np.zeros((len(classes), len(classes) + 1), int)
        np.add.at(confusion, (labels, trials.nominal.answers), 1)
        truth = labels[sampled]
        group_of = np.arange(len(truth)) if groups is None else _numbered(groups[sampled])
        right = printed == truth
        recall = {classes[c]: float(right[:, truth == c].mean()) for c in np.unique(truth)}
        rows, answers = trials.by_print or trials.printed
        each_print = self.score(answers, labels[rows])

        def accuracy_of(trial: Trial | None) -> float | None:
            return float(self.score(trial.answers, labels[trial.rows])) if trial else None

        threshold, logistic, feature = self._rivals(vectors)
        low, high = _wilson(float(right.mean()), _independent_rows(group_of))
        noted = {key: x for key, x in design.training.items() if isinstance(x, float)}
        accuracy = Accuracy(
            trained=noted.get("accuracy"),
            surrogate=noted.get("believed"),
            nominal=float(self.score(trials.nominal.answers, labels)),
            ngspice=accuracy_of(trials.ngspice),
            after_layout=accuracy_of(trials.after_layout),
            mean=float(right.mean()),
            low=low,
            high=high,
            std=float(each_print.std()),
            balanced=float(np.mean(list(recall.values()))),
            commonest=float(np.bincount(labels).max() / len(labels)),
            threshold=threshold,
            logistic=logistic,
        )
        guessing = _guessing(truth, printed, group_of)
        # Prints that come close to a circuit that only guesses are not good ones.
        default = (accuracy.nominal - _DEFAULT_YIELD_DROP) * _beats(accuracy.balanced, guessing)
        goal = design.require.accuracy or default
        has_yield = goal > 0 and (trials.by_print or design.require.yield_)
        return ClassScores(
            accuracy=accuracy,
            recall=recall,
            untested=[name for name in classes if name not in recall],
            confusion=confusion.tolist(),
            instance_accuracy=each_print.round(6).tolist(),
            yield_=yield_of(each_print, goal) if has_yield else None,
            threshold_feature=feature,
            guessing=guessing,
        )

    def _rivals(self, vectors: Vectors) -> tuple[float, float, str] | tuple[None, None, None]:
        """What one threshold and logistic regression reach, and the threshold's feature."""
        if (holdout := self.design.holdout) is None or vectors.values is None:
            return None, None, None
        threshold, logistic = (
            float(self.score(answers(vectors.values), vectors.labels))
            for answers in (holdout.threshold.answers, holdout.logistic.answers)
        )
        return threshold, logistic, holdout.columns[holdout.threshold.column]


def class_loss(
    volts: np.ndarray, truth: np.ndarray, margin: float, temperature: float, exponent: float
) -> tuple[np.ndarray, np.ndarray]:
    """Of each row, for volts [network, block, output, lane]; its axis of outputs has length one.

    At an exponent near 0 it is the cross-entropy, and at 1 the share of wrong answers.
    """
    logits = (volts - margin * truth) * (1 / temperature)
    logits -= logits.max(axis=2, keepdims=True)
    odds = np.exp(logits)
    total = odds.sum(axis=2, keepdims=True)
    right = np.exp(exponent * ((logits * truth).sum(axis=2, keepdims=True) - np.log(total)))
    return (1 - right) / exponent, (odds / total - truth) * (right * (1 / temperature))


def yield_of(each_print: np.ndarray, goal: float) -> Yield:
    count, share = len(each_print), float(np.mean(each_print >= goal - 1e-12))
    return Yield(goal, share, *_wilson(share, count), count)


def _wilson(share: float, count: float) -> tuple[float, float]:
    """Wilson's 95% interval."""
    pull = _Z_TWO_SIDED**2 / count
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return min(max(centre - reach, 0.0), share), max(min(centre + reach, 1.0), share)


def _beats(balanced: float, guessing: float) -> bool:
    return balanced > guessing + 1e-9


def _numbered(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]


def _independent_rows(group_of: np.ndarray) -> float:
    """Kish's effective sample size: a group may be right or wrong as a whole."""
    sizes = np.bincount(group_of)
    return float(sizes.sum() ** 2 / (sizes**2).sum())


def _guessing(labels: np.ndarray, answers: np.ndarray, group_of: np.ndarray) -> float:
    """The balanced accuracy that the same answers reach by chance, if given out at random.

    They go to single rows or to whole groups, whichever leaves more to chance. Only classes with a
    test row count, as in balanced accuracy, so a constant answer never does better.
    """
    present, class_of, rows = np.unique(labels, return_inverse=True, return_counts=True)
    given = np.array([np.mean(answers == c) for c in present])

    def deviation(unit_of: np.ndarray) -> float:
        earned = np.zeros((unit_of.max() + 1, len(present)))
        np.add.at(earned, (unit_of, class_of), 1 / (rows[class_of] * len(present)))
        return _Z_ONE_SIDED * math.sqrt(abs((earned**2 @ given - (earned @ given) ** 2).sum()))

    chance = 1 / len(present)
    # A handful of rows may still pass. Two subjects may not: noise gets both right too often.
    by_row = min(deviation(np.arange(len(labels))), (1 - chance) / 2)
    by_group = deviation(group_of) if group_of.max() + 1 < len(labels) else 0
    return min(chance + max(by_row, by_group), 1)
