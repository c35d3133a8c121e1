"""The package, read back with other people's readers."""

import csv
import io
import re
import zipfile
from hashlib import sha256

import ezdxf
import klayout.db as kdb
import klayout.lay as lay
import numpy as np
import pytest
from gerbonara import GerberFile
from gerbonara.utils import MM
from markdown_it import MarkdownIt
from PIL import Image

from circuitc.backends.gds import gds
from circuitc.circuit.vectors import Vectors
from circuitc.layout import lay_out
from circuitc.publish.lab import lab_package
from circuitc.signoff.physical import sign_off
from circuitc.sim.bench import Bench
from untrained import as_design, coarser, pnn, with_geometry


def package(design):
    layout = lay_out(design, design.layout)
    inputs = np.random.default_rng(0).random((20, len(design.inputs)))
    outputs = Bench(design.circuit, design.kit, design.conditions).measure(inputs).volts
    vectors = Vectors(inputs, outputs, outputs.argmax(axis=1))
    return lab_package(design, layout, vectors, 1e-4, {"layout.gds": gds(layout)})


def unpacked(design, folder):
    zipfile.ZipFile(io.BytesIO(package(design))).extractall(folder)
    rows = csv.DictReader((folder / "layers.csv").read_text().splitlines())
    return [row for row in rows if row["printed"] == "yes"]


def outlined(millimetres):
    corners = ([kdb.Point(round(x * 1e6), round(y * 1e6)) for x, y, *_ in o] for o in millimetres)
    return kdb.Region([kdb.Polygon(points) for points in corners])


def read_dxf(path):
    drawing = ezdxf.readfile(path)
    assert drawing.header["$INSUNITS"] == ezdxf.units.MM
    assert not drawing.audit().has_errors
    assert all(line.is_closed for line in drawing.modelspace())
    return outlined(line.points() for line in drawing.modelspace())


def read_gerber(path):
    regions = GerberFile.open(path).objects
    return outlined([(MM(x, r.unit), MM(y, r.unit)) for x, y in r.outline] for r in regions)


def read_bitmap(path):
    image = Image.open(path)
    assert image.mode == "1"
    pixel = round(25.4e6 / image.info["dpi"][0], -3)
    edges = np.diff(~np.array(image)[::-1], axis=1, prepend=False, append=False)
    runs = np.argwhere(edges).reshape(-1, 4) * int(pixel)
    return kdb.Region(
        [kdb.Polygon(kdb.Box(a, y, b, y + int(pixel))) for y, a, _, b in runs.tolist()]
    )


def read_back(path):
    return {".dxf": read_dxf, ".gbr": read_gerber, ".bmp": read_bitmap}[path.suffix](path).merged()


def read_gds(path):
    layout = kdb.Layout()
    layout.read(str(path))
    return layout


def all_by(tool):
    return lambda geometry: [layer.update(tool=tool) for layer in geometry["layers"].values()]


@pytest.fixture(scope="module")
def design(kit):
    return as_design(pnn(kit, (3, 2, 2)), kit, conditions=kit.variation, margin=0.01)


@pytest.mark.parametrize(
    "change",
    [lambda geometry: None, coarser, all_by("dispenser"), all_by("mask"), all_by("inkjet")],
)
def test_the_printers_files_are_the_gds_and_pass_sign_off_themselves(kit, tmp_path, change):
    kit = with_geometry(kit, change)
    circuit = pnn(kit, (2, 2, 2))
    layers = unpacked(as_design(circuit, kit), tmp_path)
    layout = read_gds(tmp_path / "layout.gds")
    assert [row["layer"] for row in layers] == list(kit.geometry.layers)
    for row in layers:
        shapes = layout.top_cell().shapes(layout.layer(int(row["gds"]), 0))
        printed = read_back(tmp_path / row["file"])
        assert (printed ^ kdb.Region(shapes)).is_empty()
        assert float(row["area_mm2"]) == pytest.approx(printed.area() / 1e12, abs=1e-4)
        shapes.clear()
        shapes.insert(printed)
    layout.write(str(tmp_path / "layout.gds"))
    assert sign_off(tmp_path, circuit, kit).verdict.passed


@pytest.mark.parametrize("tool", ["laser", "dispenser", "inkjet"])
def test_a_one_millimetre_pad_reads_back_as_one_millimetre(kit, tmp_path, tool):
    kit = with_geometry(kit, all_by(tool))
    kit = with_geometry(kit, lambda g: g["pads"].update(pitch=2e-3, width=1e-3, length=1e-3))
    metal = unpacked(as_design(pnn(kit, (1, 2)), kit), tmp_path)[0]
    pads = read_back(tmp_path / metal["file"]).sized(-400_000).sized(400_000)
    assert {(pad.bbox().width(), pad.bbox().height()) for pad in pads.each()} == {(10**6, 10**6)}


def test_copies_repeat_in_every_format(kit, tmp_path):
    layers = unpacked(as_design(pnn(kit, (2, 2)), kit, layout={"copies": 3}), tmp_path)
    sheet = read_gds(tmp_path / "sheet.gds")
    assert sheet.top_cell().child_instances() == 3
    for row in layers:
        drawn = kdb.Region(sheet.top_cell().begin_shapes_rec(sheet.layer(int(row["gds"]), 0)))
        assert (read_back(tmp_path / row["file"]) ^ drawn).is_empty()


def test_the_package_is_reproducible_and_its_checksums_hold(design):
    assert package(design) == package(design)
    archive = zipfile.ZipFile(io.BytesIO(package(design)))
    assert {entry.date_time for entry in archive.infolist()} == {(1980, 1, 1, 0, 0, 0)}
    sums = dict(line.split()[::-1] for line in archive.read("SHA256SUMS").decode().splitlines())
    others = set(archive.namelist()) - {"SHA256SUMS"}
    assert sums == {name: sha256(archive.read(name)).hexdigest() for name in others}


def test_klayout_opens_the_layer_file(design, tmp_path):
    unpacked(design, tmp_path)
    view = lay.LayoutView()
    view.load_layout(str(tmp_path / "layout.gds"))
    view.load_layer_props(str(tmp_path / "layers.lyp"))
    shown = {layer.name: layer.source_layer for layer in view.each_layer()}
    assert shown == design.kit.geometry.gds_numbers


def test_the_bench_test_gives_the_circuits_own_volts(design, tmp_path):
    unpacked(design, tmp_path)
    table = (tmp_path / "lab-sheet.md").read_text().split("## Bench test")[1]
    cells = dict(re.findall(r"^\| `(\w+)` \| ([^|]+) \|", table, re.MULTILINE))
    inputs = np.array([[float(cells[given.port]) for given in design.inputs]])
    volts = Bench(design.circuit, design.kit, design.conditions).measure(inputs).volts[0]
    for output, solved in zip(design.outputs, volts, strict=True):
        stated, low, high = map(float, re.findall(r"[-\d.]+", cells[output.port]))
        assert stated == pytest.approx(solved, abs=0.002)
        assert low < stated < high


def test_users_text_stays_text_in_the_lab_sheet(design, tmp_path):
    names = ["<script>a|b</script>", "[x](http://y)\n# z `*q*`"]
    outputs = [
        o.model_copy(update={"class_": n}) for o, n in zip(design.outputs, names, strict=True)
    ]
    unpacked(design.model_copy(update={"outputs": outputs}), tmp_path)
    page = MarkdownIt().enable("table").render((tmp_path / "lab-sheet.md").read_text())
    assert "<td>meter for &lt;script&gt;a|b&lt;/script&gt;</td>" in page
    assert "<td>meter for [x](http://y) # z `*q*`</td>" in page
