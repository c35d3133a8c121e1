from functools import reduce
from operator import getitem

import pytest

import circuitc
from circuitc.protocols.levels import diagnosis
from circuitc.signoff.folder import check_documents
from circuitc.signoff.report import Report
from rewrites import editing


@pytest.fixture(scope="module")
def measured(iris_build):
    verdict = circuitc.check(iris_build.folder)
    del verdict.checks["report"]
    return verdict


@pytest.fixture
def findings(iris_build, measured, build_copy):
    """After a change to one dotted key of report.json. A change to None deletes the key."""

    def after(key, change):
        *path, last = (int(part) if part.isdigit() else part for part in key.split("."))
        with editing(build_copy / "report.json") as report:
            section = reduce(getitem, path, report)
            if (changed := change(section[last])) is None:
                del section[last]
            else:
                section[last] = changed
        return check_documents(build_copy, Report(iris_build.design, measured)).findings

    return after


FIGURES = [
    *("accuracy.mean", "accuracy.low", "accuracy.logistic", "accuracy.ngspice", "yield.share"),
    *("power_w", "area_mm2", "recall.setosa", "confusion.0.0", "inputs.0.gain", "margin_v"),
    *("effects.0.accuracy", "faults.mean", "power_by_part.0.watts", "rows.test"),
]


@pytest.mark.parametrize("key", FIGURES)
def test_an_edited_figure_is_named(findings, key):
    (finding,) = findings(key, lambda value: value * 0.93)
    assert finding.startswith(f"report.json: {key} is ")


@pytest.mark.parametrize(
    "key", ["accuracy.mean", "off_foil", "clipped", "checks.lvs", "files", "passed", "ready"]
)
@pytest.mark.parametrize(
    "junk", [None, "junk", [[]], 10**400, float("nan")], ids=lambda x: str(x)[:5]
)
def test_a_deleted_or_junk_key_fails(findings, key, junk):
    assert findings(key, lambda _: junk)


def test_another_machines_rounding_passes(findings):
    assert not findings("accuracy.mean", lambda mean: mean - 3 / 30_000)
    assert not findings("yield.share", lambda share: share - 0.002)
    assert not findings("power_w", lambda watts: watts * (1 + 1e-4))
    assert not findings("ngspice_error_v", lambda volts: volts * 3)
    assert not findings("faults.worst", lambda ranking: [ranking[1], ranking[0], *ranking[2:]])


def test_a_report_from_a_machine_with_ngspice_holds_on_one_without(build_copy, monkeypatch):
    monkeypatch.setenv("PATH", "")
    assert circuitc.check(build_copy).checks["report"].status == "pass"


def test_a_check_reports_the_start_and_the_end_of_each_step(iris_build):
    calls = []
    circuitc.check(iris_build.folder, progress=lambda *call: calls.append(call))
    steps = [name for name, done, _ in calls if not done]
    assert {"Checking the layout", "Simulating prints", "Running ngspice"} < set(steps)
    assert calls == [(name, done, 1) for name in steps for done in (0, 1)]


def test_a_large_circuit_is_tried_less_and_its_report_says_so(iris_build, monkeypatch):
    monkeypatch.setattr(diagnosis, "FULL_EFFORT", len(iris_build.design.circuit.parts) // 2)
    figures, full = circuitc.check(iris_build.folder).figures, iris_build.report
    assert 400 < figures["yield"]["instances"] <= 500 < full["yield"]["instances"]
    assert figures["faults"]["count"] == 64 < full["faults"]["count"]
    assert figures["rows"]["ngspice"] == full["rows"]["ngspice"]
