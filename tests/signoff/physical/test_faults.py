"""Each planted fault must fail, and name its place."""

import re

import gdstk
import klayout.db as kdb
import klayout.rdb as rdb
import pytest

from artwork import editing, written
from circuitc.circuit.graph import Circuit
from circuitc.signoff.physical import sign_off
from untrained import pnn, printable, rings

UM = 1000


@pytest.fixture(scope="module")
def circuit(kit):
    return pnn(kit, (4, 3, 3))


@pytest.fixture
def folder(circuit, kit, tmp_path):
    written(circuit, kit, tmp_path)
    return tmp_path


@pytest.fixture
def findings(folder, circuit, kit):
    def of(check, netlist=circuit):
        result = sign_off(folder, netlist, kit).verdict.checks[check]
        assert result.status == "fail"
        return "\n".join(result.findings)

    return of


def names_place(text, rule, point, within=0.15):
    places = re.findall(rf"\(([-\d.]+), ([-\d.]+)\) mm: {rule}", text)
    return any(
        kdb.DPoint(float(x), float(y)).distance(point.to_dtype(1e-6)) < within for x, y in places
    )


def first(region):
    return min((shape.bbox() for shape in region.each()), key=kdb.Box.center)


def at(editor, part):
    return editor.label("designator", part.name).text.position()


def dot(point):
    return kdb.Region(kdb.Box(point, point).enlarged(UM))


def replaced(circuit, old, **changes):
    parts = [part.model_copy(update=changes) if part is old else part for part in circuit.parts]
    return circuit.model_copy(update={"parts": tuple(parts)})


def test_a_cut_wire(folder, kit, findings):
    with editing(folder, kit) as gds:
        pad = gds.label("pad", "out_1").text.position()
        gds.erase("metal", kdb.Box(-400 * UM, 800 * UM, 400 * UM, 840 * UM).moved(pad.x, pad.y))
    assert re.search(
        r"open: net out_1 does not join pad out_1 at \(.*\) mm to R\d+ at", findings("lvs")
    )


def test_a_short(folder, kit, findings):
    with editing(folder, kit) as gds:
        a, b = (gds.label("pad", name).text.position() for name in ("in_1", "in_2"))
        gds.add("metal", kdb.Box(a, b).enlarged(0, 50 * UM))
    assert re.search(r"short: nets in_1 and in_2 are joined, .*pad in_1 at \(", findings("lvs"))


def test_a_missing_insulator(folder, kit, findings):
    with editing(folder, kit) as gds:
        patch = first(gds.region("insulator").interacting(gds.region("bridge")))
        gds.erase("insulator", patch)
    assert names_place(findings("drc"), "no insulator covers a crossing", patch.center())
    assert "short: " in findings("lvs")


def test_a_via_mark_does_not_excuse_a_missing_insulator(folder, kit, findings):
    with editing(folder, kit) as gds:
        patch = first(gds.region("insulator").interacting(gds.region("bridge")))
        gds.erase("insulator", patch)
        gds.add("via", patch)
    assert "short: " in findings("lvs")


def test_an_insulator_with_no_room_for_misregistration(folder, kit, findings):
    with editing(folder, kit) as gds:
        patch = first(gds.region("insulator").interacting(gds.region("bridge")))
        gds.erase("insulator", kdb.Box(patch.left, patch.bottom, patch.left + 20 * UM, patch.top))
    assert names_place(findings("drc"), "no insulator covers a crossing", patch.center())


@pytest.mark.parametrize("ohms", [1e5, 1e6, 9e6])
def test_a_resistor_drawn_ten_per_cent_long(folder, circuit, kit, findings, ohms):
    def with_first(value):
        return printable(
            kit, "net", circuit.ports, replaced(circuit, circuit.parts[0], ohms=value).parts
        )

    written(with_first(1.1 * ohms), kit, folder)
    assert re.fullmatch(
        r"layout.gds: R1 at \(.*\) mm is drawn as .*", findings("lvs", with_first(ohms))
    )


@pytest.mark.parametrize("field", ["ohms", "width", "length"])
def test_a_doubled_netlist_value(circuit, findings, field):
    part = next(part for part in circuit.parts if hasattr(part, field))
    doubled = replaced(circuit, part, **{field: 2 * getattr(part, field)})
    assert re.fullmatch(
        rf"layout.gds: {part.name} at \(.*\) mm is drawn as .*", findings("lvs", doubled)
    )


@pytest.mark.parametrize("pair", [("in_0", "in_1"), ("out_0", "out_2"), ("vdd", "vss")])
def test_swapped_pad_labels(folder, kit, findings, pair):
    with editing(folder, kit) as gds:
        a, b = (gds.label("pad", name) for name in pair)
        a.text_string, b.text_string = pair[::-1]
    assert all(f"pad {name} at (" in findings("lvs") for name in pair)


def test_swapped_pads_of_identical_rings(kit, tmp_path):
    circuit = rings(kit, 2)
    circuit = circuit.model_copy(
        update={"parts": [p for p in circuit.parts if p.role != "coupling"]}
    )
    written(circuit, kit, tmp_path)
    assert sign_off(tmp_path, circuit, kit).verdict.passed
    with editing(tmp_path, kit) as gds:
        a, b = (gds.label("pad", name) for name in ("in_0", "in_1"))
        a.text_string, b.text_string = "in_1", "in_0"
    assert sign_off(tmp_path, circuit, kit).verdict.checks["lvs"].status == "fail"


def test_a_renamed_pad(folder, kit, findings):
    with editing(folder, kit) as gds:
        gds.label("pad", "in_0").text_string = "in\nzero"
    assert "port in_0 has no pad" in findings("lvs")
    assert r"pad 'in\nzero' at (" in findings("lvs")


def test_gate_and_drain_exchanged(circuit, findings):
    part = next(part for part in circuit.parts if part.kind == "transistor")
    drain, gate, source = part.nets
    assert f"{part.name} at (" in findings(
        "lvs", replaced(circuit, part, nets=(gate, drain, source))
    )


def test_a_missing_part_whose_designator_remains(folder, circuit, kit, findings):
    part = next(part for part in circuit.parts if part.kind == "transistor")
    with editing(folder, kit) as gds:
        gds.erase(
            "semiconductor", gds.region("semiconductor").interacting(dot(at(gds, part))).bbox()
        )
    assert findings("lvs") == f"layout.gds: {part.name} is in the netlist and not in the layout"


def test_a_part_that_the_netlist_lacks(circuit, findings):
    fewer = circuit.model_copy(update={"parts": circuit.parts[1:]})
    assert re.search(r"R1 at \(.*\) mm is in the layout and not in", findings("lvs", fewer))


def test_a_resistor_across_two_pads(folder, kit, findings):
    with editing(folder, kit) as gds:
        a, b = (gds.label("pad", name).text.position() for name in ("in_1", "in_2"))
        gds.add("low", kdb.Box(a, b).enlarged(0, 20 * UM))
    assert re.search(r"a device at \(.*\) mm is in the layout and not in", findings("lvs"))


def test_a_blot_on_a_meander(folder, circuit, kit, findings):
    part = max(circuit.parts, key=lambda part: getattr(part, "ohms", 0))
    with editing(folder, kit) as gds:
        gds.add("high", dot(at(gds, part)).sized(59 * UM))
    assert f"{part.name} at (" in findings("lvs")


@pytest.mark.parametrize("layer", ["electrolyte", "gate"])
def test_a_channel_wholly_outside_its_cover(folder, circuit, kit, findings, layer):
    part = next(part for part in circuit.parts if part.kind == "transistor")
    with editing(folder, kit) as gds:
        centre = at(gds, part)
        gds.erase(layer, gds.region(layer).interacting(dot(centre)).bbox())
    assert names_place(findings("drc"), f"no {layer} covers a channel", centre)
    assert f"{part.name} at (" in findings("lvs")


@pytest.mark.parametrize(
    ("shapes", "rule"),
    [
        ({"metal": [(0, 0, 5, 200)]}, "metal is narrower than 40 µm"),
        ({"bridge": [(0, 0, 60, 100), (100, 0, 160, 100)]}, "bridge is spaced closer than 60 µm"),
        ({"high": [(0, 0, 45, 100)]}, "high is off its 20 µm grid"),
        ({"metal": [(0, 0, 100.5, 100)]}, "metal is off its 1 µm grid"),
        ({"high": [(0, 0, 100, 100)], "bridge": [(0, 0, 100, 100)]}, "bridge and high are closer"),
        ({"high": [(0, 0, 100, 100)], "metal": [(120, 0, 200, 100)]}, "metal and high are closer"),
        ({"high": [(0, 20, 100, 80)], "metal": [(80, 0, 200, 100)]}, "high overlaps metal by less"),
        ({"high": [(0, 20, 100, 80)], "metal": [(40, 15, 200, 100)]}, "metal does not span high"),
        ({"via": [(0, 0, 60, 60)], "insulator": [(0, 0, 60, 60)]}, "insulator covers a via"),
    ],
)
def test_a_sliver_and_each_other_rule(folder, kit, findings, shapes, rule):
    corner = kdb.Point(50_000 * UM, 50_000 * UM)
    with editing(folder, kit) as gds:
        for layer, boxes in shapes.items():
            for box in boxes:
                gds.add(layer, kdb.DBox(*box).to_itype(1e-3).moved(corner.x, corner.y))
    assert names_place(findings("drc"), rule, corner, within=0.25)


def test_a_slanted_edge_an_unknown_layer_and_a_shape_off_the_substrate(folder, kit, findings):
    with editing(folder, kit) as gds:
        corners = [(30, 30), (30, 31), (31, 32), (32, 32), (32, 30)]
        gds.add("metal", kdb.Polygon([kdb.Point(x * 10**6, y * 10**6) for x, y in corners]))
        gds.add("metal", kdb.Box(296_900 * UM, 0, 297_100 * UM, 200 * UM))
        gds.layout.top_cell().shapes(gds.layout.layer(1, 7)).insert(kdb.Box(0, 0, UM, UM))
    assert "(30.500, 31.500) mm: metal has a slanted edge" in findings("drc")
    assert "(297.050, 0.100) mm: metal lies outside the substrate" in findings("drc")
    assert "layer 1/7 is not in the kit" in findings("drc")


def test_klayout_opens_the_markers(folder, circuit, kit):
    assert sign_off(folder, circuit, kit).verdict.files == {}
    with editing(folder, kit) as gds:
        gds.add("metal", kdb.Box(30_000 * UM, 0, 30_005 * UM, 200 * UM))
    (folder / "drc.lyrdb").write_bytes(sign_off(folder, circuit, kit).verdict.files["drc.lyrdb"])
    database = rdb.ReportDatabase("")
    database.load(str(folder / "drc.lyrdb"))
    (item,) = database.each_item()
    assert database.category_by_id(item.category_id()).name() == "metal is narrower than 40 µm"
    assert next(item.each_value()).polygon().bbox().contains(kdb.DPoint(30_002, 100))


def cells(path, *names, reference=None):
    library = gdstk.Library()
    for name in names:
        cell = library.new_cell(name)
    if reference:
        cell.add(reference(library))
    library.write_gds(path)


def huge_array(library):
    inner = library.new_cell("inner").add(gdstk.rectangle((0, 0), (1, 1)))
    return gdstk.Reference(inner, columns=30_000, rows=30_000, spacing=(2, 2))


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda path: path.write_bytes(b""), "is empty"),
        (lambda path: path.write_bytes(path.read_bytes()[:5000]), "cut short"),
        (lambda path: path.write_text("hello\n"), "no GDS file"),
        (lambda path: path.unlink(), "No such file"),
        (lambda path: cells(path), "0 top cells"),
        (lambda path: cells(path, "net"), "nothing to print"),
        (lambda path: cells(path, "a", "b"), "2 top cells"),
        (lambda path: cells(path, "a", reference=lambda _: gdstk.Reference("gone")), "'gone'"),
        (lambda path: cells(path, "a", reference=huge_array), "more than 5,000,000 shapes"),
    ],
)
def test_an_empty_or_broken_gds(folder, findings, spoil, message):
    spoil(folder / "layout.gds")
    assert message in findings("drc")
    assert message in findings("lvs")


def test_nothing_does_not_match_nothing(folder, kit, findings):
    with editing(folder, kit) as gds:
        gds.shapes("outline").clear()
    assert "the netlist has no parts" in findings("lvs", Circuit(name="net", ports=(), parts=()))


def test_a_smaller_outline_does_not_hide_area(folder, circuit, kit):
    area = sign_off(folder, circuit, kit).verdict.figures["area_mm2"]
    with editing(folder, kit) as gds:
        box = gds.region("outline").bbox()
        gds.erase("outline", kdb.Box(box.left, box.center().y, box.right, box.top))
    verdict = sign_off(folder, circuit, kit).verdict
    assert verdict.failed or verdict.figures["area_mm2"] == area


def test_a_file_saved_again_with_other_units_and_cells_still_passes(folder, circuit, kit):
    library = gdstk.read_gds(folder / "layout.gds")
    again = gdstk.Library(precision=1e-8)
    again.add(*library.cells, gdstk.Cell("top").add(gdstk.Reference(library.cells[0], (100, 200))))
    again.write_gds(folder / "layout.gds")
    assert sign_off(folder, circuit, kit).verdict.passed
