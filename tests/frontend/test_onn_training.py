from dataclasses import replace
from functools import cache

import numpy as np
import pytest
import torch
from hypothesis import given
from hypothesis import strategies as st

from circuitc.circuit.design import columns_of, drive
from circuitc.circuit.graph import MAX_PORTS
from circuitc.circuit.verify import connection_faults, range_faults
from circuitc.compute.lanes import LANES
from circuitc.errors import InputError
from circuitc.frontend.onn import as_trained, phase_model, stages, synthesize, training, untrained
from circuitc.frontend.onn.circuit_model import CircuitModel
from circuitc.frontend.onn.lower import ballast
from circuitc.frontend.onn.network import INLET
from circuitc.frontend.onn.problem import pose
from circuitc.frontend.onn.warping import warped
from circuitc.progress import silent
from circuitc.protocols import protocol_of
from circuitc.protocols.phases.readout import wrapped
from sets import loaded


def problem_for(pdk="ideal_ring", classes=(0, 1), resize=3, variation=None, **network):
    data = {"source": "sklearn:digits", "classes": classes, "resize": resize}
    settings = {"data": data, "network": {"type": "onn", **network}, "pdk": pdk}
    return pose(*loaded(settings | {"conditions": "paper", "variation": variation or {}}))


def trained(problem, scratch, progress=silent):
    return synthesize(problem.task, problem.kit, problem.dataset, progress, scratch).printable()


def assert_gradient_matches_differences(learner, model, rows):
    def loss():
        phases = learner.phases(model, rows.values[:LANES], np.random.default_rng(0))
        return (phases + 1).cos().double().mean()

    loss().backward()
    for parameter in (learner.weights.strengths, learner.weights.amplitudes):
        direction, ends = parameter.grad / parameter.grad.norm(), []
        with torch.no_grad():
            for step in (2e-3, -4e-3):
                parameter += step * direction
                ends.append(loss().item())
            parameter += 2e-3 * direction
        assert (ends[0] - ends[1]) / 4e-3 == pytest.approx(parameter.grad.norm().item(), rel=0.05)


@pytest.mark.parametrize("pdk", ["ideal_ring", "egt"])
def test_the_circuits_gradient_matches_finite_differences(pdk):
    problem = problem_for(pdk, architecture="memory", variation={"tolerance": 0})
    learner = untrained(problem)
    given = (problem.kit, problem.conditions, problem.response.frequency, problem.recipe)
    model = CircuitModel(learner.weights.as_network(), *given, clip=False)
    assert_gradient_matches_differences(learner, model, problem.train)


def test_the_phase_models_gradient_matches_finite_differences(monkeypatch):
    monkeypatch.setattr(phase_model, "clip_factors", lambda *_: np.ones(LANES, np.float32))
    problem = problem_for(architecture="memory")
    learner = untrained(problem)
    model = stages(problem)[0].model(learner.weights.as_network())
    assert_gradient_matches_differences(learner, model, problem.train)


@cache
def printed_problem():
    return problem_for("egt", architecture="memory")


@given(seed=st.integers(0, 1000), size=st.floats(0.01, 1e4))
def test_no_parameters_overload_a_ring_or_leave_the_printable_range(seed, size):
    learner, rng = untrained(printed_problem()), np.random.default_rng(seed)
    for parameter in learner.weights.parameters():
        parameter.data = torch.tensor(rng.normal(0, size, parameter.shape)).float()
    learner.weights.project()
    network = learner.weights.as_network()
    assert (network.conductance >= 0).all() and (ballast(network, network.conductance) > 0).all()
    assert abs(network.drives).max() <= printed_problem().ring.max_drive * 1.0001
    design = as_trained(printed_problem(), learner).printable()
    assert not [*connection_faults(design.circuit), *range_faults(design.circuit, design.kit)]


def test_hebb_joins_inlets_of_pixels_that_agree_and_taps_of_those_that_differ():
    problem = problem_for(architecture="memory", rule="hebbian", resize=3)
    network = untrained(problem).weights.as_network()
    pixels = network.features[[network.sources, network.targets]]
    agree = (problem.patterns[:, pixels[0]] == problem.patterns[:, pixels[1]]).mean(axis=0)
    assert set(agree[network.taps == INLET]) == {1} and set(agree[network.taps != INLET]) == {0}
    assert untrained(problem).weights.strengths.numel() == 1


@pytest.mark.parametrize("architecture", ["feedforward", "winner_take_all", "head", "layered"])
def test_each_architecture_tells_three_digits_apart_on_the_circuit(architecture, tmp_path):
    hidden = {"hidden": 8} if architecture in ("head", "layered") else {}
    effort = {"steps": 300, "tuning_steps": 2, "resistors": 250}
    problem = problem_for(classes=(0, 1, 4), resize=4, architecture=architecture, **effort | hidden)
    design, rows = trained(problem, tmp_path), problem.dataset.validation
    values = rows.values[:, columns_of(design.inputs, problem.inputs)]
    answers = protocol_of(design).respond(drive(design.inputs, values)).answers
    roles = [part.role for part in design.circuit.parts]
    assert np.mean(answers == rows.labels) > 0.85 and roles.count("coupling") <= 250
    assert ("buffer stage" in roles) == (architecture == "layered")
    assert bool(design.oscillation.head) == (architecture == "head")


def test_pruning_a_full_network_spares_what_leads_to_the_output():
    weights = untrained(problem_for(resize=6, coupling="full")).weights
    weights.strengths.data[:] = 1
    weights.prune(200)
    network = weights.as_network()
    assert (network.targets == network.outputs[0]).sum() == 36 * 3


def test_a_warp_is_an_affine_map_of_the_image():
    ramp = np.tile(np.linspace(1, 2, 10, dtype=np.float32), (500, 6))
    change = (warped(ramp, (6, 10), np.random.default_rng(0)) - ramp).reshape(-1, 6, 10)
    pixels = change * 9
    assert abs(np.diff(pixels, 2, axis=1)).max() < 1e-4 > abs(np.diff(pixels, 2, axis=2)).max()
    assert pixels.mean(axis=(1, 2)).std() == pytest.approx(0.02 * 10, rel=0.1)
    assert (warped(ramp[:, :1], (1, 1), np.random.default_rng(0)) == 1).all()


def test_the_phase_model_foresees_the_circuit(tmp_path):
    problem = problem_for(resize=4, steps=100)
    learner, (first, second) = untrained(problem), stages(problem)
    training.fit(learner, first, problem.train, 0, silent, tmp_path / "saved.npz")
    network, rows = learner.weights.as_network(), problem.train.values[: 2 * LANES]
    guess, truth = (
        learner.phases(stage.model(network), rows, np.random.default_rng(0)).detach().numpy()
        for stage in (first, second)
    )
    assert np.median(abs(wrapped(guess - truth))) < np.radians(15)


@pytest.mark.parametrize("last", [("Training on phases", 23), ("Tuning on the circuit", 2)])
def test_a_killed_training_resumes_to_the_same_design(tmp_path, monkeypatch, last):
    monkeypatch.setattr(training, "SECONDS_BETWEEN_SAVES", 0)
    problem, seen = problem_for(resize=3, steps=40, tuning_steps=4, resistors=30), []

    def kill(label, done, _):
        if (label, done) == last:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trained(problem, tmp_path / "killed", kill)
    resumed = trained(problem, tmp_path / "killed", lambda *step: seen.append(step[:2]))
    assert seen[0] == (last[0], last[1] + 1)
    assert resumed.to_json() == trained(problem, tmp_path / "whole").to_json()


def test_test_rows_steer_nothing(tmp_path):
    problem = problem_for(steps=20, tuning_steps=1)
    test = problem.dataset.test
    other = replace(problem.dataset, test=replace(test, labels=1 - test.labels))
    assert trained(problem, tmp_path / "a") == trained(replace(problem, dataset=other), tmp_path)


def test_input_rings_are_dropped_until_ngspice_can_take_the_ports(tmp_path, monkeypatch):
    monkeypatch.setattr("circuitc.frontend.onn.problem.MAX_PORTS", 12)
    design = trained(problem_for(resize=4, steps=50, tuning_steps=0), tmp_path)
    assert len(design.circuit.ports) == 12 < MAX_PORTS


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"architecture": "binary", "classes": (0, 1, 2)}, "has 3 classes"),
        ({"taps": [3, 8]}, "nodes 1 to 7"),
        ({"time": "1 s"}, "must lie from"),
        ({"variation": {"sensor_noise": "1 mV"}}, "applies to a pNN"),
        ({"pdk": "egt", "classes": None, "resize": 8, "architecture": "head"}, "substrate"),
    ],
)
def test_the_impossible_is_refused_before_training(settings, cause):
    with pytest.raises(InputError, match=cause):
        untrained(problem_for(**settings))
