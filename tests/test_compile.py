import csv
import json
import os
import re
import shutil
import signal
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
from sklearn.datasets import load_iris

import circuitc
from circuitc.kit import kit_folder
from commands import circuitc_command, edit

CLASSES = ["=1+1", "a,b", "<script>"]
TASK = """data: {source: rows.csv, label: kind}
network: {type: pnn, hidden: [3], steps: 80, restarts: 2}
"""
COMMAND = [sys.executable, "-m", "circuitc", "compile"]


@pytest.fixture
def task(tmp_path, monkeypatch):
    x, y = load_iris(return_X_y=True)
    frame = pd.DataFrame(x, columns=["Temp", "temp", "gnd", "a\n.control"]).assign(
        kind=np.array(CLASSES)[y]
    )
    frame.to_csv(tmp_path / "rows.csv", index=False)
    (tmp_path / "task.yaml").write_text(TASK)
    monkeypatch.chdir(tmp_path)
    return tmp_path / "task.yaml"


def content(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_the_testbench_prints_the_vectors_in_plain_ngspice(iris_build, tmp_path):
    deck = iris_build.folder / "testbench.sp"
    printed = subprocess.check_output(["ngspice", "-b", deck], cwd=tmp_path, text=True)
    theirs = np.array(
        [line.split()[2:] for line in printed.splitlines() if re.match(r"\d+\t", line)], float
    )
    ours = pd.read_csv(iris_build.folder / "vectors.csv").filter(like="out_")
    np.testing.assert_allclose(theirs, ours, atol=1e-4)


def test_two_compiles_give_the_same_bytes_on_any_number_of_cores(task):
    for seed in "12":
        settings = os.environ | {"PYTHONHASHSEED": seed, "NUMBA_NUM_THREADS": seed}
        subprocess.run([*COMMAND, task, "-o", seed], env=settings, check=True)
    assert content(task.parent / "1") == content(task.parent / "2")


def test_users_text_stays_text_and_predict_repeats_the_vectors(task):
    result = circuitc_command("compile", task)
    assert result.status == 0 and "in ngspice" in result.output and "commonest" in result.output
    build = circuitc.load("build/task")
    assert sorted(build.report["classes"]) == sorted(CLASSES)
    vectors = pd.read_csv("build/task/vectors.csv")
    assert set(vectors["label"]) == {"'=1+1", "a,b", "<script>"}

    assert circuitc_command("predict", "build/task", "rows.csv", "-o", "answers.csv").status == 0
    answers = pd.read_csv("answers.csv")
    gaps = vectors.filter(like="out_").to_numpy()[:, None] - answers.filter(like="out_").to_numpy()
    assert np.abs(gaps).max(axis=2).min(axis=1).max() < 1e-5
    bom = csv.reader((build.folder / "bom.csv").read_text().splitlines())
    assert not [cell for row in bom for cell in row if cell.startswith(("=", "<"))]


def test_a_loaded_design_predicts_and_scores_like_a_classifier(tmp_path):
    x, y = load_iris(return_X_y=True)
    task = {"network": {"type": "pnn", "hidden": [], "steps": 80, "restarts": 2}}
    built = circuitc.compile(task, tmp_path, data=(x[::2], y[::2]), test=(x[1::2], y[1::2]))
    loaded = circuitc.load(tmp_path)
    assert built.passed and (tmp_path / "lab.zip").exists()
    assert loaded.score(x[1::2], y[1::2]) == built.report["accuracy"]["nominal"]
    assert np.mean(loaded.predict(x) == y) > 0.9 and loaded.classes_.tolist() == [0, 1, 2]


def test_only_a_change_to_data_kit_or_training_trains_again(task):
    def reused(text):
        task.write_text(text)
        return circuitc.compile(task, "out").reused

    assert not reused(TASK)
    first = content(task.parent / "out")
    assert reused(TASK) and content(task.parent / "out") == first
    assert reused(TASK + "name: other\nlayout: {coupons: false}\n")
    assert content(task.parent / "out")["layout.gds"] != first["layout.gds"]
    assert not reused(TASK + "seed: 1\n")
    rows = task.with_name("rows.csv")
    rows.write_text(rows.read_text().replace("5.1,3.5", "5.2,3.5"))
    assert not reused(TASK + "seed: 1\n")
    variation = shutil.copytree(kit_folder("egt"), task.parent / "lab") / "variation.yaml"
    variation.write_text(variation.read_text().replace("20 mV", "21 mV"))
    assert not reused(TASK + "seed: 1\npdk: lab\n")


def test_a_missed_requirement_writes_the_report_and_takes_the_lab_package_away(task):
    assert circuitc_command("compile", task, "-o", "out").status == 0
    assert (task.parent / "out/lab.zip").exists()
    task.write_text(TASK + "require: {accuracy: 100%, yield: 100%}\nvariation: {tolerance: 50%}\n")
    result = circuitc_command("compile", task, "-o", "out")
    assert result.status == 1 and "is required" in result.output
    assert json.loads((task.parent / "out/report.json").read_text())["checks"]["require"] == "fail"
    assert not (task.parent / "out/lab.zip").exists()


def test_a_design_whose_prints_mostly_miss_is_held_back_until_the_task_accepts_that(task):
    task.write_text(TASK + "variation: {sensor_noise: 500 mV}\n")
    for command in (("compile", task, "-o", "out"), ("check", "out")):
        result = circuitc_command(*command)
        first = next(line for line in result.output.splitlines() if not line.endswith("..."))
        assert result.status == 0 and re.match("NOT READY +most prints miss the goal", first)
    held = circuitc.load("out").report
    assert held["yield"]["share"] < 0.5 and not held["ready"] and "lab.zip" not in held["files"]
    assert "ready for the print lab" not in (task.parent / "out/report.html").read_text()

    edit(task, r"\Z", "require: {accuracy: 1%, yield: 1%}\n")
    assert circuitc.compile(task, "out").report["ready"]


def test_a_refusal_after_training_keeps_the_trained_design(task, monkeypatch):
    def refuse(design, options):
        raise circuitc.InputError("does not fit")

    with monkeypatch.context() as patched:
        patched.setattr("circuitc.pipeline.lay_out", refuse)
        result = circuitc_command("compile", task, "-o", "out")
    assert result.status == 2 and "does not fit\nthe trained design is kept" in result.output
    assert circuitc.compile(task, "out").reused
    assert sorted(path.name for path in task.parent.iterdir()) == ["out", "rows.csv", "task.yaml"]


def test_impossible_copies_are_refused_before_training(task):
    task.write_text(TASK + "layout: {copies: 1000}\n")
    result = circuitc_command("compile", task)
    assert result.status == 2 and "layout.copies" in result.output
    assert "Training" not in result.output


def test_a_crashed_ngspice_ends_with_its_message_and_loses_no_training(task, monkeypatch):
    (program := task.with_name("ngspice")).write_text("#!/bin/sh\necho out of memory >&2\nexit 1\n")
    program.chmod(0o755)
    with monkeypatch.context() as patched:
        patched.setenv("PATH", str(task.parent))
        result = circuitc_command("compile", task, "-o", "out")
    assert result.status == 3 and "out of memory" in result.output
    assert "in ngspice" not in result.output and circuitc.compile(task, "out").reused


def test_a_lab_package_that_fails_its_check_is_not_published(task, monkeypatch):
    monkeypatch.setattr("circuitc.publish.documents.lab_package", lambda *_: b"junk")
    build = circuitc.compile(task, "out")
    assert build.report["checks"]["lab"] == "fail" and not (build.folder / "lab.zip").exists()


def test_without_ngspice_a_compile_says_so_and_packs_nothing(task, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = circuitc_command("compile", task, "-o", "out")
    assert result.status == 0 and re.search(r"SKIPPED +ngspice", result.output)
    assert not (task.parent / "out/lab.zip").exists()


def test_ctrl_c_leaves_the_earlier_build(task, build_copy):
    earlier = content(build_copy)
    task.write_text(TASK.replace("80", "100000"))
    with subprocess.Popen(
        [*COMMAND, task, "-o", build_copy],
        stderr=subprocess.PIPE,
        text=True,
        # A test run in the background inherits an ignored SIGINT.
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
    ) as running:
        assert running.stderr.readline().startswith("Training")
        running.send_signal(signal.SIGINT)
        assert "Traceback" not in running.stderr.read()
    assert running.returncode == 130 and content(build_copy) == earlier


def test_the_version_is_shown():
    assert circuitc_command("--version") == (0, f"circuitc {circuitc.__version__}\n")


def test_a_task_error_loads_no_heavy_library(task):
    task.write_text(TASK + "sede: 1\n")
    result = subprocess.run(
        [sys.executable, "-X", "importtime", *COMMAND[1:], task], capture_output=True, text=True
    )
    assert (
        result.returncode == 2
        and 'task.yaml:3: sede: unknown key; did you mean "seed"?' in result.stderr
    )
    assert not re.search(r"\| +(numpy|torch|pandas)$", result.stderr, re.MULTILINE)
