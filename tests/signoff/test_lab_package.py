"""Damaged lab packages fail, even with their checksums made to fit; harmless rewrites pass."""

import io
import re
import struct
import zipfile
from hashlib import sha256
from pathlib import Path

import klayout.db as kdb
import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image, ImageChops

from circuitc.backends.files import build_files
from circuitc.circuit.vectors import Vectors
from circuitc.layout import lay_out
from circuitc.publish.lab import lab_package
from circuitc.signoff.lab import check_lab
from circuitc.signoff.lab.prints import Pattern, bitmap_faults
from circuitc.signoff.physical.artwork import UnreadableError
from circuitc.signoff.tables import read_vectors
from circuitc.sim.bench import Bench
from circuitc.stored import load_design
from untrained import as_design, pnn, random_rules, with_geometry

SHEET, WATTS = "lab-sheet.md", 1e-4
DXF, GERBER = "print/01_metal.dxf", "print/07_electrolyte.gbr"
HIGH, BRIDGE = "print/05_high.bmp", "print/04_bridge.bmp"


class Package:
    def __init__(self, kit, folder, seed=0, copies=2):
        circuit, layout = pnn(kit, (2, 2, 2), seed=seed), {"copies": copies}
        design = as_design(circuit, kit, conditions=kit.variation, margin=0.01, layout=layout)
        inputs = np.random.default_rng(0).random((20, len(design.inputs)))
        outputs = Bench(circuit, kit, design.conditions).measure(inputs).volts
        self.design, self.vectors = design, Vectors(inputs, outputs, outputs.argmax(axis=1))
        self.folder, drawn = folder, lay_out(design, design.layout)
        self.files = build_files(design, self.vectors, drawn)
        packed = lab_package(design, drawn, self.vectors, WATTS, self.files)
        archive = zipfile.ZipFile(io.BytesIO(packed))
        self.members = {name: archive.read(name) for name in archive.namelist()}

    def check(self, changes=None, **files):
        """With these members replaced, or removed where None, and the checksums made again."""
        members = {n: c for n, c in (self.members | (changes or {})).items() if c is not None}
        del members["SHA256SUMS"]
        sums = "".join(f"{sha256(c).hexdigest()}  {name}\n" for name, c in members.items())
        return self.check_archive(zipped(members | {"SHA256SUMS": sums.encode()}), **files)

    def check_archive(self, content, files=None):
        for name, written in (self.files | {"lab.zip": content} | (files or {})).items():
            (self.folder / name).write_bytes(written)
        return check_lab(self.folder, self.design, self.vectors, WATTS)


def zipped(members, method=zipfile.ZIP_DEFLATED):
    file = io.BytesIO()
    with zipfile.ZipFile(file, "w", method, compresslevel=1) as archive:
        for name, content in members.items() if isinstance(members, dict) else members:
            archive.writestr(name, content)
    return file.getvalue()


def faults(check):
    assert check.status == "fail"
    return "\n".join(check.findings)


def resaved(content, change=lambda layout: None):
    layout, options = kdb.Layout(), kdb.SaveLayoutOptions()
    layout.read_bytes(content, kdb.LoadLayoutOptions())
    change(layout)
    options.format = "GDS2"
    return layout.write_bytes(options)


def repainted(content, change):
    image, file = Image.open(io.BytesIO(content)), io.BytesIO()
    change(image).save(file, "BMP", dpi=image.info["dpi"])
    return file.getvalue()


@pytest.fixture(scope="module")
def package(kit, tmp_path_factory):
    return Package(kit, tmp_path_factory.mktemp("package"))


@pytest.fixture(scope="module")
def other(kit, tmp_path_factory):
    return Package(kit, tmp_path_factory.mktemp("other"), seed=1)


@pytest.mark.parametrize("seed", range(3))
def test_packages_for_other_processes_pass(kit, tmp_path, seed):
    package = Package(with_geometry(kit, random_rules(seed)), tmp_path, copies=seed + 1)
    assert package.check().status == "pass"


@pytest.mark.parametrize(("network", "watts"), [("pnn", 21.6e-6), ("onn", 0.00092)])
def test_the_packages_of_release_0_1_0_pass_until_a_bench_figure_is_edited(
    tmp_path, network, watts
):
    """Each stored archive holds the circuit.json and the lab.zip that the release wrote."""
    zipfile.ZipFile(Path(__file__).parent / f"labs_of_format_1/{network}.zip").extractall(tmp_path)
    with zipfile.ZipFile(tmp_path / "lab.zip") as archive:
        archive.extractall(tmp_path)
        members = {name: archive.read(name) for name in archive.namelist()}
    design = load_design(tmp_path / "circuit.json")
    vectors = read_vectors((tmp_path / "vectors.csv").read_text(), "", design)
    assert check_lab(tmp_path, design, vectors, watts).status == "pass"
    members[SHEET] = re.sub(rb"\| -?[\d.]+ \(", b"| 77 (", members[SHEET], count=1)
    (tmp_path / "lab.zip").write_bytes(zipped(members))
    assert "is 77 in test row" in faults(check_lab(tmp_path, design, vectors, watts))


def test_harmless_rewrites_pass(package):
    texts = [name for name in package.members if not name.endswith((".bmp", ".gds", ".png"))]
    windows = {name: package.members[name].replace(b"\n", b"\r\n") for name in texts}
    files = {name: windows[name] for name in windows if name in package.files}
    files["layout.gds"] = resaved(package.files["layout.gds"])
    assert package.check(files=files).status == "pass"
    flat = resaved(package.members["sheet.gds"], lambda layout: layout.top_cell().flatten(True))
    assert package.check(windows | {"sheet.gds": flat}).status == "pass"
    again = {f"lab/{name}": content for name, content in reversed(package.members.items())}
    again |= {"lab/": b"", "lab/print/": b"", "__MACOSX/lab/._print": b"notes"}
    assert package.check_archive(zipped(again, zipfile.ZIP_STORED)).status == "pass"


def test_every_member_is_needed_and_read(package, other):
    for name in package.members.keys() - {"SHA256SUMS"}:
        assert f"{name}: is missing" in faults(package.check({name: None}))
        assert f"{name}: " in faults(package.check({name: b"junk"}))
        if other.members[name] != package.members[name]:
            assert f"{name}: " in faults(package.check({name: other.members[name]}))


@pytest.mark.filterwarnings("ignore:Duplicate name")
def test_a_bad_archive_fails(package):
    whole = zipped(package.members)
    assert "no zip archive" in faults(package.check_archive(b"junk"))
    assert "no zip archive" in faults(package.check_archive(whole[:-100]))
    assert "is missing" in faults(package.check_archive(zipped({})))
    assert "damaged" in faults(package.check_archive(whole[:60] + bytes(20) + whole[80:]))
    assert "does not belong" in faults(package.check({"print/09_more.bmp": b""}))
    twice = [(HIGH, package.members[BRIDGE]), *package.members.items()]
    assert "2 times" in faults(package.check_archive(zipped(twice)))
    stale = package.members | {"SHA256SUMS": package.members["SHA256SUMS"][1:]}
    assert "lacks the checksum" in faults(package.check_archive(zipped(stale)))


def test_what_is_unpacked_is_bounded(package):
    assert "unpacks to more than" in faults(package.check({SHEET: bytes(3_000_000)}))
    assert "method" in faults(package.check_archive(zipped(package.members, zipfile.ZIP_BZIP2)))


def test_swapped_bitmaps_fail(package):
    found = faults(package.check({HIGH: package.members[BRIDGE], BRIDGE: package.members[HIGH]}))
    assert f"{HIGH}: differs" in found and f"{BRIDGE}: differs" in found


def one_more_drop(image):
    image.putpixel((image.width - 1, 0), 0)
    return image


@pytest.mark.parametrize(
    "change",
    [
        lambda image: ImageChops.offset(image, 1, 0),
        lambda image: image.transpose(Image.Transpose.FLIP_TOP_BOTTOM),
        lambda image: image.resize((2 * image.width, 2 * image.height)),
        lambda image: image.convert("L"),
        ImageChops.invert,
        one_more_drop,
    ],
)
def test_a_changed_bitmap_fails(package, change):
    assert HIGH in faults(package.check({HIGH: repainted(package.members[HIGH], change)}))


def test_a_bitmap_at_another_resolution_fails(package):
    content = package.members[HIGH]
    coarse = content[:38] + struct.pack("<ii", 40_000, 40_000) + content[46:]
    assert "a pixel for each drop" in faults(package.check({HIGH: coarse}))


@given(st.integers(1, 40), st.integers(1, 6), st.integers(0, 999))
def test_a_bitmap_passes_exactly_if_it_has_the_same_pixels(width, height, seed):
    rng = np.random.default_rng(seed)
    black = rng.random((height, width)) < 0.5
    black[0, 0] = True
    boxes = [kdb.Polygon(kdb.Box(x, y, x + 1, y + 1)) for y, x in np.argwhere(black).tolist()]
    shapes, size = kdb.Region(boxes).merged(), kdb.Vector(width * 1000, height * 1000)
    pattern = Pattern(shapes.transformed(kdb.ICplxTrans(1000.0)), [kdb.Vector()], size, 1000)

    def passes():
        Image.fromarray(~black[::-1]).save(file := io.BytesIO(), "BMP", dpi=(25400, 25400))
        try:
            return not list(bitmap_faults(file.getvalue(), pattern))
        except UnreadableError:
            return False

    assert passes()
    black[rng.integers(height), rng.integers(width)] ^= True
    assert not passes()


@pytest.mark.parametrize(
    ("name", "old", "new"),
    [
        (DXF, r"INSUNITS\n70\n4", "INSUNITS\n70\n1"),
        (DXF, r"(VERTEX\n8\nmetal\n10\n)", r"\g<1>1"),
        (DXF, r"66\n1\n70\n1", "66\n1\n70\n0"),
        (DXF, r"ENTITIES\n", "ENTITIES\n0\nLINE\n8\nmetal\n10\n0\n20\n0\n11\n9\n21\n9\n"),
        (GERBER, "MOMM", "MOIN"),
        (GERBER, "X46Y46", "X45Y45"),
        (GERBER, "LPD", "LPC"),
        (GERBER, r"(X\d+)0Y", r"\g<1>9Y"),
        (GERBER, "M02", "X0Y0D03*\nM02"),
        (SHEET, r"`vdd` \| supply \| 1 V", "`vdd` | supply | 5 V"),
        (SHEET, r"(\| 1 \| [\d.]+ \| )`in_0`", r"\1`in_1`"),
        (SHEET, r"_0 \| 1 \| 0 \|", "_0 | -1 | 0 |"),
        (SHEET, r"(\| 3 \| insulator.*\n)(.*\n)", r"\2\1"),
        (SHEET, "180 °C", "181 °C"),
        (SHEET, "black to print", "white to print"),
        (SHEET, "about 100 µW", "about 10 µW"),
        (SHEET, r"(?m)^(\| `in_0` \| 0\.\d\d)\d", r"\g<1>99 | 0.5"),
        (SHEET, r"(?m)^(\| `in_0` \| )0\.", r"\g<1>1."),
        (SHEET, r"(?m)^(\| `out_0` \| )0\.", r"\g<1>1."),
        (SHEET, r"\([\d.]+ to [\d.]+\)", "(0.000 to 1.000)"),
        (SHEET, r"\(([\d.]+) to [\d.]+\)", r"(\1 to \1)"),
        (SHEET, r"Highest \| `out_\d`", "Highest | `vdd`"),
        (SHEET, r"agree \| \d+%", "agree | 3%"),
        (SHEET, r"Test row \d+", "Test row 999"),
        (SHEET, r"\Z", "Connect vdd to 9 V.\n"),
        ("layers.csv", "high,5", "high,6"),
        ("layers.lyp", "5/0@1", "6/0@1"),
        ("coupons/resistors.csv", "0.0002", "0.0003"),
        ("netlist.sp", r"(?m)^(R1 .*)\d", r"\g<1>12"),
    ],
)
def test_an_edited_text_fails(package, name, old, new):
    text, count = re.subn(old, new, package.members[name].decode())
    assert count
    assert f"{name}: " in faults(package.check({name: text.encode()}))


def test_a_sheet_whose_copy_has_moved_fails(package):
    def move(layout):
        next(layout.top_cell().each_inst()).transform(kdb.Trans(0, 20_000))

    moved = resaved(package.members["sheet.gds"], move)
    assert "sheet.gds: metal differs" in faults(package.check({"sheet.gds": moved}))


def test_a_layout_edited_after_packing_fails(package):
    def add(layout):
        layout.top_cell().shapes(layout.layer(5, 0)).insert(kdb.Box(0, 0, 40_000, 40_000))

    found = faults(package.check(files={"layout.gds": resaved(package.files["layout.gds"], add)}))
    assert f"{HIGH}: differs" in found and "layout.gds: high differs" in found
