from pathlib import Path

import pytest

import circuitc

EXAMPLES = sorted((Path(__file__).parent.parent / "examples").glob("*.yaml"))


@pytest.mark.parametrize("task", EXAMPLES, ids=lambda task: task.stem)
def test_each_example_passes_sign_off(task, tmp_path):
    build = circuitc.compile(task, tmp_path)
    assert build.passed, build.report["check_details"]
    is_ready = task.stem != "iris_paper"  # Its yield is low.
    if task.stem == "digits_printed":  # Its yield is near a half, on either side by machine.
        is_ready = build.report["yield"]["low"] >= 0.5
    assert build.report["ready"] == is_ready
    assert (tmp_path / "lab.zip").exists() == bool(build.design.kit.geometry and is_ready)
    if task.stem == "iris":
        assert build.report["area_mm2"] < 200 and build.report["accuracy"]["mean"] > 0.9
