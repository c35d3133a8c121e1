import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from circuitc.circuit.parts import Resistor, Transistor
from circuitc.circuit.verify import connection_faults, range_faults
from circuitc.middle.pnn.lower import lower
from circuitc.middle.pnn.passes import is_part, make_printable
from circuitc.middle.pnn.topology import Network
from circuits import random_network

CELLS = st.sampled_from(["inverter", "ptanh", "divider"])


@given(st.integers(0, 999), st.lists(st.integers(1, 4), max_size=3), CELLS, CELLS)
def test_any_network_lowers_to_a_sound_printable_circuit(kit, seed, hidden, activation, negation):
    network = random_network(kit, seed, hidden, activation, negation)
    for layer in network.topology.layers:
        network.values[layer.columns] *= np.random.default_rng(seed).choice(
            [1, 1e-4], layer.columns.shape
        )
    printable = make_printable(network, kit)
    circuit = lower(printable, kit, "c")
    assert not [*connection_faults(circuit), *range_faults(circuit, kit)]
    kept = is_part(printable.values)
    least, most = network.topology.limits[kept].T
    assert np.all(
        (printable.values[kept] >= least * 0.999) & (printable.values[kept] <= most * 1.001)
    )
    conductances = printable.values[network.topology.conductances]
    drawn = [1 / part.ohms for part in circuit.all(Resistor)]
    assert drawn == pytest.approx(conductances[is_part(conductances)], rel=1e-9)


def test_a_neuron_that_feeds_nothing_goes_with_its_column_inverter_and_pad(kit):
    network = random_network(kit, 0, hidden=(2,))
    first, last = network.topology.layers
    values = network.values.copy()
    values[first.positive], values[first.negative], values[last.positive[1]] = 0, 0, 1e-9
    values[first.positive[0, 0]] = values[first.negative[1, 1]] = 1e-6
    circuit = lower(make_printable(Network(network.topology, values), kit), kit, "c")
    assert circuit.port_names("input") == ["in_0"]
    assert [part.group for part in circuit.all(Transistor)] == ["h1_1"]


def test_a_negligible_source_resistor_becomes_a_wire(kit):
    network = random_network(kit, 0, hidden=(1,))
    (stage,) = network.topology.layers[0].activations[0]
    network.values[[stage["load"], stage["source_low"]]] = 1e-6, 1e-4
    circuit = lower(make_printable(network, kit), kit, "c")
    assert [part.nets[2] for part in circuit.all(Transistor) if part.group == "h1_1"] == ["vss"]
