from dataclasses import replace
from functools import reduce
from operator import getitem

import numpy as np
import pytest

import circuitc
from circuitc.circuit.design import Design
from circuitc.signoff.baseline import looser_rules, other_task
from circuitc.signoff.folder import measure
from circuitc.spec.task import Requirements
from commands import edit

REQUIRE = {"accuracy": 0.8, "yield": 0.5, "power": 1e-3, "area": 1e-3, "settling": 1}


@pytest.fixture(scope="module")
def built(iris_build):
    return measure(iris_build.folder)


def test_a_baseline_catches_a_regression(iris_build, build_copy):
    assert circuitc.check(build_copy, iris_build.folder).checks["baseline"].status == "pass"
    edit(build_copy / "circuit.json", r'"threshold": 0.02,', '"threshold": 0.2,')
    (finding,) = circuitc.check(build_copy, iris_build.folder).checks["baseline"].findings
    assert finding.startswith("accuracy is")
    (finding,) = circuitc.check(iris_build.folder, build_copy).checks["baseline"].findings
    assert finding.startswith("conditions.threshold is 0.02, which is looser")


@pytest.mark.parametrize(
    ("key", "factor"),
    [
        ("margin", 0.5),
        ("margin", -1),
        ("require.accuracy", 0.9),
        ("require.yield", 0.9),
        ("require.power", 2),
        ("require.area", 2),
        ("require.settling", 2),
        ("conditions.tolerance", 0.5),
        ("conditions.lifetime", 0.5),
        ("conditions.meter_resistance", 10),
        ("kit.geometry.rules.clearance", 0.5),
        ("kit.geometry.layers.metal.space", 0.5),
        ("kit.geometry.pads.width", 0.5),
        ("kit.transistor.max_gate_source", 2),
        ("kit.transistor.length.0", 0.5),
        ("kit.inks.high.squares.1", 2),
    ],
)
def test_a_looser_rule_is_named_and_a_stricter_one_passes(built, key, factor):
    strict = built.design.model_copy(update={"require": Requirements(**REQUIRE)})
    stored = strict.model_dump(mode="json", by_alias=True)
    *path, last = (int(part) if part.isdigit() else part for part in key.split("."))
    reduce(getitem, path, stored)[last] *= factor
    loose = Design.model_validate(stored)
    (finding,) = looser_rules(strict, loose)
    assert finding.startswith(f"{key} is ") and not list(looser_rules(loose, strict))


def test_deleted_requirements_are_named(built):
    strict = built.design.model_copy(update={"require": Requirements(**REQUIRE)})
    gone = [finding.split()[0] for finding in looser_rules(strict, built.design)]
    assert gone == [f"require.{key}" for key in REQUIRE]


@pytest.mark.parametrize("holdout", [{}, {"holdout": None}], ids=["format 2", "format 1"])
def test_another_task_or_other_test_rows_do_not_compare(built, holdout):
    design, rows = built.design, built.vectors

    def against(design, other_rows):
        return other_task(built.design.model_copy(update=holdout), rows, design, other_rows)

    assert against(design, rows) is None
    assert "another task" in against(design.model_copy(update={"classes": ("a", "b", "c")}), rows)
    renamed = design.holdout.model_copy(update={"columns": tuple("abcd")})
    assert "another task" in against(design.model_copy(update={"holdout": renamed}), rows)
    assert "other test rows" in against(design, rows.sample(20))
    assert "other test rows" in against(design, replace(rows, values=rows.values + 0.1))
    assert "other test rows" in against(design, replace(rows, labels=np.roll(rows.labels, 1)))
