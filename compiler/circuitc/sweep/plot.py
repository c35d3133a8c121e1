"""The picture of a sweep: accuracy against power and against area."""

import io

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import EngFormatter

from circuitc.sweep.results import Outcome, pareto_front

_MOST_LABELS = 20


def pareto_plot(outcomes: list[Outcome]) -> bytes:
    """Points carry their numbers in the table, which stay legible where settings would not."""
    accuracy, power, area = np.array([list(o.figures.values())[:3] for o in outcomes], float).T
    front = pareto_front(outcomes)
    failed = np.array([outcome.status == "fail" for outcome in outcomes])
    figure = Figure(figsize=(11, 4.6), layout="constrained")
    panels = figure.subplots(1, 2, sharey=True)
    for panel, cost, title in zip(panels, (power, area), ("power", "area (mm²)"), strict=True):
        panel.scatter(cost[~front], accuracy[~front], 30, "0.7", label="beaten by another")
        panel.scatter(cost[front], accuracy[front], 50, "#1f6feb", label="Pareto front")
        panel.scatter(
            cost[failed], accuracy[failed], 90, "#cf222e", marker="x", label="failed a check"
        )
        for row in np.flatnonzero(front | (len(outcomes) <= _MOST_LABELS)):
            place = (cost[row], accuracy[row])
            panel.annotate(str(row + 1), place, (5, 5), textcoords="offset points", fontsize=9)
        panel.set_xlabel(title)
        panel.margins(0.1)
        panel.grid(alpha=0.25)
    powers = power[power > 0]
    if len(powers) and powers.max() > 10 * powers.min():
        panels[0].set_xscale("log")
    panels[0].xaxis.set_major_formatter(EngFormatter("W"))
    panels[0].set_ylabel("accuracy on validation rows, over printed instances")
    figure.legend(*panels[0].get_legend_handles_labels(), loc="outside upper center", ncols=3)
    picture = io.BytesIO()
    figure.savefig(picture, format="png", dpi=110, metadata={"Software": None})
    return picture.getvalue()
