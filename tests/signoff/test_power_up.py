"""An ONN's answers owe nothing to a row's position or to power-up, and ngspice is asked once."""

import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris

import circuitc
from circuitc.circuit.vectors import Vectors
from circuitc.process.conditions import Conditions
from circuitc.protocols import protocol_of
from circuitc.protocols.phases.agreement import AGREEMENT, agreement, runs_for
from circuitc.protocols.phases.bench import PhaseReading
from circuitc.protocols.phases.readout import wrapped
from circuitc.publish.summary import figure_lines
from circuitc.sweep.plot import pareto_plot
from circuitc.sweep.results import Outcome, pareto_front

X, Y = load_iris(return_X_y=True)
NOISE = np.random.default_rng(0).uniform(X.min(axis=0), X.max(axis=0), X.shape)


@pytest.fixture(scope="module")
def rings(tmp_path_factory):
    """Every other row is a test row, so that some depend on power-up."""
    network = {"type": "onn", "steps": 300, "tuning_steps": 5, "ngspice_images": 2}
    task = {"name": "rings", "network": network, "pdk": "ideal_ring"}
    rows = {"data": (X[::2], Y[::2]), "test": (X[1::2], Y[1::2])}
    return circuitc.compile(task, tmp_path_factory.mktemp("rings"), **rows)


def reading_of(design, degrees, periods_to_lock=1):
    runs = np.radians(degrees)
    return PhaseReading(
        protocol_of(design).goal,
        design.oscillation.periods,
        runs,
        np.broadcast_to(periods_to_lock, runs.shape),
    )


def test_a_rows_answer_does_not_depend_on_the_other_rows(rings):
    whole, order = rings.answers(NOISE), np.random.default_rng(1).permutation(len(NOISE))
    assert 0 < whole.decided.sum() < len(NOISE)
    for rows in (order, order[:7], order[:1], np.arange(len(NOISE))[::-1]):
        part = rings.answers(NOISE[rows])
        assert np.array_equal(part.classes, whole.classes[rows])
        assert np.array_equal(part.decided, whole.decided[rows])
        np.testing.assert_allclose(part.outputs, whole.outputs[rows], atol=1e-5)


def test_a_row_that_depends_on_power_up_is_undecided_everywhere(rings):
    report, answers = rings.report, rings.answers(X[1::2])
    undecided = report["power_ups"]["undecided"]
    assert rings.passed and undecided and not answers.decided[undecided].any()
    right = np.mean(answers.decided & (answers.classes == Y[1::2]))
    assert right == rings.score(X[1::2], Y[1::2]) == report["accuracy"]["nominal"]
    assert right == pytest.approx(report["accuracy"]["mean"])
    assert f"{len(undecided)} undecided" in report["check_details"]["rings"]["summary"]
    summary = dict(figure_lines(rings.compiled.verdict.measured))["power-ups"]
    page = (
        (rings.folder / "report.html")
        .read_text()
        .partition('id="timing"')[2]
        .partition("</table>")[0]
    )
    assert all(f"{len(undecided)} undecided" in text for text in (summary, page))


def test_the_bench_test_takes_no_row_that_depends_on_power_up(rings):
    protocol = protocol_of(rings.design)
    outputs = np.radians([[0, 180, 180], [0, 90, 180], [180, 0, 180], [180, 180, 0]])
    vectors = Vectors(np.zeros((4, len(rings.design.inputs))), outputs, np.array([0, 0, 1, 2]))
    assert protocol.bench_test(vectors).rows == [0, 2, 3]
    assert protocol.bench_test(vectors, avoid=[0, 3]).rows == [1, 2]


def test_such_a_row_is_undecided_on_every_print(rings):
    first, second = [0, 180, 180], [180, 0, 180]
    nominal = reading_of(rings.design, [[first, first], [first, second]])
    drive = np.full((2, len(rings.design.inputs)), 0.1)
    varied = rings.design.model_copy(update={"conditions": Conditions(tolerance=1e-3)})
    answers = protocol_of(varied).bench.printed_answers(drive, nominal, 4)
    assert answers.shape == (2, 2) and (answers[:, 0] >= 0).all() and (answers[:, 1] == -1).all()


def test_several_locked_states_are_found_whether_or_not_the_answer_changes(rings):
    same, shifted, other = [0, 179, 180], [0, -179, 120], [180, 0, 180]
    reading = reading_of(rings.design, [[same, same], [same, shifted], [same, other]])
    assert reading.answers.tolist() == [0, 0, -1]
    assert reading.has_several_states.tolist() == [False, True, True]
    assert reading.steady[1].tolist() == [True, True, False]


def test_ngspice_half_a_turn_off_fails_and_is_not_asked_again(rings, tmp_path, monkeypatch):
    wrong = tmp_path / "ngspice"
    wrong.write_text(
        f"#!/bin/sh\necho run >> {tmp_path}/runs\n"
        "sed 's/ph(phasor/ph(-phasor/' deck.sp > wrong.sp\n"
        f"exec {shutil.which('ngspice')} --batch wrong.sp\n"
    )
    wrong.chmod(0o755)
    monkeypatch.setenv("PATH", f"{tmp_path}{os.pathsep}{os.environ['PATH']}")
    found = circuitc.check(rings.folder).checks["ngspice"]
    assert found.status == "fail" and "gives another answer" in found.findings[-1]
    assert (tmp_path / "runs").read_text().split() == ["run", "run"]


@pytest.mark.parametrize(
    ("ours", "answer", "theirs", "finding"),
    [
        ([np.nan] * 3, -1, [0, 180, 180], "no phase could be compared"),
        ([0, 180, 180], 0, [np.nan] * 3, "gives no phases"),
        ([0, 180, 180], 0, [6, 180, 180], "is at 6.0°"),
        ([np.nan, np.nan, 180], 0, [180, 0, 180], "gives another answer"),
    ],
)
def test_what_fails_the_agreement(rings, ours, answer, theirs, finding):
    claims = np.radians([ours]), np.array([answer])
    found = agreement(
        protocol_of(rings.design).goal, np.array([0]), *claims, np.radians([theirs]), "ngspice"
    )
    assert found.status == "fail" and [finding in line for line in found.findings] == [True]


def test_the_wires_are_tried_on_the_row_that_locks_last(rings):
    reading = reading_of(rings.design, np.zeros((3, 4, 3)), np.array([5, 20, 9])[:, None, None])
    assert runs_for(reading, np.arange(3), is_wired=True)[0].tolist() == [1]


def test_a_sample_with_nothing_to_compare_gets_a_row_that_has(rings):
    reading = reading_of(rings.design, np.zeros((3, 4, 3)), np.array([999, 999, 9])[:, None, None])
    assert runs_for(reading, np.arange(1), is_wired=False)[0].tolist() == [0, 2]


def test_validation_figures_put_an_onn_on_the_pareto_front(rings):
    validation = rings.report["training"]["validation"]
    assert validation["accuracy"] > 0.6
    assert validation["power_w"] == pytest.approx(rings.report["power_w"], rel=0.1)
    worse = rings.report | {"training": {"validation": validation | {"accuracy": 0.5}}}
    outcomes = [Outcome({}, "a", rings.report), Outcome({}, "b", worse)]
    assert pareto_front(outcomes).tolist() == [True, False]
    assert pareto_plot(outcomes).startswith(b"\x89PNG")


def test_the_nominal_circuit_is_solved_at_a_step_that_no_longer_moves_its_phases():
    design = circuitc.load(Path(__file__).parents[1] / "stored/format_1/onn").design
    bench, finer = protocol_of(design).bench, protocol_of(design).bench
    finer.nominal = finer._nominal(1024)
    drive = np.random.default_rng(0).uniform(0, np.pi, (8, len(design.inputs)))
    apart = wrapped(bench.measure(drive).runs - finer.measure(drive).runs)
    assert 0 < abs(apart).max() < AGREEMENT / 2
