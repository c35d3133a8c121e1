"""The benchmarks that reach inside the package still run, here on one small set."""

import subprocess
import sys
from pathlib import Path

import pytest
from sklearn.datasets import load_iris

BENCHMARKS = Path(__file__).parent.parent / "benchmarks"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    data = tmp_path_factory.mktemp("data")
    (folder := data / "benchmarks/iris").mkdir(parents=True)
    values, labels = load_iris(return_X_y=True, as_frame=True)
    table = (values / values.max()).assign(label=labels)
    for start, part in enumerate(("train", "validation", "test")):
        table[start::3].to_csv(folder / f"{part}.csv", index=False)
    return data


@pytest.mark.parametrize(
    ("script", "options", "row"),
    [
        ("accuracy.py", "aging-trained", "| mean | 3 | 0."),
        ("cells.py", "", "| `inverter` | 0."),
        ("paper_tables.py", "--seeds 1 --epochs 10 --jobs 1", "| default method |"),
    ],
)
def test_a_benchmark_prints_its_table(data, script, options, row):
    command = [sys.executable, BENCHMARKS / script, data, *options.split()]
    run = subprocess.run(command, capture_output=True, text=True, check=False)
    assert row in run.stdout, run.stderr
