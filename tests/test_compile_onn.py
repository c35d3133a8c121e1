import json
import re
import shutil
import subprocess
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from PIL import Image
from sklearn.datasets import load_digits

import circuitc
from circuitc.protocols.phases import bench
from circuitc.protocols.phases.readout import wrapped
from commands import circuitc_command, edit

TWO_RINGS = Path(__file__).parent.parent / "examples/two_rings"
DIGITS = {"source": "sklearn:digits", "classes": [0, 1], "resize": 3}
BRIEF = {"type": "onn", "steps": 200, "tuning_steps": 2, "images": 32, "ngspice_images": 2}


@pytest.fixture(scope="module")
def printed(tmp_path_factory):
    task = {"data": DIGITS, "network": BRIEF, "conditions": "paper"}
    return circuitc.compile(
        task | {"variation": {"tolerance": "5%"}}, tmp_path_factory.mktemp("egt")
    )


@pytest.fixture(scope="module")
def with_head(tmp_path_factory):
    task = {"data": DIGITS, "network": BRIEF | {"architecture": "head", "hidden": 4}}
    return circuitc.compile(task | {"pdk": "ideal_ring"}, tmp_path_factory.mktemp("head"))


@pytest.mark.parametrize(("name", "degrees"), [("in_phase", 0), ("anti_phase", 180)])
def test_two_rings_learn_their_phase(tmp_path, name, degrees):
    build = circuitc.compile(TWO_RINGS / f"{name}.yaml", tmp_path)
    leader, follower = build.outputs(TWO_RINGS / "rows.csv").T
    assert build.passed
    assert np.median(abs(wrapped(leader - follower - np.radians(degrees)))) < np.radians(15)


def test_printed_rings_pass_sign_off_and_the_lab_learns_how_to_drive_them(printed):
    report = printed.report
    assert {report["checks"][name] for name in ("drc", "lvs", "ngspice", "after_layout")} == {
        "pass"
    }
    assert report["accuracy"]["mean"] > 0.8 and report["yield"]["instances"] >= 32
    assert report["accuracy"]["mean"] == pytest.approx(
        np.mean(report["instance_accuracy"]), abs=0.02
    )
    assert all(pad["amplitude"] > 0 for pad in report["inputs"])
    sheet = zipfile.ZipFile(printed.folder / "lab.zip").read("lab-sheet.md").decode()
    assert "Power the `ring` coupon" in sheet and "sine current sources" in sheet


def test_the_testbench_prints_the_phases_in_plain_ngspice(printed):
    command = ["ngspice", "-b", "testbench.sp"]
    output = subprocess.check_output(command, cwd=printed.folder, text=True)
    found = re.findall(r"^phase_out_0_row(\d+) = (\S+)", output, re.MULTILINE)
    rows, theirs = np.array(found, float).T
    ours = pd.read_csv(printed.folder / "vectors.csv")["out_0"].to_numpy()[rows.astype(int)]
    assert len(rows) == 2 and abs(wrapped(ours - theirs)).max() < np.radians(5)


def test_the_heads_file_is_enough_to_repeat_the_answers(with_head):
    head = json.loads((with_head.folder / "head.json").read_text())
    vectors = pd.read_csv(with_head.folder / "vectors.csv")
    first, second = head["layers"]
    signal = np.cos(vectors.filter(like="out_").to_numpy())
    hidden = np.maximum(signal @ np.transpose(first["weights"]) + first["biases"], 0)
    answers = np.argmax(hidden @ np.transpose(second["weights"]) + second["biases"], axis=1)
    assert head["off_circuit"] and with_head.passed
    assert np.mean(answers == vectors["label"]) == with_head.report["accuracy"]["nominal"] > 0.8
    assert with_head.report["checks"]["drc"] == "n/a"
    assert not (with_head.folder / "layout.gds").exists()


def test_a_wrong_solver_is_caught_by_ngspice(with_head, monkeypatch):
    exact = bench.against_reference
    monkeypatch.setattr(bench, "against_reference", lambda phasors: exact(phasors) + 0.15)
    found = circuitc.check(with_head.folder).checks["ngspice"]
    assert found.status == "fail" and "in ngspice and at" in found.findings[0]


def test_predict_takes_pixel_rows_and_image_files(with_head, tmp_path):
    images, labels = load_digits(n_class=2, return_X_y=True)
    assert with_head.score(images[:48], labels[:48]) > 0.8
    for at in range(4):
        pixels = (images[at].reshape(8, 8) * 255 / 16).astype(np.uint8)
        Image.fromarray(pixels).save(tmp_path / f"{at}.png")
    result = circuitc_command("predict", with_head.folder, tmp_path)
    answers = [int(line[0]) for line in result.output.splitlines()[1:]]
    assert answers == with_head.predict(images[:4]).tolist()


@pytest.mark.parametrize(
    ("file", "old", "new", "check", "place"),
    [
        ("netlist.sp", r"^(C2 \S+ \S+) \S+", r"\1 4e-13", "bom", "C2"),
        ("netlist.sp", r"^(X3 \S+) \S+", r"\1 r0_5", "rings", "no ring"),
        ("vectors.csv", r",[-.\de]+,0$", ",1.57,0", "vectors", "90.0°"),
        ("head.json", r'(?<="biases": \[)\s*[-.\de]+', "99", "head", "head.json"),
    ],
)
def test_a_planted_fault_fails_and_is_located(with_head, tmp_path, file, old, new, check, place):
    folder = Path(shutil.copytree(with_head.folder, tmp_path / "build"))
    edit(folder / file, old, new)
    found = circuitc.check(folder).checks[check]
    assert found.status == "fail" and place in "\n".join(found.findings)


def test_scoring_more_rows_reuses_the_design_and_new_patterns_do_not(tmp_path):
    folder = Path(shutil.copytree(TWO_RINGS, tmp_path / "rings"))
    task = folder / "in_phase.yaml"
    edit(task, "tuning_steps: 30", "tuning_steps: 0\n  steps: 20\n  images: 8")
    assert not circuitc.compile(task, tmp_path / "out").reused
    edit(task, "images: 8", "images: 16")
    again = circuitc.compile(task, tmp_path / "out")
    assert again.reused and again.report["rows"]["test"] == 16
    shutil.copytree(folder / "anti_phase", folder / "in_phase", dirs_exist_ok=True)
    assert not circuitc.compile(task, tmp_path / "out").reused
