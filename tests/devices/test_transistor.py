import numba
import numpy as np
import pytest

from circuitc.backends.spice import netlist
from circuitc.circuit.graph import Circuit
from circuitc.compute import functions
from circuitc.compute.lanes import LANES, load, store
from circuitc.sim import ngspice

VGS, VDS = np.meshgrid(np.linspace(-0.5, 2, 51), np.linspace(0.05, 2, 40))


def closed_form(model, vgs, vds):
    def turn_on(u):
        return (model.softness * np.logaddexp(0, u / model.softness)) ** model.exponent

    u = vgs - model.threshold
    on = turn_on(u) - turn_on(u - model.saturation * vds)
    return model.current * on + model.off_conductance * vds


@pytest.mark.parametrize(
    ("ours", "exact", "points"),
    [
        (functions.exp, np.exp, np.linspace(-20, 20, 4000)),
        (functions.log, np.log, np.geomspace(1e-30, 1e30, 4000)),
        (functions.log1p, np.log1p, np.geomspace(1e-9, 1, 4000)),
    ],
)
def test_polynomials_are_within_a_few_units_of_single_precision(ours, exact, points):
    points = points.astype(np.float32)
    found = points.reshape(-1, LANES).copy()

    @numba.njit
    def apply(rows):
        for row in range(len(rows)):
            store(rows, row, ours(load(rows, row)))

    apply(found)
    np.testing.assert_allclose(found.ravel(), exact(points.astype(float)), rtol=3e-6)


def test_current_and_slopes_match_the_closed_form(kit):
    model, h = kit.transistor, 1e-6
    current, gm, gds = model.characteristics(VGS, VDS)
    np.testing.assert_allclose(current, closed_form(model, VGS, VDS), rtol=2e-5)
    for slope, dg, dd in ((gm, h, 0), (gds, 0, h)):
        step = closed_form(model, VGS + dg, VDS + dd) - closed_form(model, VGS - dg, VDS - dd)
        np.testing.assert_allclose(slope, step / (2 * h), rtol=1e-3, atol=1e-12)


def test_the_spice_model_is_its_twin(kit):
    deck = f"""{netlist(Circuit(name="none", ports=(), parts=()), kit)}
        .options reltol=1e-7 abstol=1e-18
        X1 d g 0 egt w=2e-4 l=4e-5
        Vg g 0 0
        Vd d 0 0
        .control
        dc Vg -0.5 2.001 0.05 Vd 0.05 2.001 0.05
        wrdata current i(Vd)
        quit
        .endc
        .end"""
    theirs = -np.loadtxt(ngspice.run(deck)["current"].splitlines())[:, 1]
    np.testing.assert_allclose(
        5 * kit.transistor.characteristics(VGS, VDS)[0].ravel(), theirs, rtol=1e-4
    )
