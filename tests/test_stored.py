"""What users stored with any release still opens, whole. Never edit the files under stored/."""

import json
import shutil
from pathlib import Path

import pytest

import circuitc
from circuitc.kit import load_kit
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


def assert_migrated(opened, stored):
    """Takes from `stored` what format 2 has in another shape, once it has found it there."""
    for name, cell in stored["kit"]["cells"].items():
        stages = cell.pop("stages")
        for number, stage in enumerate(stages, 1):
            suffix, parts = f"_{number}" * (len(stages) > 1), opened["kit"]["cells"][name]["parts"]
            assert parts[f"load{suffix}"]["between"][0] == stage.pop("high")
            low = parts.get(f"source_low{suffix}", {}).get("between") or [
                parts[f"transistor{suffix}"]["source"]
            ]
            assert low[-1] == stage.pop("low")
            assert holds(opened["kit"]["cells"][name]["larger"], stage.pop("larger"))
            for key, ends in stage.items():
                part, value = ("transistor", key) if key in ("width", "length") else (key, "ohms")
                assert parts[part + suffix][value] == ends
                mark = stored["kit"]["marks"].pop(f"cells.{name}.stages.{number - 1}.{key}")
                assert opened["kit"]["marks"][f"cells.{name}.parts.{part}{suffix}.{value}"] == mark
    for part in stored["circuit"]["parts"]:
        part["kind"] = part.pop("model", part["kind"])
    groups = {part["group"] for part in stored["circuit"]["parts"]}
    assert {instance["name"] for instance in opened["circuit"]["instances"]} == groups


@pytest.mark.parametrize("folder", STORED, ids=lambda path: f"{path.parent.name}-{path.name}")
def test_a_build_its_task_and_its_kit_open_and_still_pass(folder):
    design, task = circuitc.load(folder).design, load_task(folder.with_suffix(".yaml"))
    opened, stored = (
        json.loads(design.to_json()),
        json.loads((folder / "circuit.json").read_bytes()),
    )
    if stored["format"] == 1:
        assert_migrated(opened, stored)
    assert holds(opened, stored)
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
