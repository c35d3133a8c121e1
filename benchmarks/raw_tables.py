"""Tables as they are downloaded, compiled from their source and label, beside logistic regression.

    python benchmarks/raw_tables.py DATA [NAME ...]

DATA/raw holds the tables. Each compiles under `conditions: paper` with `hidden: auto`. Logistic
regression gets the same training rows and the same test rows, standardised, with its penalty
chosen on the validation rows.
"""

import argparse
import tempfile
import time
from pathlib import Path

from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from circuitc.pipeline import compile_task
from circuitc.spec.units import pretty
from sets import loaded
from timing import print_header, print_row

TABLES = {
    "diagnosis.data": {"label": 6, "ignore": [7]},
    "tic-tac-toe.data": {"label": -1},
    "penguins.csv": {"label": "species"},
    "datatraining.txt": {"label": "Occupancy", "test": "datatest.txt"},
    "balance-scale.data": {"label": 0},
    "mammographic_masses.data": {"label": -1},
    "seeds_dataset.txt": {"label": -1},
    "winequality-red.csv": {"label": "quality"},
    "sklearn:wine": {},
    "sklearn:digits": {},
}


def logistic_regression(dataset):
    models = [
        make_pipeline(StandardScaler(), LogisticRegression(C=strength, max_iter=2000)).fit(
            dataset.train.values, dataset.train.labels
        )
        for strength in (1, 0.1, 10, 100)
    ]
    best = max(models, key=lambda m: m.score(dataset.validation.values, dataset.validation.labels))
    return best.score(dataset.test.values, dataset.test.labels)


def measure(folder, source):
    settings = {
        "data": {"source": source, **TABLES[source]},
        "network": {"type": "pnn", "hidden": "auto"},
        "conditions": "paper",
    }
    task, _, dataset = loaded(settings, folder)
    with tempfile.TemporaryDirectory() as scratch:
        start = time.process_time()
        report = compile_task(task, Path(scratch, "build")).report
        seconds = time.process_time() - start
    accuracy, rival = report["accuracy"], logistic_regression(dataset)
    sizes = (len(report["inputs"]), *report["training"]["hidden"], len(report["outputs"]))
    failed = [name for name, status in report["checks"].items() if status in ("fail", "skipped")]
    return [
        f"`{source}`",
        f"{report['rows']['test']:,}",
        "-".join(map(str, sizes)),
        f"{accuracy['mean']:.3f} ± {accuracy['std']:.3f}",
        f"{rival:.3f}",
        f"{100 * (accuracy['mean'] - rival):+.1f}",
        pretty(report["power_w"], "W"),
        ", ".join(failed) or "passed",
        f"{seconds:.0f}",
    ]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path)
    parser.add_argument("names", nargs="*", help="only the tables whose names hold one of these")
    arguments = parser.parse_args()
    columns = ["Table", "Test rows", "Network", "Over printed instances", "Logistic regression"]
    columns += ["Points", "Power", "Sign-off", "CPU s"]
    print_header(*columns)
    for source in TABLES:
        if any(name in source for name in arguments.names or [""]):
            print_row(*measure(arguments.data / "raw", source))


if __name__ == "__main__":
    main()
