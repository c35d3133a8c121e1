"""No name that a user gives may change what ngspice computes."""

import re
from pathlib import Path

import numpy as np
import pytest

import circuitc
from circuitc.backends.spice import netlist
from circuitc.circuit.names import design_name, folder_name, port_names
from circuitc.kit.validation import RESERVED_NETS
from circuitc.protocols import steady_levels
from circuitc.sim import ngspice

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests/stored/format_1"
DECLARED = r"^\.(?:subckt|param|func|model) (\w+)"
TEMPLATES = "\n".join(path.read_text() for path in (ROOT / "templates").rglob("*.sp.j2"))
WORDS = sorted({*re.findall(DECLARED, TEMPLATES, re.MULTILINE), *RESERVED_NETS, "time", "pi", "w"})


def test_no_design_or_port_name_breaks_a_deck_with_every_model_and_parameter():
    designs = [circuitc.load(STORED / name).design for name in ("pnn", "onn")]
    models = [netlist(d.circuit, d.kit).split(f".subckt {d.circuit.name} ")[0] for d in designs]
    deck = ["title", *models, *re.findall(r"^\.param \w+=", TEMPLATES, re.MULTILINE)]
    deck = [line + "1" if line.endswith("=") else line for line in deck]
    pins = list(zip(port_names("in", WORDS), port_names("out", WORDS), strict=True))
    for name, (given, read) in zip(map(design_name, WORDS), pins, strict=True):
        deck += [f".subckt {name} {given} {read}", f"R1 {given} {read} 1e3", f"R2 {read} 0 3e3"]
        deck += [f"X1 n1 {read} 0 buffer", "X2 n2 n1 0 inverter", "X3 n2 n1 0 egt", ".ends"]
        deck += [f"X{read} {given} {read} {name}", f"B{given} {given} 0 V = 1"]
    deck += [".control", "op", *(f"print v({read})" for _, read in pins), "quit", ".endc", ".end"]
    printed = ngspice.run("\n".join(deck))["stdout"].decode()
    assert re.findall(r"^v\(\w+\) = (\S+)", printed, re.MULTILINE) == ["7.500000e-01"] * len(WORDS)


@pytest.mark.parametrize("word", ["temper", "Temper 2", "limit", "time", "sweep", "dut"])
def test_the_bench_gives_the_same_volts_under_any_name(word):
    design = circuitc.load(STORED / "pnn").design
    circuit = design.circuit.model_copy(update={"name": design_name(word)})
    drive = np.full((2, len(design.inputs)), 0.4)
    renamed = steady_levels(design.model_copy(update={"circuit": circuit})).in_ngspice(drive)
    assert np.array_equal(renamed, steady_levels(design).in_ngspice(drive))


def test_a_reserved_name_still_names_its_build_folder():
    assert (folder_name("Buffer"), design_name("Buffer")) == ("buffer", "circuit_buffer")
