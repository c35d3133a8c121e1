from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from sklearn.datasets import load_iris

import circuitc
from circuitc.data import Rows, load_dataset
from circuitc.frontend.pnn import pose, synthesize
from circuitc.frontend.pnn.costs import Area
from circuitc.frontend.pnn.model import Model
from circuitc.frontend.pnn.screening import folds_of
from circuitc.kit import load_kit
from circuitc.progress import silent
from circuitc.sim.nodal import Effort
from circuitc.spec.document import Document
from circuitc.spec.task import parse_task
from circuits import random_network
from sets import loaded

QUICK = {"type": "pnn", "hidden": [3], "steps": 150, "restarts": 2}
IRIS = {"name": "iris", "data": {"source": "sklearn:iris"}, "network": QUICK}


def auto_on(x, y):
    settings = {"data": {"source": "rows"}, "network": {"type": "pnn"}}
    task, kit = parse_task(Document(settings, Path("task"))), load_kit("egt")
    return synthesize(task, kit, load_dataset(task, kit, {"source": (x, y)}), silent).printable()


@pytest.mark.parametrize("cell", ["inverter", "ptanh", "divider"])
def test_gradients_match_finite_differences(cell):
    network = QUICK | {"activation": cell, "negation": cell}
    problem = pose(*loaded(IRIS | {"network": network, "variation": {"source_resistance": 1e4}}))
    rng, rows = np.random.default_rng(0), problem.dataset.train
    model = Model(problem, problem.topology((2, 2)), rng)
    batch = model.feed.batch(rows, model.feed.picks(rows, 64), severity=1)
    batch = batch._replace(factors=batch.factors.astype(float), features=batch.features / 4)
    point, prices = model.parameters.start(1, rng), np.array([0.3])

    def trained(rows):
        networks = model.networks(rows, None)
        trial = model.run(networks, batch, 0.05, Effort())
        return trial.loss + prices * np.log(trial.watts), model.backward(
            networks, batch, trial, prices
        )

    def settling(rows):
        costs, gradient = model.costs(model.networks(rows, None), np.array([[0, 1]]))
        return np.log(costs[:, 1]), gradient

    for objective in (trained, settling):
        gradient = objective(point)[1]
        for entries in (
            slice(model.parameters.gains.start),
            slice(model.parameters.gains.start, None),
        ):
            # Along the gradient's signs, so that every entry adds to the slope and none can hide.
            step = np.zeros_like(point)
            step[:, entries] = 1e-5 * np.sign(gradient[:, entries])
            difference = (objective(point + step)[0] - objective(point - step)[0]) / 2
            assert (gradient * step).sum() == pytest.approx(difference.item(), rel=0.02)


def test_the_area_gradient_matches_finite_differences(kit):
    shape, values = random_network(kit, 0, hidden=(3, 2))
    area, present = Area(shape, 0.03), np.isfinite(values)[None]
    area._slopes[:] = 0  # training leaves out that a larger value is a larger part
    logs = np.log(np.where(present, values, 1))
    step = 1e-4 * np.sign(gradient := area(logs, present)[1])
    difference = (area(logs + step, present)[0] - area(logs - step, present)[0]) / 2
    assert (gradient * step).sum() == pytest.approx(difference.item(), rel=1e-3)


def test_the_circuit_is_accurate_at_every_stage(iris_build):
    accuracy = iris_build.report["accuracy"]
    assert (
        min(accuracy[stage] for stage in ("trained", "nominal", "ngspice", "after_layout")) >= 0.9
    )
    assert accuracy["mean"] >= 0.85 and iris_build.report["area_mm2"] < 200


@pytest.mark.parametrize("hidden", [[3], "auto"])
def test_test_rows_steer_nothing(tmp_path, hidden):
    x, y = load_iris(return_X_y=True)
    task = {"network": QUICK | {"steps": 20, "hidden": hidden}}
    first, second = (
        circuitc.compile(task, tmp_path / str(i), data=(x[::2], y[::2]), test=test).design
        for i, test in enumerate([(x[1::2], y[1::2]), (9 * x[1::4], y[::-4])])
    )
    assert (first.circuit, first.inputs) == (second.circuit, second.inputs)


@pytest.mark.parametrize(
    ("limit", "figure", "unit", "share"),
    [
        ("power", "power_w", 1, 0.4),
        ("area", "area_mm2", 1e-6, 0.75),
        ("settling", "settling_s", 1, 0.3),
    ],
)
def test_a_limit_steers_training(iris_build, tmp_path, limit, figure, unit, share):
    most = share * iris_build.report[figure]
    task = IRIS | {"network": QUICK | {"steps": 300}, "require": {limit: most * unit}}
    report = circuitc.compile(task, tmp_path).report
    assert report[figure] <= most and report["passed"] and report["accuracy"]["mean"] > 0.8


@pytest.mark.parametrize("cell", ["ptanh", "divider"])
def test_the_other_cells_compile_and_sign_off(tmp_path, cell):
    network = {"type": "pnn", "hidden": [3], "activation": cell, "negation": cell}
    build = circuitc.compile(IRIS | {"network": network, "conditions": "paper"}, tmp_path)
    assert build.passed and build.report["accuracy"]["mean"] > 0.8


def test_auto_adds_a_hidden_layer_where_the_task_needs_one(tmp_path):
    x = np.random.default_rng(0).uniform(-1, 1, (600, 2))
    task = {"network": {"type": "pnn", "steps": 300, "restarts": 4}, "conditions": "paper"}
    build = circuitc.compile(task, tmp_path, data=(x, (x.prod(axis=1) > 0).astype(int)))
    assert build.report["training"]["hidden"] and build.report["accuracy"]["mean"] > 0.85


def test_auto_keeps_a_plain_crossbar_where_that_is_enough():
    x = np.random.default_rng(0).uniform(-1, 1, (200, 2))
    x = x[abs(x[:, 0]) > 0.3]
    assert auto_on(x, x[:, 0] > 0).training["hidden"] == []


def test_auto_does_not_report_what_it_memorised_as_validation():
    rng = np.random.default_rng(0)
    design = auto_on(rng.normal(size=(100, 12)), rng.integers(2, size=100))
    assert design.training["validation"]["accuracy"] < 0.68


@given(st.integers(0, 999), st.integers(2, 6))
def test_folds_keep_groups_together_and_spread_each_class(seed, count):
    rng = np.random.default_rng(seed)
    groups = rng.permutation(np.arange(60).repeat(rng.integers(1, 4, 60)))
    labels = rng.integers(3, size=60)[groups]
    folds = folds_of(Rows(labels[:, None], labels, groups), count, rng)
    assert len(set(zip(groups, folds, strict=True))) == 60
    for label in range(3):
        own = dict(zip(groups[labels == label], folds[labels == label], strict=True))
        assert np.ptp(np.bincount(list(own.values()), minlength=count)) <= 1


def test_balance_finds_a_rare_class_and_volts_stay_as_they_are(tmp_path):
    rng = np.random.default_rng(0)
    y = (np.arange(2000) % 20 == 0).astype(int)
    x = rng.normal(0.4 + 0.1 * y[:, None], 0.1, (2000, 2)).clip(0, 1)
    recalls = []
    for balance in (False, True):
        task = {"data": {"volts": True}, "network": QUICK | {"hidden": [], "balance": balance}}
        report = circuitc.compile(task, tmp_path, data=(x, y)).report
        assert {(pad["gain"], pad["offset"]) for pad in report["inputs"]} == {(1, 0)}
        recalls.append(report["recall"]["1"])
    assert recalls[1] > recalls[0] + 0.25


def test_two_hidden_layers(tmp_path):
    build = circuitc.compile(IRIS | {"network": QUICK | {"hidden": [3, 3], "steps": 300}}, tmp_path)
    depths = {cell.name[:2] for cell in build.design.circuit.instances if cell.role == "activation"}
    assert build.passed and depths == {"h1", "h2"}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"network": QUICK | {"hidden": [64, 64, 64]}}, "network.hidden: needs 8,640 weights"),
        ({"require": {"area": "1 mm^2"}}, "require.area: the pads alone"),
        ({"network": QUICK | {"activation": "ptan"}}, 'did you mean "ptanh"'),
        ({"pdk": "etg"}, 'pdk: .*did you mean "egt"'),
    ],
)
def test_the_impossible_is_refused_before_training(tmp_path, change, message):
    steps = []
    with pytest.raises(circuitc.InputError, match=message):
        circuitc.compile(
            IRIS | change, tmp_path / "build", progress=lambda *step: steps.append(step)
        )
    assert not steps and not (tmp_path / "build").exists()
