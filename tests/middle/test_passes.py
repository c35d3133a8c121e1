import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from circuitc import middle
from circuitc.circuit.verify import connection_faults, range_faults
from circuitc.devices import Transistor
from circuitc.errors import CircuitcError
from circuitc.frontend.onn.lower import lower
from circuitc.frontend.onn.network import CLOCK, Network, Tapping
from circuitc.kit import load_kit
from circuitc.middle import make_printable
from circuitc.middle.quantize import quantize
from circuits import random_network

CELLS = st.sampled_from(["inverter", "ptanh", "divider"])


@given(st.integers(0, 999), st.lists(st.integers(1, 4), max_size=3), CELLS, CELLS)
def test_any_network_lowers_to_a_sound_printable_circuit(kit, seed, hidden, activation, negation):
    shape, values = random_network(kit, seed, hidden, activation, negation)
    for layer in shape.layers:
        values[layer.columns] *= np.random.default_rng(seed).choice([1, 1e4], layer.columns.shape)
    circuit = make_printable(shape.draft(values), kit)
    assert not [*connection_faults(circuit), *range_faults(circuit, kit)]
    assert {part.group for part in circuit.parts} == {each.name for each in circuit.instances}

    present = np.isfinite(values)
    parts = quantize(shape.draft(values), kit).circuit.parts
    quantized = np.array([value for part in parts for value in part.values.values()])
    least, most = shape.limits[present].T
    assert np.all((quantized >= least * 0.999) & (quantized <= most * 1.001))
    assert quantized.tolist() == shape.on_grid(values[None])[0, present].tolist()


def test_a_neuron_that_feeds_nothing_goes_with_its_column_inverter_and_pad(kit):
    shape, values = random_network(kit, 0, hidden=(2,))
    first, last = shape.layers
    values[first.positive], values[first.negative], values[last.positive[1]] = np.inf, np.inf, 1e9
    values[first.positive[0, 0]] = values[first.negative[1, 1]] = 1e6
    circuit = make_printable(shape.draft(values), kit)
    assert circuit.port_names("input") == ["in_0"]
    assert [part.group for part in circuit.all(Transistor)] == ["h1_1"]
    assert [(each.name, each.cell, each.input) for each in circuit.instances if each.cell] == [
        ("h1_1", "inverter", "z1_1")
    ]


def test_a_negligible_source_resistor_becomes_a_wire(kit):
    shape, values = random_network(kit, 0, hidden=(1,))
    load, source_low, _, _ = shape.layers[0].activations[0]
    values[[load, source_low]] = 1e6, 1e4
    circuit = make_printable(shape.draft(values), kit)
    assert [part.source for part in circuit.all(Transistor) if part.group == "h1_1"] == ["vss"]


@pytest.mark.parametrize(("one_way", "kept"), [(True, [0, 1, 2]), (False, [0, 1, 2, 3])])
def test_rings_that_no_output_hears_are_dropped(one_way, kept):
    """Ring 2 is read. Ring 1 feeds it, ring 3 hangs on it, and ring 4 is too weakly coupled."""
    kit, tapping = load_kit("ideal_ring"), Tapping(7, (3,), one_way, {3: 5e-3}, (("vss", 1),))
    couplings = map(np.array, ([1, 2, 4], [3, 3, 3], [2, 3, 2], [1e-4, 1e-4, 1e-9]))
    network = Network(tapping, np.full(5, CLOCK), np.ones(5, complex), np.array([2]), *couplings)
    circuit = make_printable(lower(network, kit, "rings"), kit)
    assert circuit.port_names("input") == [f"clk_{ring}" for ring in kept]


def test_a_pass_that_breaks_the_circuit_is_named(kit, monkeypatch):
    def lose_resistors(draft, kit):
        return draft.with_parts(draft.circuit.all(Transistor))

    monkeypatch.setattr(middle, "PASSES", (middle.prune, lose_resistors, quantize))
    shape, values = random_network(kit, 0)
    with pytest.raises(CircuitcError, match="not valid after lose_resistors"):
        make_printable(shape.draft(values), kit)
