import json
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from circuitc.backends.spice import netlist
from circuitc.circuit.graph import Circuit, Port
from circuitc.devices import Resistor, Transistor
from circuitc.process.conditions import Conditions
from circuitc.protocols import steady_levels
from circuitc.protocols.levels.diagnosis import power_by_part
from circuitc.sim import ngspice
from circuitc.sim.bench import Bench
from circuitc.sim.prints import draw
from circuits import design_of, random_design
from perturbed import perturbed_netlist

CELLS = st.sampled_from(["inverter", "ptanh", "divider"])
RAILS = (Port(name="vdd", kind="supply", volts=1), Port(name="vss", kind="supply", volts=0))
PORTS = (Port(name="a", kind="input"), Port(name="y", kind="output"), *RAILS)


def resistors(*wiring):
    return tuple(
        Resistor(name=f"R{i}", nets=(a, b), ohms=ohms) for i, (a, b, ohms) in enumerate(wiring)
    )


def rows(design, count=20):
    return np.random.default_rng(0).random((count, len(design.inputs)))


def test_a_loaded_divider_matches_its_closed_form(kit):
    circuit = Circuit(name="c", ports=PORTS, parts=resistors(("a", "y", 9e5), ("y", "vss", 1e7)))
    conditions = Conditions(source_resistance=1e5, meter_resistance=1e7)
    reading = Bench(circuit, kit, conditions).measure(np.array([[0.6]]))
    assert reading.volts.item() == pytest.approx(0.6 * 5 / 6)
    assert reading.watts.item() == pytest.approx(0.6**2 / 6e6)


@given(st.integers(0, 999), st.lists(st.integers(1, 4), max_size=3), CELLS, CELLS)
def test_ngspice_agrees_on_any_network(kit, seed, hidden, activation, negation):
    conditions = Conditions(meter_resistance=1e7, source_resistance=seed % 2 * 1e4)
    design = random_design(
        kit, seed, conditions, hidden=hidden, activation=activation, negation=negation
    )
    volts = rows(design)
    np.testing.assert_allclose(
        steady_levels(design).respond(volts).outputs,
        steady_levels(design).in_ngspice(volts),
        atol=1e-4,
        equal_nan=False,
    )


def test_a_printed_instance_agrees_with_its_perturbed_netlist(kit):
    design = random_design(kit, 3, kit.variation.model_copy(update={"gate_leak": 1e-8}))
    prints = draw(design.circuit, kit, design.conditions, 3, np.random.default_rng(0))
    volts = rows(design)
    ours = steady_levels(design).bench.measure_prints(volts, prints).volts
    assert np.abs(ours - steady_levels(design).respond(volts).outputs).max() > 5e-3
    for index, outputs in enumerate(ours):
        theirs = steady_levels(design).in_ngspice(
            volts, perturbed_netlist(design.circuit, kit, prints, index)
        )
        np.testing.assert_allclose(outputs, theirs, atol=1e-4, equal_nan=False)


def test_the_parts_dissipate_what_the_sources_give(kit):
    design = random_design(kit, 1)
    volts = rows(design)
    by_part = power_by_part(
        design, steady_levels(design).bench.measure(volts, design.circuit.nets).volts
    )
    total = steady_levels(design).bench.measure(volts).watts.mean()
    assert sum(entry.watts for entry in by_part) == pytest.approx(total, rel=1e-4)


def test_a_latch_has_no_single_operating_point(kit):
    pair = [
        Transistor(name=f"X{i}", nets=(drain, gate, "vss"), width=5e-4, length=5e-5)
        for i, (drain, gate) in enumerate(("yz", "zy"))
    ]
    loads = resistors(("vdd", "y", 1e5), ("vdd", "z", 1e5), ("a", "z", 1e7))
    latch = design_of(Circuit(name="c", ports=PORTS, parts=(*loads, *pair)), kit)
    assert steady_levels(latch).ambiguous_rows(np.array([[0.5]])).all()
    plain = random_design(kit, 0)
    assert not steady_levels(plain).ambiguous_rows(rows(plain)).any()


def test_an_unsolved_row_is_wrong_and_a_narrow_lead_is_undecided(kit):
    outputs = np.array([[0.5, 0.52], [0.5, 0.505], [np.nan, 0.1]])
    assert steady_levels(random_design(kit, 0)).goal.decide(outputs).tolist() == [1, -1, -1]


def test_a_row_that_ngspice_cannot_solve_is_not_a_number(kit):
    design = random_design(kit, 0)
    broken = netlist(design.circuit, kit).replace(".ends random", "Vshort vdd vss 0\n.ends random")
    assert np.isnan(steady_levels(design).in_ngspice(rows(design), broken)).all()


def test_ngspice_ignores_init_files_and_stops_at_its_time_limit(tmp_path, monkeypatch):
    (tmp_path / ".spiceinit").write_text("echo personal\n")
    monkeypatch.setenv("HOME", str(tmp_path))
    deck = "title\nR1 a 0 1\n.control\necho ours\n{}\nquit\n.endc\n.end\n"
    printed = ngspice.run(deck.format(""))["stdout"]
    assert b"ours" in printed and b"personal" not in printed
    endless = "let n = 0\nwhile n < 1\nend\necho finished"
    with pytest.raises(ngspice.NgspiceError, match="did not finish"):
        ngspice.run(deck.format(endless), seconds=0.3)


def test_an_rc_settles_in_its_closed_form_time(kit):
    circuit = Circuit(name="c", ports=PORTS, parts=resistors(("a", "y", 1e6)))
    design = design_of(circuit, kit, Conditions(meter_capacitance=1e-9))
    exact = 1e-3 * np.log(1 / 0.005)
    assert exact < steady_levels(design).settling_time(np.array([[0.0], [1.0]])) < 1.2 * exact


def test_settling_agrees_with_an_ngspice_transient(kit):
    gate = Transistor(name="X1", nets=("y", "g", "vss"), width=1e-4, length=2e-4)
    parts = (*resistors(("a", "g", 1e6), ("vdd", "y", 1e5)), gate)
    design = design_of(Circuit(name="c", ports=PORTS, parts=parts), kit)
    deck = f"""{netlist(design.circuit, kit)}
        X1 a y vdd 0 c
        Vdd vdd 0 1
        Va a 0 pwl(0 0.3 1u 0.6 1 0.6 1.000001 0.3)
        .control
        tran 0.2m 2
        wrdata wave v(y)
        quit
        .endc
        .end"""
    time, volts = np.loadtxt(ngspice.run(deck)["wave"].splitlines()).T
    halves = [(time[half] % 1, volts[half]) for half in (time < 1, (time > 1) & (time < 2))]
    theirs = max(t[np.abs(v - v[-1]) > 0.005].max() for t, v in halves)
    assert theirs < steady_levels(design).settling_time(np.array([[0.3], [0.6]])) < 1.2 * theirs


def test_a_trained_network_on_which_newton_can_stall_solves_from_every_start(kit):
    stored = json.loads(Path(__file__).with_name("stalling.json").read_text())
    protocol = steady_levels(design_of(Circuit.model_validate(stored["circuit"]), kit))
    volts = np.array(stored["rows"])
    assert not protocol.ambiguous_rows(volts).any()
    np.testing.assert_allclose(
        protocol.respond(volts).outputs, protocol.in_ngspice(volts), atol=1e-4
    )
