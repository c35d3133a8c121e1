"""Iris on a process that is not the built-in one."""

import re
from pathlib import Path

import circuitc
from circuitc.calibrate import calibrate
from circuitc.process.kit import load_kit
from commands import circuitc_command

LAB = Path(__file__).parent.parent / "examples/lab"


def assert_iris_works(folder):
    task = {"data": {"source": "sklearn:iris"}, "network": {"type": "pnn", "hidden": [3]}}
    build = circuitc.compile(task | {"pdk": str(folder)}, folder.with_name("build"))
    assert build.passed and build.report["accuracy"]["mean"] >= 0.9


def test_a_calibrated_kit_with_a_soft_transistor(tmp_path):
    calibrate("egt", tmp_path / "kit", LAB / "transistors.csv", LAB / "resistors.csv")
    assert_iris_works(tmp_path / "kit")


def test_a_kit_whose_rules_are_twice_as_coarse(tmp_path, kit):
    circuitc_command("kit", "copy", "egt", tmp_path / "kit")
    layers = tmp_path / "kit/layers.yaml"
    doubled = re.sub(r"(?<=: )\d+(?= µm)", lambda size: str(2 * int(size[0])), layers.read_text())
    layers.write_text(doubled)
    assert load_kit(tmp_path / "kit").geometry.rules.overlap == 2 * kit.geometry.rules.overlap
    assert_iris_works(tmp_path / "kit")
