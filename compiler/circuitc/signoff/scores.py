"""Accuracy, recall and yield from a circuit's answers, and whether they beat chance."""

import math
from typing import Any

import numpy as np

from circuitc.circuit.design import Design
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
    printed_labels: np.ndarray | None = None,
) -> Verdict:
    """Score answers by row, and by instance and row. An answer of -1 is undecided, so wrong.

    `printed_labels` are needed where the instances saw only a sample of the rows.
    """
    count = len(design.classes)
    confusion = np.zeros((count, count + 1), int)
    np.add.at(confusion, (labels, nominal), 1)
    truth = labels if printed_labels is None else printed_labels
    right = printed == truth
    present = np.unique(truth)
    recall = {design.classes[c]: float(right[:, truth == c].mean()) for c in present}
    by_instance = right.mean(axis=1)
    accuracy = {
        "nominal": float(np.mean(nominal == labels)),
        "mean": float(by_instance.mean()),
        "std": float(by_instance.std()),
        "balanced": float(np.mean(list(recall.values()))),
        "commonest": float(np.bincount(labels).max() / len(labels)),
    }
    goal = design.require.accuracy
    goal = max(accuracy["nominal"] - _DEFAULT_YIELD_DROP, 0) if goal is None else goal
    figures = {
        "accuracy": accuracy,
        "recall": recall,
        "confusion": confusion.tolist(),
        "instance_accuracy": by_instance.round(6).tolist(),
        "yield": yield_of(by_instance, goal),
    }
    return Verdict({"chance": _beats_chance(accuracy["balanced"], count, truth, printed)}, figures)


def yield_of(by_instance: np.ndarray, goal: float) -> dict[str, Any]:
    """The share of prints that reach an accuracy, with its 95% Wilson interval."""
    count, share = len(by_instance), float(np.mean(by_instance >= goal - 1e-12))
    pull = _Z_TWO_SIDED**2 / count
    centre = (share + pull / 2) / (1 + pull)
    reach = math.sqrt(pull * share * (1 - share) + pull**2 / 4) / (1 + pull)
    low, high = max(centre - reach, 0.0), min(centre + reach, 1.0)
    return {"accuracy": goal, "share": share, "low": low, "high": high, "instances": count}


def _beats_chance(balanced: float, classes: int, labels: np.ndarray, answers: np.ndarray) -> Check:
    """Against the same answers dealt to the rows at random, allowing for luck on few rows."""
    present, rows = np.unique(labels, return_counts=True)
    given = np.array([np.mean(answers == c) for c in present])
    luck = _Z_ONE_SIDED * math.sqrt((given * (1 - given) / rows).sum()) / len(present)
    chance = 1 / classes
    needed = chance + min(luck, (1 - chance) / 2)
    summary = f"balanced accuracy {balanced:.3f}; guessing reaches {needed:.3f} on these rows"
    beaten = balanced > needed + 1e-9
    return judged(summary, [] if beaten else [f"no better than chance: {summary}"])
