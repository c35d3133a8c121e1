"""What users stored with any release still opens, whole. Never edit the files under stored/."""

import json
from pathlib import Path

import pytest

import circuitc
from circuitc.process.kit import load_kit
from circuitc.spec.task import load_task

STORED = sorted((Path(__file__).parent / "stored").glob("*/?nn"))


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
