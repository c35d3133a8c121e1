import re
import shutil

import pytest

from circuitc.errors import InputError
from circuitc.process.kit import Kit, kit_folder, load_kit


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
