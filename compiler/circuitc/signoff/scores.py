"""Accuracy, recall and yield from a circuit's answers, and whether they beat chance."""

import math
from typing import Any

import numpy as np

from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.signoff.verdict import Check, Verdict, judged

_DEFAULT_YIELD_DROP = 0.05
"""With no required accuracy, a print is good if it comes this close to the nominal circuit."""
_Z_TWO_SIDED, _Z_ONE_SIDED = 1.96, 1.645
"""For 95% confidence."""


def classification(
    design: Design,
    labels: np.ndarray,
    nominal: np.ndarray,
    printed: np.ndarray,
    groups: np.ndarray | None = None,
    sampled: np.ndarray | slice = slice(None),
) -> Verdict:
    """Score answers by row, and by instance and row. An answer of -1 is undecided, so wrong.

    Rows of one group are not independent. The instances saw only the rows that are `sampled`.
    """
    count = len(design.classes)
    confusion = np.zeros((count, count + 1), int)
    np.add.at(confusion, (labels, nominal), 1)
    truth = labels[sampled]
    group_of = np.arange(len(truth)) if groups is None else _numbered(groups[sampled])
    right = printed == truth
    recall = {design.classes[c]: float(right[:, truth == c].mean()) for c in np.unique(truth)}
    by_instance = right.mean(axis=1)
    mean = float(by_instance.mean())
    accuracy = {
        "nominal": float(np.mean(nominal == labels)),
        "mean": mean,
        **_wilson(mean, _independent_rows(group_of)),
        "std": float(by_instance.std()),
        "balanced": float(np.mean(list(recall.values()))),
        "commonest": float(np.bincount(labels).max() / len(labels)),
    }
    goal = design.require.accuracy or max(accuracy["nominal"] - _DEFAULT_YIELD_DROP, 0)
    untested = [name for name in design.classes if name not in recall]
    figures = {
        "accuracy": accuracy,
        "recall": recall,
        "untested": untested,
        "confusion": confusion.tolist(),
        "instance_accuracy": by_instance.round(6).tolist(),
        "yield": yield_of(by_instance, goal),
        "rows": {} if groups is None else {"groups": len(np.unique(groups))},
    }
    guessing = _guessing(truth, printed, group_of)
    return Verdict({"chance": _check_chance(accuracy["balanced"], guessing, untested)}, figures)


def rivals(design: Design, vectors: Vectors) -> dict[str, Any]:
    """What one threshold and logistic regression reach on the circuit's own test rows."""
    if design.holdout is None or vectors.values is None:
        return {}
    models = {"threshold": design.holdout.threshold, "logistic": design.holdout.logistic}
    accuracy = {
        name: float(np.mean(model.answers(vectors.values) == vectors.labels))  # type: ignore[attr-defined]
        for name, model in models.items()
    }
    feature = design.holdout.columns[design.holdout.threshold.column]
    return {"accuracy": accuracy, "threshold_feature": feature}


def yield_of(by_instance: np.ndarray, goal: float) -> dict[str, Any]:
    """The share of prints that reach an accuracy, with its 95% interval."""
    count, share = len(by_instance), float(np.mean(by_instance >= goal - 1e-12))
    return {"accuracy": goal, "share": share, **_wilson(share, count), "instances": count}


def _wilson(share: float, count: float) -> dict[str, float]:
    pull = _Z_TWO_SIDED**2 / count
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    return {"low": min(max(centre - reach, 0.0), share), "high": max(min(centre + reach, 1), share)}


def _numbered(values: np.ndarray) -> np.ndarray:
    return np.unique(values, return_inverse=True)[1]


def _independent_rows(group_of: np.ndarray) -> float:
    """Kish's effective sample size: a group may be right or wrong as a whole."""
    sizes = np.bincount(group_of)
    return float(sizes.sum() ** 2 / (sizes**2).sum())


def _guessing(labels: np.ndarray, answers: np.ndarray, group_of: np.ndarray) -> float:
    """The balanced accuracy that the same answers reach with luck, if given out at random.

    They go to single rows or to whole groups, whichever leaves more to luck. Only classes with a
    test row count, as in balanced accuracy, so a constant answer never does better.
    """
    present, class_of, rows = np.unique(labels, return_inverse=True, return_counts=True)
    given = np.array([np.mean(answers == c) for c in present])

    def luck(unit_of: np.ndarray) -> float:
        earned = np.zeros((unit_of.max() + 1, len(present)))
        np.add.at(earned, (unit_of, class_of), 1 / (rows[class_of] * len(present)))
        return _Z_ONE_SIDED * math.sqrt(abs((earned**2 @ given - (earned @ given) ** 2).sum()))

    chance = 1 / len(present)
    # A handful of rows may still pass. Two subjects may not: noise gets both right too often.
    by_row = min(luck(np.arange(len(labels))), (1 - chance) / 2)
    by_group = luck(group_of) if group_of.max() + 1 < len(labels) else 0
    return min(chance + max(by_row, by_group), 1)


def _check_chance(balanced: float, guessing: float, untested: list[str]) -> Check:
    summary = f"balanced accuracy {balanced:.3f}; guessing reaches {guessing:.3f} on these rows"
    if untested:
        summary += f"; untested, with no test row: {', '.join(untested)}"
    beaten = balanced > guessing + 1e-9
    remedy = "; the test rows need more groups or classes to show anything" * (guessing == 1)
    return judged(summary, [] if beaten else [f"no better than chance: {summary}{remedy}"])
