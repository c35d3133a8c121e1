from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import binomtest
from sklearn.datasets import load_breast_cancer, load_iris, load_wine
from sklearn.linear_model import LogisticRegression
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler

from circuitc.circuit.vectors import Vectors
from circuitc.frontend.holdout import fit_logistic, fit_threshold
from circuitc.goals.base import Response, Trial, Trials, Yield
from circuitc.goals.classes import yield_of
from circuitc.protocols import protocol_of
from circuitc.publish.summary import figure_lines, warning_lines
from circuitc.signoff.folder import judge, measure
from circuitc.signoff.interface import clipped_shares, off_foil
from circuitc.signoff.limits import low_yield
from circuitc.signoff.verdict import Figures, Verdict
from circuitc.spec.task import Requirements
from commands import edit


@pytest.fixture
def scored(iris_build):
    def score(labels, answers, groups=None):
        vectors, prints = (
            Vectors(labels, labels, labels, None, groups),
            Trial(slice(None), answers[None]),
        )
        trials = Trials(Response(answers, answers), prints, prints)
        scores = protocol_of(iris_build.design).goal.assess(vectors, trials, None)
        return Verdict(scores.checks(), Figures(scores=scores))

    return score


def test_guessing_and_the_commonest_class_are_no_better_than_chance(scored):
    labels = np.repeat([0, 1, 2], [80, 10, 10])
    lucky = np.where(np.arange(100) % 8 == 0, labels, np.arange(100) % 3)
    for answers, status in ((np.zeros(100, int), "fail"), (lucky, "fail"), (labels, "pass")):
        assert scored(labels, answers).checks["chance"].status == status


@pytest.mark.parametrize(("counts", "untested"), [((54, 6, 0), 1), ((60, 0, 0), 2)])
def test_a_constant_answer_fails_where_a_class_has_no_test_row(scored, counts, untested):
    verdict = scored(np.repeat([0, 1, 2], counts), np.zeros(60, int))
    assert verdict.figures["untested"] == ["versicolor", "virginica"][-untested:]
    assert verdict.failed and "virginica" in verdict.checks["chance"].summary


def test_luck_on_a_few_subjects_is_not_skill(scored):
    subjects = np.repeat(np.arange(6), 50)
    labels, answers = subjects % 2, np.array([0, 1, 0, 1, 1, 0])[subjects]
    assert scored(labels, answers).passed and scored(labels, answers, subjects).failed
    assert scored(labels, labels, subjects).passed
    two = scored(labels[:100], labels[:100], subjects[:100]).checks["chance"]
    assert "need more groups" in two.findings[0]
    batches = np.arange(300) % 3  # Each holds both classes, so none is right by luck as a whole.
    assert scored(labels, answers, batches).passed


def test_the_accuracy_interval_counts_groups_where_there_are_any(scored):
    groups = np.repeat(np.arange(10), 20)
    labels, answers = groups % 3, np.where(groups < 8, groups % 3, -1)
    for given, trials in ((None, (160, 200)), (groups, (8, 10))):
        accuracy = scored(labels, answers, given).figures["accuracy"]
        wilson = binomtest(*trials).proportion_ci(method="wilson")
        assert (accuracy["low"], accuracy["high"]) == pytest.approx(wilson, abs=1e-4)


@pytest.mark.parametrize("good", [0, 37, 200])
def test_the_yield_interval_is_wilsons(good):
    found = yield_of(np.arange(200) < good, 1.0)
    assert (found.low, found.high) == pytest.approx(
        binomtest(good, 200).proportion_ci(method="wilson"), abs=1e-5
    )


@pytest.mark.parametrize(
    ("require", "first", "ready"),
    [({}, "NOT READY", False), ({"accuracy": 0.9, "yield": 0.3}, "LOW YIELD", True)],
)
def test_a_low_yield_is_said_first_even_where_the_task_accepts_it(
    iris_build, require, first, ready
):
    made = Yield(accuracy=0.9, share=0.41, low=0.38, high=0.44, instances=1000)
    scores = replace(iris_build.compiled.verdict.measured.scores, yield_=made)
    figures = Figures(low_yield=low_yield(Requirements(**require), made), scores=scores)
    assert (next(warning_lines(figures))[0], Verdict({}, figures).ready) == (first, ready)


def test_a_circuit_that_answers_nothing_has_no_yield(build_copy):
    edit(build_copy / "circuit.json", r'"margin": [\d.]+', '"margin": 5')
    figures = judge(measure(build_copy)).figures
    assert figures["accuracy"]["nominal"] == 0 and "yield" not in figures


def test_accuracy_on_a_few_rows_is_not_set_beside_that_on_all(iris_build):
    figures = iris_build.compiled.verdict.measured
    assert "in ngspice" in dict(figure_lines(figures))["accuracy"]
    lines = dict(figure_lines(replace(figures, rows=figures.rows | {"ngspice": 3})))
    assert "ngspice" not in lines["accuracy"] and lines["ngspice"] == "ran 3 of the 30 test rows"


def test_every_effect_is_measured_from_the_nominal_circuit(iris_build):
    report = iris_build.report
    for effect in report["effects"]:
        assert effect["accuracy"] + effect["cost"] == pytest.approx(report["accuracy"]["nominal"])


@pytest.mark.parametrize("load", [load_iris, load_wine, load_breast_cancer])
def test_logistic_regression_is_scikit_learns(load):
    x, y = load(return_X_y=True)
    theirs = make_pipeline(StandardScaler(), LogisticRegression(tol=1e-8)).fit(x[::2], y[::2])
    ours = fit_logistic(x[::2], y[::2], y.max() + 1)
    odds = np.exp(x @ np.transpose(ours.weights) + ours.biases)
    np.testing.assert_allclose(odds / odds.sum(1)[:, None], theirs.predict_proba(x), atol=0.01)


@pytest.mark.parametrize("seed", range(5))
def test_no_cut_beats_the_fitted_threshold(seed):
    rng = np.random.default_rng(seed)
    x, y = rng.integers(6, size=(40, 3)), rng.integers(3, size=40)
    cuts = (column > cut for column in x.T for cut in range(6))
    best = max(sum(np.bincount(y[s], minlength=1).max() for s in (side, ~side)) for side in cuts)
    assert (fit_threshold(x, y, 3).answers(x) == y).sum() == best


def test_the_clipped_share_counts_rows_beyond_either_end(iris_build):
    line = {"gain": 0.1, "offset": 0, "min": 0, "max": 1}
    pad = iris_build.design.inputs[0].model_copy(update=line)
    design = iris_build.design.model_copy(update={"inputs": (pad,)})
    values = np.tile([[-1.0], [0], [5], [10], [11]], 4)
    vectors = Vectors(values, values, np.zeros(5), values)
    assert clipped_shares(design, vectors) == {pad.port: 0.4}


def test_a_category_is_never_clipped(iris_build):
    line = {"gain": 2, "offset": -0.5, "min": 0, "max": 1, "category": "red"}
    pad = iris_build.design.inputs[0].model_copy(update=line)
    holdout = iris_build.design.holdout.model_copy(update={"columns": (f"{pad.feature} = red",)})
    design = iris_build.design.model_copy(update={"inputs": (pad,), "holdout": holdout})
    values = np.array([[0.0], [1.0]])
    assert clipped_shares(design, Vectors(values, values, np.zeros(2), values)) == {pad.port: 0}


def test_sensors_that_give_volts_need_only_a_meter_off_the_foil(iris_build):
    design = iris_build.design
    assert "gain, offset and clipping" in iris_build.report["off_foil"][0]
    direct = [pad.model_copy(update={"gain": 1, "offset": 0}) for pad in design.inputs]
    assert off_foil(protocol_of(design.model_copy(update={"inputs": direct}))) == [
        "a voltmeter that resolves 10 mV for 3 outputs"
    ]
