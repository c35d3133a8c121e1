import json
import re

import pytest
from hypothesis import given
from hypothesis import strategies as st

from circuitc.circuit.graph import Circuit, Port
from circuitc.circuit.names import design_name, port_names
from circuitc.circuit.verify import connection_faults, range_faults
from circuitc.devices import Resistor, Transistor
from circuitc.errors import InputError
from circuitc.stored import load_design

PORTS = (Port(name="vss", kind="supply", volts=0), Port(name="out", kind="output"))
LOAD = Resistor(name="R1", nets=("out", "vss"), ohms=1e5)


def circuit(*parts):
    return Circuit(name="c", ports=PORTS, parts=(LOAD, *parts))


@pytest.mark.parametrize("ohms", [0, -1, float("nan"), float("inf")])
def test_impossible_resistors_are_refused(ohms):
    with pytest.raises(ValueError, match="ohms"):
        Resistor(name="R1", nets=("a", "b"), ohms=ohms)


def test_a_sound_circuit_has_no_faults(kit):
    assert not [*connection_faults(circuit()), *range_faults(circuit(), kit)]


def test_two_gates_alone_have_no_dc_path():
    gates = [
        Transistor(name=f"X{i}", nets=("out", "g", "vss"), width=1e-4, length=1e-4) for i in (1, 2)
    ]
    assert list(connection_faults(circuit(*gates))) == ["net g has no DC path to a source"]


def test_loose_ends_repeated_names_and_ranges_are_named(kit):
    faulty = circuit(Resistor(name="R1", nets=("out", "end"), ohms=1e9))
    assert list(connection_faults(faulty)) == [
        "2 parts are named R1",
        "net end floats: only R1 connects to it",
    ]
    assert "R1: 1 GΩ is outside" in next(range_faults(faulty, kit))


@given(st.lists(st.text()))
def test_any_columns_give_distinct_harmless_ports(texts):
    texts = ["Temp", "temp", "temp_2", "gnd", "0", "a b", "µ", "a\nb", "x" * 99, "x" * 98, *texts]
    names = port_names("in", texts)
    assert len(set(names)) == len(texts)
    assert all(re.fullmatch(r"in_[a-z0-9_]{1,29}", name) for name in names)


@given(st.text() | st.sampled_from(["egt", "gnd", "7"]))
def test_any_name_can_name_a_subcircuit(text):
    assert re.fullmatch(r"(?!egt$|gnd$)[a-z][a-z0-9_]{0,31}", design_name(text))


def test_a_design_reloads_whole(iris_build, tmp_path):
    design, path = iris_build.design, tmp_path / "circuit.json"
    path.write_text(design.to_json(), encoding="utf-8")
    assert load_design(path) == design
    path.write_text(json.dumps(json.loads(design.to_json()) | {"format": 99}))
    with pytest.raises(InputError, match="upgrade circuitc"):
        load_design(path)
