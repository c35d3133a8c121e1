import re
import shutil
from pathlib import Path

import pytest

from circuitc.errors import InputError
from circuitc.kit import Kit, kit_folder, load_kit
from commands import edit

FORMAT_1 = Path(__file__).parent.parent / "stored/format_1/kit"


@pytest.fixture
def edited(tmp_path):
    def edited(file, old, new):
        path = shutil.copytree(kit_folder("egt"), tmp_path / "lab") / file
        path.write_text(re.sub(old, new, path.read_text(), count=1))
        return path.parent

    return edited


def numbers(value, key=()):
    if isinstance(value, dict | tuple):
        for name, item in value.items() if isinstance(value, dict) else enumerate(value):
            yield from numbers(item, (*key, str(name)))
    elif isinstance(value, float):
        yield key


def test_every_quantity_says_where_it_comes_from(kit):
    keys = list(numbers(kit.model_dump(exclude_unset=True)))
    unmarked = [k for k in keys if not any(".".join(k[:n]) in kit.marks for n in range(len(k) + 1))]
    assert len(keys) > 50 and not unmarked


def test_a_kit_survives_json(kit):
    assert Kit.model_validate_json(kit.model_dump_json()) == kit


@pytest.mark.parametrize(
    ("file", "old", "new", "message"),
    [
        ("cells.yaml", "high: vdd", "high: vcc", r"cells.yaml:\d+: crossbar.high: unknown name"),
        ("cells.yaml", "10 MΩ]", "1 GΩ]", r"cells.yaml:\d+: crossbar.resistance: no ink spans"),
        (
            "devices.yaml",
            "  exponent:",
            "  exponnt:",
            r'devices.yaml:\d+: .*did you mean "exponent"',
        ),
        (
            "variation.yaml",
            "variation:",
            "name: twice\nvariation:",
            r"name: also set at .*kit.yaml",
        ),
        ("ring.yaml", "supply: vdd", "supply: vcc", r"ring.yaml:5: ring.printed.supply: unknown"),
        ("cells.yaml", r"\[s, vss\]", "[s, vsss]", r'cells.yaml:13: .*source_low: .*mean "vss"'),
        ("cells.yaml", "gate: in", "gate: vdd", r"cells.yaml:9: .*no part is on the net `in`"),
        ("cells.yaml", "kind: resistor", "kind: diode", r"cells.yaml:12: .*'resistor'"),
        ("cells.yaml", r"source_low, load\]", "source_low, lode]", 'did you mean "load"'),
        ("kit.yaml", "vneg:", "temper:", r"kit.yaml:12: rails.temper: ngspice reserves"),
        ("kit.yaml", "name: egt", r'name: "egt\\n.control"', r"kit.yaml:\d+: name:"),
    ],
)
def test_errors_point_into_the_kit(edited, file, old, new, message):
    with pytest.raises(InputError, match=message):
        load_kit(edited(file, old, new))


def test_a_built_in_kit_is_found_in_any_case_unless_a_folder_has_that_name(tmp_path):
    assert kit_folder("EGT", tmp_path) == kit_folder("egt")
    own = shutil.copytree(kit_folder("egt"), tmp_path / "EGT")
    assert kit_folder("EGT", tmp_path) == own


def test_the_cells_of_format_1_become_the_netlists_of_the_built_in_kit(kit):
    assert load_kit(FORMAT_1).cells == kit.cells


def test_an_error_in_a_cell_of_format_1_points_at_its_line(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "lab")
    edit(folder / "cells.yaml", "5 kΩ, 1 MΩ", "5 kΩ, 1 GΩ")
    with pytest.raises(InputError, match=r"cells.yaml:15: .*source_low.ohms: no ink spans"):
        load_kit(folder)


def test_a_kit_that_looks_p_type_must_say_its_polarity(tmp_path):
    folder = shutil.copytree(FORMAT_1, tmp_path / "lab")
    edit(folder / "devices.yaml", r"threshold: .*", "threshold: -2 V")
    assert load_kit(folder).transistor.characteristics(0, 1)[0] > 1e-6  # n-type, in depletion
    edit(folder / "kit.yaml", r"vdd: .*\n.*", "vdd: 0 V\n  vss: -10 V")
    with pytest.raises(InputError, match=r"devices.yaml:4: .*add `polarity: p`"):
        load_kit(folder)
    edit(folder / "devices.yaml", "^transistor:", "transistor:\n  polarity: P")
    off, on = load_kit(folder).transistor.characteristics([-1, -3], -5)[0]
    assert on == pytest.approx(-45.5e-6, rel=1e-3) and abs(off) < 1e-8
