"""What users stored with any release still opens, whole. Never edit the files under stored/."""

import json
import shutil
from pathlib import Path

import pytest

import circuitc
from circuitc.process.kit import load_kit
from circuitc.spec.task import load_task
from commands import edit
from rewrites import resave

FOLDER = Path(__file__).parent / "stored"
STORED = sorted(FOLDER.glob("*/?nn"))
WHOLE = sorted(FOLDER.glob("format_1/whole/*"))


def holds(opened, stored):
    if isinstance(stored, dict):
        return all(key in opened and holds(opened[key], stored[key]) for key in stored)
    if isinstance(stored, list):
        return len(opened) == len(stored) and all(map(holds, opened, stored))
    return opened == stored


@pytest.mark.parametrize("folder", STORED, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_build_its_task_and_its_kit_open_and_still_pass(folder):
    design, task = circuitc.load(folder).design, load_task(folder.with_suffix(".yaml"))
    assert holds(json.loads(design.to_json()), json.loads((folder / "circuit.json").read_bytes()))
    assert (task.name, task.require, task.layout) == (design.name, design.require, design.layout)
    if task.pdk == "kit":
        assert load_kit(task.pdk, task.folder) == design.kit
    assert circuitc.check(folder).passed


@pytest.mark.parametrize("folder", WHOLE, ids=lambda path: path.name)
def test_a_whole_build_of_format_1_passes_even_when_saved_again(folder, tmp_path):
    resave(copy := Path(shutil.copytree(folder, tmp_path / "build")))
    verdict = circuitc.check(copy, baseline=folder)
    assert verdict.passed, verdict.checks
    assert [verdict.checks[name].status for name in ("inputs", "report")] == ["n/a", "pass"]


@pytest.mark.parametrize(
    ("file", "old", "new"),
    [
        ("report.json", r'"mean": [\d.]+', '"mean": 0.999'),
        ("circuit.json", r'"gain": ', '"gain": -'),
        ("vectors.csv", r"(?s)(?<=\n)(.*?\n).*", r"\1"),
        ("vectors.csv", r"(?s)(?<=\n).*", r"\g<0>\g<0>"),
        ("testbench.sp", r"(?s).*", "junk"),
    ],
)
def test_a_damaged_build_of_format_1_fails(tmp_path, file, old, new):
    copy = Path(shutil.copytree(FOLDER / "format_1/whole/iris", tmp_path / "build"))
    edit(copy / file, old, new)
    assert circuitc.check(copy).failed
