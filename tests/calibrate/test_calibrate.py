import io
import runpy
import zipfile
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from circuitc.calibrate import calibrate
from circuitc.calibrate.measurements import read_resistors
from circuitc.calibrate.resistors import fit_ink
from circuitc.calibrate.spread import spread
from circuitc.calibrate.transistor import fit_transistor, swing
from circuitc.errors import InputError
from circuitc.kit import kit_folder, load_kit
from circuitc.process.printable import printable_resistors
from commands import circuitc_command

EXAMPLE = Path(__file__).parents[2] / "examples" / "lab"
LAB = runpy.run_path(str(EXAMPLE / "make_measurements.py"))


@pytest.fixture(autouse=True)
def no_plot(request, monkeypatch):
    """Drawing takes most of a calibration's time."""
    if "plot" not in request.node.name:
        monkeypatch.setattr("circuitc.calibrate.plot", lambda *_: b"")


@pytest.fixture
def points():
    return pd.read_csv(EXAMPLE / "transistors.csv").query("sheet == 'A'")


@pytest.fixture
def bars():
    return pd.read_csv(EXAMPLE / "resistors.csv")


def saved(table, folder, **options):
    table.to_csv(folder / "measured.csv", index=False, **options)
    return folder / "measured.csv"


def test_the_command_recovers_the_lab_and_draws_a_plot(tmp_path, kit):
    tables = [
        "--transistors",
        EXAMPLE / "transistors.csv",
        "--resistors",
        EXAMPLE / "resistors.csv",
    ]
    status, output = circuitc_command("calibrate", *tables, "-o", tmp_path / "lab")
    assert status == 0 and "was 50 kΩ" in output
    lab = load_kit(tmp_path / "lab")
    for name, true in LAB["TRANSISTOR"].items():
        assert getattr(lab.transistor, name) == pytest.approx(true, rel=0.05)
    assert swing(lab.transistor) == pytest.approx(0.08, rel=0.05)
    for name, (per_square, contact) in LAB["INKS"].items():
        assert lab.inks[name].sheet_resistance == pytest.approx(per_square, rel=0.05)
        assert lab.inks[name].contact_resistance == pytest.approx(contact, rel=0.3)
    assert lab.variation.tolerance == pytest.approx(0.08, rel=0.25)
    assert lab.variation.threshold == pytest.approx(0.01, rel=0.3)
    assert lab.marks["transistor.current"].basis == "measured" and lab.name == "lab"
    assert lab.marks["aging.loss"] == kit.marks["aging.loss"] and lab.geometry == kit.geometry
    assert (tmp_path / "lab" / "calibration.png").read_bytes().startswith(b"\x89PNG")


def test_the_tables_of_a_lab_package_can_be_filled_in_and_sent_back(iris_build, tmp_path):
    with zipfile.ZipFile(iris_build.folder / "lab.zip") as package:
        points, bars = (
            pd.read_csv(io.BytesIO(package.read(f"coupons/{name}.csv")))
            for name in ("transistors", "resistors")
        )
    per_square = LAB["drain_current"](points.vgs, points.vds, **LAB["TRANSISTOR"])
    points.assign(id=per_square * points.width / points.length).to_csv(tmp_path / "t.csv")
    high = np.where(bars.ink == "high", 6e4 * bars.length / bars.width, np.nan)
    resistors = saved(bars.assign(resistance=high), tmp_path)
    found = calibrate("egt", tmp_path / "lab", tmp_path / "t.csv", resistors)
    lab, kit = load_kit(tmp_path / "lab"), iris_build.design.kit
    assert lab.transistor.threshold == pytest.approx(0.21, rel=0.01)
    assert lab.inks["high"].sheet_resistance == 6e4 and lab.inks["low"] == kit.inks["low"]
    # One sheet of coupons says too little about spread to lower the kit's figures.
    assert lab.variation.tolerance == kit.variation.tolerance and "tolerance" in found.notes[-1]


@pytest.mark.parametrize(
    "device",
    [
        {"current": 2e-6, "threshold": 0.45, "softness": 0.09, "saturation": 1.0, "exponent": 2.0},
        {"current": 4e-4, "threshold": -0.05, "softness": 0.04, "saturation": 0.4, "exponent": 1.4},
    ],
)
def test_devices_far_from_the_kit_are_found(kit, points, device):
    noise = np.random.default_rng(0).normal(1, 0.02, len(points))
    per_square = LAB["drain_current"](points.vgs, points.vds, **device) * noise
    measured = points.assign(id=per_square * points.width / points.length)
    values = fit_transistor(measured, kit.transistor, "iv").values
    assert {name: values[name] for name in device} == pytest.approx(device, rel=0.05)


@pytest.mark.parametrize("fault", ["0 * vds", "vds / 300", "1e-9 * sin(1e3 * vgs + 77 * vds)"])
def test_an_open_shorted_or_unprobed_transistor_is_left_out(kit, points, fault):
    faulty = points.assign(id=points["id"].where(points.coupon != "egt_2", points.eval(fault)))
    fit = fit_transistor(faulty, kit.transistor, "iv")
    assert fit.dropped == ["A egt_2"]
    assert fit.values["current"] == pytest.approx(36e-6, rel=0.1)


@pytest.mark.parametrize("rows", ["vgs > 0.85", "vgs < 0.35 and vds > 0.9", "vds < 0.2"])
def test_sweeps_that_leave_a_parameter_open_are_refused(kit, points, rows):
    with pytest.raises(InputError, match="sweep vgs from below the threshold"):
        fit_transistor(points.query(rows), kit.transistor, "iv")


def test_swapped_signs_are_refused(kit, points):
    with pytest.raises(InputError, match="behave like an n-type"):
        fit_transistor(points.assign(id=-points["id"]), kit.transistor, "iv")


def test_contact_and_sheet_resistance_are_told_apart_despite_an_open_and_a_short(kit, bars):
    high = bars.query("ink == 'high'").copy()
    high["resistance"] = (3e4 * high.length + 2 * 1.5) / high.width
    high.loc[[1, 8], "resistance"] = 1e12, 0.0
    fit = fit_ink(high, kit.inks["high"], "bars")
    assert (fit.ink.sheet_resistance, fit.ink.contact_resistance) == pytest.approx((3e4, 1.5))
    assert fit.dropped == [1, 8]


def test_spread_within_a_sheet_is_kept_apart_from_that_between_sheets():
    rng, sheets = np.random.default_rng(0), np.repeat(np.arange(200), 20)
    deviations = rng.normal(0, 0.02, len(sheets)) + rng.normal(0, 0.1, 200)[sheets]
    assert spread(deviations, sheets) == pytest.approx((0.02, 0.1), rel=0.1)
    assert spread(deviations[:60], sheets[:60]).between is None
    assert spread(deviations[:5], sheets[:5]) == (None, None)


@pytest.mark.parametrize(("factor", "contact"), [(0.15, 0), (2.5, 0), (1, 4e-3)])
def test_ranges_are_narrowed_to_what_the_measured_inks_draw(tmp_path, bars, factor, contact):
    measured = bars.assign(resistance=factor * bars.resistance + 2 * contact / bars.width)
    calibrate("egt", tmp_path / "lab", resistors=saved(measured, tmp_path))
    lab = load_kit(tmp_path / "lab")
    resistors = [lab.cells["divider"].parts[name] for name in ("source_low", "source_high", "load")]
    for ends in (lab.crossbar.resistance, *(resistor.ohms for resistor in resistors)):
        drawn = printable_resistors(lab, lab.ink_for(ends)).ohms
        assert drawn[0] <= ends[0] < ends[1] <= drawn[-1]


def test_an_ink_that_cannot_draw_a_range_at_all_writes_no_kit(tmp_path, bars):
    measured = saved(bars.assign(resistance=bars.resistance / 1000), tmp_path)
    with pytest.raises(InputError, match=r"crossbar.resistance: needs .* the measured ink high"):
        calibrate("egt", tmp_path / "lab", resistors=measured)
    assert list(tmp_path.iterdir()) == [measured]


def test_units_and_spellings_give_the_same_numbers(tmp_path, bars):
    plain = read_resistors(EXAMPLE / "resistors.csv", ["high", "low"])
    with_units = bars.assign(
        width=[f"{x * 1e6:g} µm" for x in bars.width],
        resistance=[f"{x / 1e3:.6g} kΩ" for x in bars.resistance],
    )
    variants = [(with_units, {}), (bars.rename(columns=str.title), {"sep": ";", "decimal": ","})]
    for table, options in variants:
        read = read_resistors(saved(table, tmp_path, **options), ["high", "low"])
        pd.testing.assert_frame_equal(read, plain)


@pytest.mark.parametrize(
    ("column", "value", "message"),
    [
        ("width", 40, r"csv:4: width: 40 should be less than.*give metres"),
        ("length", "", r"csv:4: length: cannot read"),
        ("resistance", "open", r'csv:4: resistance: cannot read "open"; write it like'),
        ("resistance", -5, r"csv:4: resistance: -5 should be greater"),
        ("ink", "hihg", r'csv:4: .*did you mean "high"'),
    ],
)
def test_a_bad_cell_is_named_with_its_line(tmp_path, bars, column, value, message):
    bars = bars.astype(object)
    bars.loc[2, column] = value
    with pytest.raises(InputError, match=message):
        read_resistors(saved(bars, tmp_path), ["high", "low"])


def test_bad_arguments_exit_with_two(tmp_path, bars):
    blank = saved(bars.assign(resistance=np.nan), tmp_path)
    for arguments, message in [
        ([], "give --transistors"),
        (["--resistors", blank], "fill in your measurements"),
        (["--transistors", blank], "has no column 'vgs'"),
        (["--resistors", tmp_path / "none.csv"], "No such file"),
        (["--resistors", blank, "--pdk", "ideal_ring"], "no printed parts"),
    ]:
        status, output = circuitc_command("calibrate", *arguments, "-o", tmp_path / "lab")
        assert status == 2 and message in output and not (tmp_path / "lab").exists()


def test_a_copy_is_the_same_kit_under_its_own_name(tmp_path, kit):
    assert circuitc_command("kit", "copy", "egt", tmp_path / "my: lab").status == 0
    assert load_kit(tmp_path / "my: lab") == kit.model_copy(update={"name": "my_ lab"})
    for name in ("devices.yaml", "surrogates/divider.npz"):
        assert (tmp_path / "my: lab" / name).read_bytes() == (kit_folder("egt") / name).read_bytes()
    assert "fitted     transistor.current" in circuitc_command("kit", "show", "egt").output


def test_nothing_is_overwritten(tmp_path):
    (tmp_path / "notes.txt").write_text("mine")
    for target in (tmp_path, tmp_path / "notes.txt", tmp_path / "notes.txt" / "lab"):
        assert circuitc_command("kit", "copy", "egt", target).status == 2
    assert [path.read_text() for path in tmp_path.iterdir()] == ["mine"]


@pytest.mark.parametrize(
    "head", ["width,length,resistance\n-,[µm],mm,kΩ", "width (um),length [mm],resistance (kOhm)"]
)
def test_a_unit_above_a_column_counts(tmp_path, head):
    (tmp_path / "r.csv").write_text(f"ink,{head}\nhigh,40,0.2,250\nhigh,40,0.8,1 MΩ\n", "utf-8")
    rows = read_resistors(tmp_path / "r.csv", ["high"])[["width", "length", "resistance"]]
    assert rows.to_numpy().tolist() == [[40e-6, 0.2e-3, 250e3], [40e-6, 0.8e-3, 1e6]]


def test_grouped_thousands_are_read_or_refused_by_their_line(tmp_path):
    text = (
        "ink;width;length;resistance\nhigh;0,00004;0,0002;254.900\nhigh;0,00004;0,0008;1.001.000\n"
    )
    (path := tmp_path / "r.csv").write_text(text)
    assert read_resistors(path, ["high"])["resistance"].tolist() == [254_900, 1_001_000]
    path.write_text(text.replace("254.900", "254900.5").replace(",", "."))
    with pytest.raises(InputError, match=r'r.csv:3: resistance: cannot read "1.001.000"'):
        read_resistors(path, ["high"])
