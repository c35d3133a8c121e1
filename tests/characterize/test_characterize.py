import runpy
from pathlib import Path

import numpy as np
import pytest

from circuitc.characterize.curves import transfer_curves
from circuitc.characterize.tanh import fit_tanh, r_squared
from circuitc.kit import kit_folder, load_kit
from circuitc.kit.sizing import SizingSpace
from circuitc.kit.surrogate import Subject, load_surrogate
from circuitc.sim import ngspice
from commands import circuitc_command

FIT = runpy.run_path(str(Path(__file__).parents[2] / "benchmarks" / "fit_egt.py"))


def test_the_kit_reproduces_the_cadence_fits_in_ngspice(kit, shared_data):
    _, (sizings, shapes) = FIT["cadence_rows"](shared_data)
    assert min(FIT["ngspice_r_squared"](kit, sizings[:240], shapes[:240])) >= 0.98


def test_the_kit_holds_the_aging_that_the_script_fits(kit, shared_data):
    loss, days = FIT["fit_aging"](shared_data, kit.variation.lifetime)
    assert kit.aging.loss == pytest.approx((loss.min(), loss.max()), rel=0.01)
    assert np.divide(kit.aging.time, 86400) == pytest.approx((days.min(), days.max()), rel=0.01)


@pytest.mark.parametrize("name", ["divider", "ptanh"])
def test_each_sizing_gets_its_own_sweep_and_the_curve_of_the_built_in_solver(kit, name):
    cell = kit.cells[name]
    sizings = SizingSpace.of(cell).sobol(3)
    volts = np.linspace([-2, 0, -1], [1, 0.5, 2], 21).T
    curves = transfer_curves(kit, cell, sizings, volts)
    for sizing, inputs, curve in zip(sizings, volts, curves, strict=True):
        expected = FIT["built_in_curves"](kit, cell, sizing[None], inputs)[0]
        assert curve == pytest.approx(expected, abs=1e-3)


def test_a_sizing_that_ngspice_cannot_sweep_does_not_take_its_deck_with_it(kit):
    cell = kit.cells["inverter"]
    sizings = SizingSpace.of(cell).sobol(4)
    sizings[2, -2:] = 1e300, 1e-300
    curves = transfer_curves(kit, cell, sizings, np.linspace(0, 1, 5))
    assert list(np.isfinite(curves).all(axis=1)) == [True, True, False, True]


@pytest.mark.parametrize(
    ("name", "negation", "low", "high"),
    [
        ("divider", False, -3.27, 2.07),
        ("inverter", False, -0.33, 1.33),
        ("ptanh", False, -0.33, 1.33),
        ("ptanh", True, -0.33, 1.33),
    ],
)
def test_shipped_surrogates_predict_sizings_that_they_never_saw(kit, name, negation, low, high):
    subject = Subject(kit, name, negation)
    sizings, volts = SizingSpace.of(subject.cell).sobol(40, seed=9), np.linspace(low, high, 1500)
    true = fit_tanh(volts, FIT["built_in_curves"](kit, subject.cell, sizings, volts))
    predicted = load_surrogate(subject, kit_folder("egt")).shapes(sizings)
    assert min(r_squared(true, predicted)) >= 0.98


def test_a_cell_that_a_lab_adds_gets_a_surrogate_in_its_kit(tmp_path):
    lab = tmp_path / "lab"
    circuitc_command("kit", "copy", "egt", lab)
    stage = "high: vdd, low: vss, load: [20k, 90k], width: [200um, 400um], length: [40um, 40um]"
    with (lab / "cells.yaml").open("a") as cells:
        cells.write(f"  plain:\n    stages: [{{{stage}}}]\n")
    status, output = circuitc_command("characterize", "plain", "--pdk", lab, "--points", 120)
    assert status == 0 and "120 sizings swept, 0 failed" in output
    (test_row,) = (line for line in output.splitlines() if line.startswith("test"))
    assert min(map(float, test_row.split()[1:])) >= 0.98
    assert (lab / "surrogates" / "plain.png").read_bytes().startswith(b"\x89PNG")
    surrogate = load_surrogate(Subject(load_kit(lab), "plain"), lab)
    weak, strong = surrogate.shapes(np.array([[25e3, 3e-4, 4e-5], [80e3, 3e-4, 4e-5]]))
    assert weak[1] < 0 and strong[3] > weak[3]


def test_an_unknown_cell_is_named():
    status, output = circuitc_command("characterize", "invertor")
    assert status == 2 and 'did you mean "inverter"' in output


def test_it_needs_ngspice(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", "")
    status, output = circuitc_command("characterize", "inverter", "-o", tmp_path)
    assert status == 3 and ngspice.MISSING in output and not any(tmp_path.iterdir())
