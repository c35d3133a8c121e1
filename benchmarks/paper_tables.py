"""The paper's Tables II and III on its 13 sets, with the default method beside them.

    python benchmarks/paper_tables.py DATA [--seeds N] [--epochs N] [--patience N] [--rows N]

DATA/benchmarks holds a folder for each set. The defaults are the published protocol, which takes
many hours. Every figure is over 100 printed instances on the test rows, with the 10 mV margin.
"""

import argparse
import sys
from pathlib import Path

import pandas as pd
from joblib import Parallel, delayed

from circuitc.circuit.design import columns_of, drive
from circuitc.frontend.pnn import paper, pose, synthesize
from circuitc.frontend.pnn.candidate import Candidate
from circuitc.progress import silent
from circuitc.protocols import steady_levels
from sets import folders, loaded, task_for
from timing import print_header, print_row

TOLERANCES = (0.05, 0.1)
PUBLISHED = {
    ("fixed", "nominal"): ("0.678 ± 0.085", "0.626 ± 0.118"),
    ("fixed", "variation_aware"): ("0.731 ± 0.053", "0.691 ± 0.080"),
    ("learned", "nominal"): ("0.752 ± 0.095", "0.697 ± 0.130"),
    ("learned", "variation_aware"): ("0.809 ± 0.023", "0.786 ± 0.029"),
}
DEFAULT = "default method"


def setup_name(cells, training):
    return f"{cells}, {training.replace('_', '-')}"


def posed(folder, tolerance, **network):
    """The paper feeds the scaled features as volts. The default method chooses its own map."""
    volts = network.get("method") == "paper"
    return loaded(task_for(folder, "paper", volts, network, variation={"tolerance": tolerance}))


def circuit_accuracy(design, dataset, tolerance):
    """Of each printed instance of the quantized circuit."""
    conditions = design.conditions.model_copy(update={"tolerance": tolerance})
    design = design.model_copy(update={"conditions": conditions})
    volts = drive(design.inputs, dataset.test.values[:, columns_of(design.inputs, dataset.inputs)])
    protocol = steady_levels(design)
    answers = protocol.goal.decide(protocol.monte_carlo(volts, paper.TEST_DRAWS))
    return (answers == dataset.test.labels).mean(axis=1)


def by_paper(folder, cells, training, tolerances, options):
    """One training, scored at each of the tolerances."""
    switches = {"cells": cells, "training": training}
    task, kit, dataset = posed(
        folder,
        tolerances[0],
        method="paper",
        activation="divider",
        negation="divider",
        restarts=options.seeds,
        steps=options.epochs,
        paper=switches | {"patience": options.patience, "rows": options.rows},
    )
    problem = pose(task, kit, dataset)
    topology = problem.topology((3,), activate_outputs=True)
    model = paper.model_of(task, kit, topology)
    parameters, _ = paper.best_restart(task, dataset, model, tolerances[0], silent)
    design = Candidate(problem, topology, model.values(parameters), dataset.inputs).design
    for tolerance in tolerances:
        key = (folder.name, setup_name(cells, training), tolerance)
        yield *key, "model", paper.believed_accuracy(task, dataset, model, parameters, tolerance)
        yield *key, "circuit", circuit_accuracy(design, dataset, tolerance)


def by_default(folder, tolerance):
    task, kit, dataset = posed(folder, tolerance)
    design = synthesize(task, kit, dataset, silent).printable()
    yield folder.name, DEFAULT, tolerance, "circuit", circuit_accuracy(design, dataset, tolerance)


def scores(method, *arguments):
    found = [(*key, float(each.mean()), float(each.std())) for *key, each in method(*arguments)]
    print(*found, sep="\n", file=sys.stderr, flush=True)
    return found


def jobs(folder, options):
    if "paper" in options.methods:
        for cells, training in PUBLISHED:
            runs = [TOLERANCES] if training == "nominal" else [(one,) for one in TOLERANCES]
            yield from ((by_paper, folder, cells, training, run, options) for run in runs)
    if "default" in options.methods:
        yield from ((by_default, folder, tolerance) for tolerance in TOLERANCES)


def print_table(title, table):
    print(f"\n{title}\n")
    print_header(table.index.name, *table.columns)
    for row in table.fillna("").itertuples():
        print_row(*row)


def print_tables(results):
    keys = ["setup", "tolerance", "judge"]
    means = results.groupby(keys, sort=False)[["mean", "std"]].mean().reset_index()
    results = pd.concat([results, means.assign(set="mean")], ignore_index=True)
    results["figure"] = results["mean"].map("{:.3f} ± ".format) + results["std"].map(
        "{:.3f}".format
    )
    results["at"] = results["tolerance"].map(" ±{:.0%}".format)

    def pivot(rows, index, columns):
        named = rows.assign(column=rows[columns] + rows["at"])
        return named.pivot_table("figure", index, "column", "first", sort=False)

    believed = (results["judge"] == "model") | (results["setup"] == DEFAULT)
    print_table("Table II, as each method sees it", pivot(results[believed], "set", "setup"))
    circuits = results[results["judge"] == "circuit"]
    print_table("The same designs as circuits", pivot(circuits, "set", "setup"))
    ablation = pivot(results[results["set"] == "mean"], "setup", "judge")
    for position, at in enumerate(results["at"].unique()):
        published = {setup_name(*setup): both[position] for setup, both in PUBLISHED.items()}
        ablation.insert(position, f"published{at}", pd.Series(published))
    print_table("Table III", ablation)


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--seeds", type=int, default=10)
    parser.add_argument("--epochs", type=int, default=1_000_000, help="the most for any seed")
    parser.add_argument("--patience", type=int, default=5000)
    parser.add_argument("--rows", type=int, default=8192, help="the most in any epoch")
    parser.add_argument("--sets", nargs="+", help="by default all")
    methods = ["paper", "default"]
    parser.add_argument("--methods", nargs="+", choices=methods, default=methods)
    parser.add_argument("--jobs", type=int, default=-1, help="trainings at once")
    options = parser.parse_args()
    chosen = [f for f in folders(options.data) if not options.sets or f.name in options.sets]
    work = (delayed(scores)(*job) for folder in chosen for job in jobs(folder, options))
    rows = [row for found in Parallel(options.jobs)(work) for row in found]
    print(
        f"The paper's method: {options.seeds} seeds, at most {options.epochs:,} epochs of "
        f"{options.rows:,} rows, patience {options.patience:,}."
    )
    print_tables(pd.DataFrame(rows, columns=["set", "setup", "tolerance", "judge", "mean", "std"]))


if __name__ == "__main__":
    main()
