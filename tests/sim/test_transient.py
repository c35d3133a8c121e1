"""The solver's transient and its adjoint, on random circuits of every kind of device."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from circuitc.backends.spice import netlist
from circuitc.circuit.graph import Circuit, Port
from circuitc.compute.lanes import LANES
from circuitc.devices import Capacitor, Resistor, Transistor
from circuitc.process.conditions import Conditions
from circuitc.sim import ngspice
from circuitc.sim.bench import Bench
from circuitc.sim.nodal import Effort, Solution
from circuitc.sim.nodal.schedule import OPERATING_POINT, transient

HOLD, SAMPLES = 5e-3, 4
POLARITIES = st.sampled_from("np")


def mirrored(kit, polarity):
    sign = -1 if polarity == "p" else 1
    changes = {"polarity": polarity, "threshold": sign * kit.transistor.threshold}
    return kit.model_copy(update={"transistor": kit.transistor.model_copy(update=changes)}), sign


def random_circuit(seed, sign):
    """Each node hangs on earlier nets, and about half of them on a transistor as well."""
    rng, nets, parts = np.random.default_rng(seed), ["a"], []

    def add(kind, wiring, **ranges):
        values = {name: np.exp(rng.uniform(*np.log(ends))) for name, ends in ranges.items()}
        parts.append(kind(name=f"{kind.letter}{len(parts)}", nets=map(str, wiring), **values))

    for net in [f"n{i}" for i in range(rng.integers(1, 5))] + ["y"]:
        add(Resistor, (rng.choice(nets), net), ohms=(2e5, 2e6))
        add(Capacitor, (net, rng.choice([*nets, "vss", "vdd"])), farads=(2e-9, 2e-8))
        if rng.random() < 0.6:
            add(Resistor, ("vdd", net), ohms=(1e5, 5e5))
            sizes = {"width": (5e-5, 1e-4), "length": (5e-5, 2e-4)}
            add(Transistor, (net, rng.choice(nets), "vss"), **sizes)
        nets.append(net)
    ports = [Port(name="a", kind="input"), Port(name="y", kind="output")]
    ports += [Port(name=n, kind="supply", volts=v) for n, v in (("vdd", sign), ("vss", 0))]
    return Circuit(name="c", ports=ports, parts=parts), sign * rng.random(SAMPLES)


def held(steps):
    samples = np.arange(SAMPLES).repeat(steps)
    return transient(np.full(len(samples), HOLD / steps), samples, samples)


def test_an_rc_follows_its_closed_form_to_second_order(kit):
    parts = [Resistor(name="R1", nets=("a", "y"), ohms=1e6)]
    circuit = random_circuit(0, 1)[0].model_copy(update={"parts": parts})
    bench = Bench(circuit, kit, Conditions(meter_capacitance=1e-8))
    exact = 1 - np.exp(-HOLD * np.arange(1, SAMPLES + 1) / 1e-2)
    coarse, fine = (
        abs(bench.waveforms(np.ones((1, SAMPLES, 1)), held(steps), ["y"]).ravel() - exact).max()
        for steps in (4, 8)
    )
    assert fine < 1e-4 and coarse / fine == pytest.approx(4, rel=0.05)


@given(st.integers(0, 9999), POLARITIES)
def test_ngspice_agrees_on_any_transient(kit, seed, polarity):
    kit, sign = mirrored(kit, polarity)
    circuit, samples = random_circuit(seed, sign)
    ours = Bench(circuit, kit, Conditions()).waveforms(samples[None, :, None], held(200), ["y"])
    corners = (f"{i * HOLD + 1e-8} {v} {(i + 1) * HOLD} {v}" for i, v in enumerate(samples))
    deck = f"""{netlist(circuit, kit)}
        X1 a y vdd 0 c
        Vdd vdd 0 pwl(0 0 1e-8 {sign})
        Va a 0 pwl(0 0 {" ".join(corners)})
        .options reltol=1e-5
        .control
        tran 5u {SAMPLES * HOLD}
        wrdata wave v(y)
        quit
        .endc
        .end"""
    time, volts = np.loadtxt(ngspice.run(deck)["wave"].splitlines()).T
    assert time[-1] == pytest.approx(SAMPLES * HOLD)
    theirs = np.interp(HOLD * np.arange(1, SAMPLES + 1) - 1e-9, time, volts)
    np.testing.assert_allclose(ours.ravel(), theirs, atol=2e-4)


@given(st.integers(0, 9999), POLARITIES, st.booleans())
def test_the_adjoint_matches_finite_differences(kit, seed, polarity, is_transient):
    kit, sign = mirrored(kit, polarity)
    (circuit, samples), rng = random_circuit(seed, sign), np.random.default_rng(seed)
    bench = Bench(circuit, kit, Conditions(meter_resistance=1e7))
    schedule = held(3) if is_transient else OPERATING_POINT
    stages = np.arange(len(schedule.stages))
    schedule = schedule._replace(rows=np.column_stack([stages, stages]))
    equations = bench.equations(schedule=schedule)
    logs = np.log([[value for part in circuit.parts for value in part.values.values()]])
    inputs = samples[stages * SAMPLES // len(stages), None, None] * rng.uniform(0.5, 1, LANES)

    def solve(logs, inputs):
        own = replace(equations, scale=bench.elements.scale(logs))
        return own, own.solve(inputs[None, None], effort=Effort(1e-6))

    own, found = solve(logs, inputs)
    weights = Solution(np.zeros_like(found.readings), found.start)
    weights.volts[:] = rng.random(found.volts.shape)
    weights.watts[:] = 1e5 * rng.random(found.watts.shape)
    by_scale, by_inputs = own.backward(found, replace(weights, readings=weights.readings.copy()))
    by_logs = bench.elements.log_gradient(own.scale, by_scale)[:, : logs.shape[1]]

    def slope(logs_step, inputs_step):
        ends = (solve(logs + s * logs_step, inputs + s * inputs_step)[1] for s in (1e-3, -1e-3))
        return np.subtract(*((end.readings * weights.readings).sum() for end in ends)) / 2e-3

    # Along the gradient's signs, so that every entry adds to the slope and none can hide.
    assert slope(np.sign(by_logs), 0) == pytest.approx(abs(by_logs).sum(), rel=5e-3, abs=1e-3)
    assert slope(0, np.sign(by_inputs[0, 0])) == pytest.approx(abs(by_inputs).sum(), rel=5e-3)
