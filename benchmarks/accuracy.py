"""Accuracy, spread and power of compiled pNNs on the 13 sets.

    python benchmarks/accuracy.py DATA [SETTING ...] [--output FOLDER]

Each design is compiled and signed off in full. ngspice then runs 100 perturbed netlists of it on
up to 200 test rows, beside the built-in solver on the same instances and rows.
"""

import argparse
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd

import circuitc
from circuitc.protocols import steady_levels
from circuitc.signoff.tables import read_vectors
from circuitc.sim.prints import draw
from perturbed import perturbed_netlist
from sets import folders, task_for
from timing import print_header, print_row

AUTO = {"hidden": "auto"}
SETTINGS = {
    "n-3-c": {},
    "80uW": {"require": {"power": "80 µW"}},
    "fixed-inputs": {"volts": True},
    "auto": {"network": AUTO},
    "bench": {"network": AUTO, "conditions": "bench"},
    "aging-trained": {"conditions": "bench", "variation": {"lifetime": "37 days"}},
    "aging-untrained": {"conditions": "bench", "variation": {"lifetime": 0}},
}
DRAWS, ROWS, AGE = 100, 200, 37 * 86400


def in_ngspice(design, vectors):
    prints = draw(design.circuit, design.kit, design.conditions, DRAWS, np.random.default_rng(1))
    decks = (perturbed_netlist(design.circuit, design.kit, prints, i) for i in range(DRAWS))
    theirs = np.array([steady_levels(design).in_ngspice(vectors.inputs, deck) for deck in decks])
    ours = steady_levels(design).bench.measure_prints(vectors.inputs, prints).volts
    return {
        "ngspice MC": steady_levels(design).goal.mean_score(theirs, vectors.labels),
        "built-in MC": steady_levels(design).goal.mean_score(ours, vectors.labels),
    }


def with_age(design, vectors):
    new, old = (
        steady_levels(design).goal.mean_score(
            steady_levels(design).monte_carlo(vectors.inputs, 2 * DRAWS, age), vectors.labels
        )
        for age in (0, AGE)
    )
    return {"new": new, "37 days": old, "loss": new - old}


def measure(folder, setting, output):
    build = circuitc.compile(task_for(folder, **SETTINGS[setting]), output / setting / folder.name)
    report, design = build.report, build.design
    tables = ((build.folder / name).read_text() for name in ("vectors.csv", "test_rows.csv"))
    vectors = read_vectors(*tables, design)
    accuracy = report["accuracy"]
    row = {
        "hidden": sum(report["training"]["hidden"]),
        "mean": accuracy["mean"],
        "spread": accuracy["std"],
        "nominal": accuracy["nominal"],
        "after layout": accuracy["after_layout"],
        "µW": report["power_w"] * 1e6,
        "mm²": report["area_mm2"],
        "ms": report["settling_s"] * 1e3,
        "ngspice µV": report["ngspice_error_v"] * 1e6,
        "signed off": float(report["passed"]),
    }
    if setting.startswith("aging"):
        return row | with_age(design, vectors)
    return row | in_ngspice(design, vectors.sample(ROWS))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("settings", nargs="*", help=f"of {', '.join(SETTINGS)}; all by default")
    parser.add_argument("--output", type=Path, help="keep the builds here")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        for setting in options.settings or SETTINGS:
            output = options.output or Path(scratch)
            rows = {f.name: measure(f, setting, output) for f in folders(options.data)}
            table = pd.DataFrame(rows).T
            table.loc["mean"] = table.mean(skipna=False)
            print_header(setting, *table)
            for name, row in table.iterrows():
                print_row(name, *(f"{x:.4g}" for x in row))
            print()


if __name__ == "__main__":
    main()
