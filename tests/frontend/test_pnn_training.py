import numpy as np
import pytest
import torch
from sklearn.datasets import load_iris

import circuitc
from circuitc.circuit.parts import Transistor
from circuitc.frontend.pnn.solver import OperatingPoints, Trial
from circuitc.sim import variation
from circuitc.sim.bench import Bench
from circuitc.sim.dc import LANES, Effort, in_blocks
from circuits import random_network

QUICK = {"type": "pnn", "hidden": [3], "steps": 150, "restarts": 2}
IRIS = {"name": "iris", "data": {"source": "sklearn:iris"}, "network": QUICK}


@pytest.mark.parametrize("cell", ["inverter", "ptanh", "divider"])
def test_gradients_match_finite_differences(kit, cell):
    rng = np.random.default_rng(0)
    network = random_network(kit, 2, (2, 2), cell, cell)
    shape = network.topology
    bench = Bench(shape.template, kit, kit.variation.model_copy(update={"source_resistance": 1e4}))
    prints = variation.draw(shape.template, kit, bench.conditions, LANES, rng)
    by_lane = in_blocks(bench.factors(prints).T).astype(np.float32)
    trial = Trial(shape, bench, by_lane, Effort(tolerance=3e-5), 0.0, bench.outputs)
    sources = bench.sources(rng.random((1, LANES, 3)), bench.as_drawn.supply)
    point = [
        torch.tensor(x, dtype=torch.float32, requires_grad=True)
        for x in (network.values[None], sources)
    ]

    def losses(values, sources):
        volts, watts, _ = OperatingPoints.apply(values, sources, trial)
        return volts.double().square().sum(), watts.double().log().sum()

    for which, loss in enumerate(losses(*point)):
        gradients = torch.autograd.grad(loss, point, retain_graph=True)
        for moved, gradient in enumerate(gradients):
            # Along the gradient's signs, so that every entry adds to the slope and none can hide.
            step = 1e-3 * gradient.sign() * (point[0].detach() if moved == 0 else 1)
            ends = [
                [x + sign * step if i == moved else x for i, x in enumerate(point)]
                for sign in (1, -1)
            ]
            difference = (losses(*ends[0])[which] - losses(*ends[1])[which]).item() / 2
            assert (gradient * step).sum().item() == pytest.approx(difference, rel=0.02)


def test_the_circuit_is_accurate_at_every_stage(iris_build):
    accuracy = iris_build.report["accuracy"]
    assert (
        min(accuracy[stage] for stage in ("trained", "nominal", "ngspice", "after_layout")) >= 0.9
    )
    assert accuracy["mean"] >= 0.85 and iris_build.report["area_mm2"] < 200


def test_test_rows_steer_nothing(tmp_path):
    x, y = load_iris(return_X_y=True)
    task = {"network": QUICK | {"steps": 20}}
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
    network = QUICK | {"activation": cell, "negation": cell}
    build = circuitc.compile(IRIS | {"network": network, "conditions": "paper"}, tmp_path)
    assert build.passed and build.report["accuracy"]["mean"] > 0.8


def test_auto_adds_a_hidden_layer_where_the_task_needs_one(tmp_path):
    x = np.random.default_rng(0).uniform(-1, 1, (600, 2))
    task = {"network": {"type": "pnn", "steps": 300, "restarts": 4}, "conditions": "paper"}
    build = circuitc.compile(task, tmp_path, data=(x, (x.prod(axis=1) > 0).astype(int)))
    assert build.report["training"]["hidden"] and build.report["accuracy"]["mean"] > 0.85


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
    depths = {
        part.group[:2] for part in build.design.circuit.all(Transistor) if part.role == "activation"
    }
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
