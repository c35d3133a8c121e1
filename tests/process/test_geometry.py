import shutil

import pytest

from circuitc.errors import InputError
from circuitc.kit import kit_folder, load_kit
from circuitc.process.rules import rules_of


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("{published: 20 µm", "{published: 20.5 µm", r"drop_spacing: .*multiple of `grid`"),
        ("gds: 2", "gds: 1", "same `gds` number"),
        ("gds: 2", "gds: 100", r"semiconductor\.gds"),
        ("    insulator:", "    isolator:", "needs a layer named insulator"),
        ("{published: laser}", "{published: chisel}", r"metal\.tool"),
        ("{assumed: 0.6 mm}", "{assumed: 1 mm}", "the pads touch"),
    ],
)
def test_a_faulty_stack_is_refused_with_its_place(tmp_path, old, new, message):
    path = shutil.copytree(kit_folder("egt"), tmp_path / "kit") / "layers.yaml"
    path.write_text(path.read_text().replace(old, new, 1))
    with pytest.raises(InputError, match=rf"layers\.yaml:\d+: .*{message}"):
        load_kit(path.parent)


def test_an_ink_needs_a_layer(kit):
    with pytest.raises(InputError, match='layer for ink "mid"'):
        rules_of(kit.model_copy(update={"inks": {"mid": kit.inks["low"]}}))


def test_every_value_says_where_it_comes_from(kit):
    def keys(section, stem):
        for key, value in section.items():
            yield from (
                keys(value, f"{stem}.{key}") if isinstance(value, dict) else [f"{stem}.{key}"]
            )

    values = keys(kit.geometry.model_dump(exclude_none=True), "geometry")
    assert [key for key in values if key not in kit.marks and not key.endswith(".gds")] == []
