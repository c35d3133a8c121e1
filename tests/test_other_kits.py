"""Iris on a process that is not the built-in one."""

import re
from pathlib import Path

import circuitc
from circuitc.calibrate import calibrate
from circuitc.kit import load_kit
from commands import circuitc_command

LAB = Path(__file__).parent.parent / "examples/lab"


def assert_iris_works(folder, **cells):
    task = {"data": {"source": "sklearn:iris"}, "network": {"type": "pnn", "hidden": [3], **cells}}
    build = circuitc.compile(task | {"pdk": str(folder)}, folder.with_name("build"))
    assert build.passed and build.report["accuracy"]["mean"] >= 0.9
    return build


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


CASCODE = """
  cascode:
    description: A cascode behind a source follower, which no built-in cell resembles.
    parts:
      follower: {kind: transistor, drain: vdd, gate: in, source: shifted,
                 width: [200 µm, 1 mm], length: 20 µm}
      tail: {kind: resistor, between: [shifted, vss], ohms: [200 kΩ, 5 MΩ]}
      driver: {kind: transistor, drain: middle, gate: shifted, source: vss,
               width: [40 µm, 1 mm], length: [10 µm, 500 µm]}
      shield: {kind: transistor, drain: out, gate: vdd, source: middle,
               width: 200 µm, length: 20 µm}
      pull_up: {kind: resistor, between: [vdd, out], ohms: [20 kΩ, 1 MΩ]}
"""


def test_a_new_cell_takes_only_yaml(tmp_path):
    circuitc_command("kit", "copy", "egt", tmp_path / "kit")
    with (tmp_path / "kit/cells.yaml").open("a", encoding="utf-8") as cells:
        cells.write(CASCODE)
    design = assert_iris_works(tmp_path / "kit", activation="cascode").design
    placed = [each.name for each in design.circuit.instances if each.cell == "cascode"]
    members = [design.circuit.members()[name] for name in placed]
    assert len(members) > 1 and {len(parts) for parts in members} == {5}
    assert {parts[3].width for parts in members} == {200e-6}
    assert len({parts[4].ohms for parts in members}) > 1  # each was trained on its own
