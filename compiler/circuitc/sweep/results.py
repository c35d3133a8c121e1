"""What came of a sweep's points: the table, and which of them no other beats."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from circuitc.backends.tables import as_text, table

POINTS, TABLE, PLOT = "points", "sweep.csv", "pareto.png"
RESULT_FILES = (TABLE, PLOT)
FIGURES = ("validation_accuracy", "power_w", "area_mm2", "test_accuracy", "test_std")


@dataclass(frozen=True)
class Outcome:
    settings: dict[str, str]
    name: str
    """Of its build folder."""
    report: dict[str, Any] | None
    error: str = ""
    """Why there is no report."""

    @property
    def status(self) -> str:
        if self.report is None:
            return "error"
        if "fail" in self.report["checks"].values():
            return "fail"
        return "pass" if self.report["passed"] else "unchecked"

    @property
    def remark(self) -> str:
        checks = self.report["checks"] if self.report else {}
        odd = [f"{name}: {state}" for name, state in checks.items() if state in ("fail", "skipped")]
        return self.error or ", ".join(odd)

    @property
    def figures(self) -> dict[str, float | None]:
        """By the names in FIGURES. The first three, which choose, owe nothing to the test rows."""
        report = self.report or {}
        validation, test = (
            report.get("training", {}).get("validation", {}),
            report.get("accuracy", {}),
        )
        found = (validation.get("accuracy"), validation.get("power_w"), report.get("area_mm2"))
        return dict(zip(FIGURES, (*found, test.get("mean"), test.get("std")), strict=True))


def pareto_front(outcomes: list[Outcome]) -> np.ndarray:
    """Marks the designs that no other matches in accuracy, power and area, and beats in one."""
    costs = np.array([[o.figures[name] for name in FIGURES[:3]] for o in outcomes], float)
    costs[:, 0] *= -1
    measured = np.isfinite(costs[:, 0])
    costs[np.isnan(costs)] = np.inf
    beaten = [((costs <= own).all(axis=1) & (costs < own).any(axis=1)).any() for own in costs]
    return measured & ~np.array(beaten)


def results_csv(outcomes: list[Outcome]) -> str:
    rows = (
        [
            *map(as_text, outcome.settings.values()),
            *("" if x is None else f"{x:.6g}" for x in outcome.figures.values()),
            "yes" if is_best else "no",
            outcome.status,
            as_text(outcome.remark),
            f"{POINTS}/{outcome.name}" if outcome.report else "",
        ]
        for outcome, is_best in zip(outcomes, pareto_front(outcomes), strict=True)
    )
    return table([*outcomes[0].settings, *FIGURES, "pareto", "status", "remark", "folder"], rows)
