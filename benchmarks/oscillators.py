"""Every oscillator design on MNIST's test images, with digital baselines on the same rows.

    python benchmarks/oscillators.py DATA [DESIGN ...] [--output FOLDER]

A two-class design is scored on all its test images, and a ten-class one on 2,000. At 7×7 the timed
compile has its defaults, and a second one scores the same design, with 20 images in ngspice.
"""

import argparse
import json
import tempfile
from pathlib import Path

import yaml

from timing import circuitc_command, print_header, print_row

PRINTED = {"pdk": "egt", "conditions": "paper", "variation": {"tolerance": "5%"}}
DESIGNS = {
    "memory-hebbian": (7, [0, 1], {"architecture": "memory", "rule": "hebbian"}, {}),
    "memory-full": (7, [0, 1], {"architecture": "memory", "coupling": "full"}, {}),
    "memory-neighbors": (7, [0, 1], {"architecture": "memory"}, {}),
    "binary-full": (14, [0, 1], {"coupling": "full"}, {}),
    "binary-neighbors": (14, [0, 1], {}, {}),
    "binary-3-8": (14, [3, 8], {}, {}),
    "printed-paper": (7, [0, 1], {}, PRINTED),
    "printed-bench": (7, [0, 1], {}, {"pdk": "egt"}),
    "feedforward": (14, None, {}, {}),
    "winner-take-all": (14, None, {"architecture": "winner_take_all"}, {}),
    "head": (14, None, {"architecture": "head"}, {}),
    "layered": (14, None, {"architecture": "layered"}, {}),
}
TEN_CLASS_IMAGES, ALL_IMAGES = 2000, 10_000


def task_for(data, name, **scoring):
    size, classes, network, sections = DESIGNS[name]
    return {
        "data": {"source": str(data.resolve() / "mnist"), "resize": size, "classes": classes},
        "network": {"type": "onn", **network, **scoring},
        "pdk": "ideal_ring",
        **sections,
    }


def compiled(data, name, output, **scoring):
    task = output / f"{name}.yaml"
    task.write_text(yaml.safe_dump(task_for(data, name, **scoring)))
    return circuitc_command("compile", task, "-o", output / name, statuses=(0, 1))


def measure(data, name, output):
    size, classes, *_ = DESIGNS[name]
    images = ALL_IMAGES if classes else TEN_CLASS_IMAGES
    run = compiled(data, name, output, **({} if size == 7 else {"images": images}))
    if size == 7:
        compiled(data, name, output, images=images, ngspice_images=20)
    report = json.loads((output / name / "report.json").read_text())
    counts, lock = report["parameters"], report["time_to_lock_s"]
    failed = [check for check, status in report["checks"].items() if status in ("fail", "skipped")]
    return (
        name,
        f"MSE {report['mse']:.4f}" if "mse" in report else f"{report['accuracy']['mean']:.2%}",
        f"{report['rows']['test']:,}",
        *(f"{counts[key]:,}" for key in ("rings", "couplings", "drives", "head_off_circuit")),
        f"{lock * report['frequency_hz']:.0f}" if lock else "never",
        f"{report['locked_share']:.1%}",
        report["check_details"]["ngspice"]["summary"],
        ", ".join(failed) or "passed",
        f"{run.seconds:.0f} s, {run.megabytes:,.0f} MB",
    )


def print_baselines(data):
    from sklearn.linear_model import LogisticRegression
    from sklearn.neural_network import MLPClassifier

    from circuitc.circuit.vectors import evenly
    from sets import loaded

    print_header("Digital baseline for", "Logistic regression", "79 hidden neurons")
    for name in ("printed-paper", "binary-neighbors", "binary-3-8", "layered"):
        *_, dataset = loaded(task_for(data, name))
        train, test = dataset.train, dataset.test
        rows = evenly(len(test.labels), ALL_IMAGES if DESIGNS[name][1] else TEN_CLASS_IMAGES)
        network = MLPClassifier(79, early_stopping=True, learning_rate_init=0.003, random_state=0)
        scores = (
            model.fit(train.values, train.labels).score(test.values[rows], test.labels[rows])
            for model in (LogisticRegression(max_iter=1000), network)
        )
        print_row(name, *(f"{score:.2%}" for score in scores))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("designs", nargs="*", help=f"of {', '.join(DESIGNS)} and digital")
    parser.add_argument("--output", type=Path, help="keep the builds in this folder")
    options = parser.parse_args()
    counts = ("Images", "Rings", "Resistors", "Drives", "Head", "Periods to lock", "Locked")
    print_header("Design", "Result", *counts, "ngspice", "Sign-off", "Compile")
    with tempfile.TemporaryDirectory() as scratch:
        for name in options.designs or [*DESIGNS, "digital"]:
            if name == "digital":
                print_baselines(options.data)
            else:
                print_row(*measure(options.data, name, options.output or Path(scratch)))


if __name__ == "__main__":
    main()
