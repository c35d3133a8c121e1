import numba
import numpy as np
import pytest
from scipy.integrate import solve_ivp

from circuitc.backends.spice import netlist
from circuitc.compute.functions import cos_sin, tanh
from circuitc.compute.lanes import LANES, load, store
from circuitc.frontend.onn.lower import REFERENCE_PORT, unpruned
from circuitc.frontend.onn.network import UNDRIVEN, Network, Tapping, uncoupled
from circuitc.frontend.onn.response import measure
from circuitc.kit import load_kit
from circuitc.process.conditions import Conditions
from circuitc.sim import ngspice
from circuitc.sim.bench import Bench
from circuitc.sim.nodal.schedule import transient
from circuitc.sim.prints import nominal
from circuitc.sim.rings.equations import equations
from circuitc.sim.rings.free import free_frequency, one_edge
from circuitc.sim.rings.transient import Transient, system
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
    ring = unpruned(uncoupled(Tapping(7, (), False, {3: 0.0}, ()), [UNDRIVEN]), kit)
    rings = equations(ring, kit, Conditions(), [])
    [hertz] = free_frequency(rings, rings.conductance, nominal(ring, kit), REFERENCE_PORT, 5e8)
    assert hertz == pytest.approx(1 / period, rel=2e-3)


@pytest.mark.parametrize("name", ["ideal_ring", "egt"])
def test_a_loaded_ring_runs_as_fast_in_ngspice(name):
    kit = load_kit(name)
    response = measure(kit, (3, 2, 4), False, Conditions())
    ring = unpruned(uncoupled(response.tapping, [UNDRIVEN]), kit)
    middle, period = np.mean(equations(ring, kit, Conditions(), []).levels), 1 / response.frequency
    edge = f"v(ref) val={middle * 0.8} rise="
    deck = [
        netlist(ring, kit),
        f"X1 {' '.join(port.name for port in ring.ports)} {ring.name}",
        *(f"V{port} {port} 0 {volts}" for port, volts in ring.supplies.items()),
        ".ic v(ref)=1 v(x1.r0_3)=1 v(x1.r0_5)=1",
        f".tran {period / 400} {12 * period} uic",
        f".meas tran four trig {edge}6 targ {edge}10",
        ".end",
    ]
    printed = ngspice.run("\n".join(deck))["stdout"].decode()
    assert float(printed.split("four")[1].split()[1]) == pytest.approx(4 * period, rel=5e-3)


@pytest.mark.parametrize("name", ["ideal_ring", "egt"])
def test_the_ring_kernel_is_a_fast_path_of_the_nodal_solver(name):
    """Two coupled rings; the ideal ones through a buffer, the printed ones under a meter."""
    kit, periods = load_kit(name), 2
    response = measure(kit, (3, 2), name == "ideal_ring", Conditions())
    coupling = map(np.array, ([0], [2], [1], [0.5 / kit.ring.tap_load]))
    pair = Network(response.tapping, np.full(2, UNDRIVEN), np.ones(2), np.array([1]), *coupling)
    circuit, hertz = unpruned(pair, kit), response.frequency
    rings = equations(circuit, kit, kit.variation, [])
    numbers = system(rings, rings.conductance, np.zeros(0), nominal(circuit, kit), hertz, 4096)
    fast = Transient(numbers, np.zeros((0, LANES)), rings.probes(["out_0"]))
    waves = np.concatenate(list(fast.waveforms(one_edge(rings), periods)))[:, 0, 0]
    times = np.concatenate([numbers.times(period) for period in range(periods)])

    bench, steps = Bench(circuit, kit, kit.variation), np.arange(1000 * periods)
    start = {
        net: one_edge(rings)[node, 0] for net, node in rings.node_of.items()
    } | circuit.supplies
    schedule = transient(np.full(len(steps), 1e-3 / hertz), 0 * steps, steps)
    initial = np.array([[start[net] for net in bench.plan.nodes]])
    general = bench.waveforms(np.zeros((1, 1, 0)), schedule, ["out_0"], initial).ravel()
    assert np.ptp(general) > 0.3
    np.testing.assert_allclose(
        np.interp((steps + 1) / 1000, times, waves)[:-1], general[:-1], atol=3e-3
    )
