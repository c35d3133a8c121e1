import numba
import numpy as np
import pytest
from scipy.integrate import solve_ivp

from circuitc.backends.spice import netlist
from circuitc.frontend.onn.response import measure
from circuitc.middle.onn.lower import REFERENCE_PORT, lower
from circuitc.middle.onn.network import UNDRIVEN, Tapping, uncoupled
from circuitc.process.conditions import Conditions
from circuitc.process.kit import load_kit
from circuitc.sim import ngspice
from circuitc.sim.onn.equations import equations
from circuitc.sim.onn.free import free_frequency
from circuitc.sim.onn.lanes import LANES, cos_sin, load, store, tanh
from circuitc.sim.variation import nominal
from dense_ode import dense_gradient, error, fused_gradient, random_memory


@numba.njit
def _functions(rows, out):
    for row in range(len(rows)):
        cos, sin = cos_sin(load(rows, row))
        store(out[0], row, tanh(load(rows, row)))
        store(out[1], row, cos)
        store(out[2], row, sin)


def test_the_vector_functions_keep_to_their_bounds():
    rows = np.linspace(-60, 60, 5000 * LANES, dtype=np.float32).reshape(-1, LANES)
    out = np.empty((3, *rows.shape), np.float32)
    _functions(rows, out)
    np.testing.assert_allclose(out, [np.tanh(rows), np.cos(rows), np.sin(rows)], atol=1e-4)


def test_the_gradient_is_that_of_torchdiffeq():
    case = random_memory(side=2, coupling="full", images=LANES, periods=6)
    theirs = dense_gradient(case, steps_per_rc=12)
    assert error(fused_gradient(case, 2048), theirs) < 0.01
    assert error(fused_gradient(case, 128), theirs) < 0.1


def test_a_bare_ideal_ring_has_the_period_of_a_tight_solver():
    def rising(_, volts):
        return volts[0]

    rising.direction = 1
    start = (-1.0) ** np.arange(7)
    run = solve_ivp(
        lambda _, v: -np.tanh(10 * np.roll(v, 1)) - v, (0, 60), start, events=rising, rtol=1e-9
    )
    period = np.diff(run.t_events[0])[-1] * 0.2e-9

    kit = load_kit("ideal_ring")
    ring = lower(uncoupled(Tapping(7, (), False, {3: 0.0}, ()), [UNDRIVEN]), kit, "ring")
    rings = equations(ring, kit, Conditions(), [])
    [hertz] = free_frequency(rings, rings.conductance, nominal(ring, kit), REFERENCE_PORT, 5e8)
    assert hertz == pytest.approx(1 / period, rel=2e-3)


@pytest.mark.parametrize("name", ["ideal_ring", "egt"])
def test_a_loaded_ring_runs_as_fast_in_ngspice(name):
    kit = load_kit(name)
    response = measure(kit, (3, 2, 4), False, Conditions())
    ring = lower(uncoupled(response.tapping, [UNDRIVEN]), kit, "ring")
    middle, period = np.mean(equations(ring, kit, Conditions(), []).levels), 1 / response.frequency
    edge = f"v(ref) val={middle * 0.8} rise="
    deck = [
        netlist(ring, kit),
        f"X1 {' '.join(port.name for port in ring.ports)} ring",
        *(f"V{port} {port} 0 {volts}" for port, volts in ring.supplies.items()),
        ".ic v(ref)=1 v(x1.r0_3)=1 v(x1.r0_5)=1",
        f".tran {period / 400} {12 * period} uic",
        f".meas tran four trig {edge}6 targ {edge}10",
        ".end",
    ]
    printed = ngspice.run("\n".join(deck))["stdout"].decode()
    assert float(printed.split("four")[1].split()[1]) == pytest.approx(4 * period, rel=5e-3)
