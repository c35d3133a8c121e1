import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import circuitc
from commands import circuitc_command, edit
from rewrites import editing, resave


def test_a_copied_folder_passes_and_gives_its_figures(iris_build, build_copy):
    outputs = ["--json", build_copy / "ci/check.json", "--junit", build_copy / "ci/junit.xml"]
    assert circuitc_command("check", build_copy, *outputs).status == 0
    found = json.loads((build_copy / "ci/check.json").read_text())
    for key in ("checks", "power_w", "area_mm2", "yield", "settling_s", "effects", "faults"):
        assert found[key] == iris_build.report[key]
    suite = ElementTree.parse(build_copy / "ci/junit.xml").find("testsuite")
    assert (suite.get("failures"), len(suite)) == ("0", len(found["checks"]))


@pytest.mark.parametrize(
    ("file", "old", "new", "check", "place"),
    [
        (
            "netlist.sp",
            r"^(R3 \S+ \S+) (\S+)",
            lambda m: f"{m[1]} {2 * float(m[2]):e}",
            "lvs",
            "R3",
        ),
        ("netlist.sp", r"^(R3 \S+ \S+) \S+", r"\1 1M", "netlist", "netlist.sp:1"),
        ("netlist.sp", r"^(R3 \S+ \S+) \S+", r"\1 -1e5", "netlist", "positive"),
        ("netlist.sp", r"^(R3 \S+ \S+) \S+", r"\1 1e12", "ranges", "R3"),
        ("netlist.sp", r"^(X1 \S+) \S+", r"\1 loose", "connections", "net loose"),
        ("netlist.sp", r"^R3 .*\n", "", "netlist", "R3 is missing"),
        ("netlist.sp", r"vth=\S+", "vth=3e-1", "netlist", "netlist.sp:3"),
        ("netlist.sp", r"(?s).*", "", "netlist", "found `nothing`"),
        ("bom.csv", r"^R3,.*\n", "", "bom", "no rows for R3"),
        ("bom.csv", r"^R3,resistor,", "R3,resistor,1", "bom", "R3 has value"),
        ("vectors.csv", r",[-.\de]+,setosa", ",0.987,setosa", "vectors", "out_virginica is 0.9870"),
        ("vectors.csv", r",setosa", ",rose", "vectors", "vectors.csv:2"),
        ("vectors.csv", r"(?s)\n.*", "\n", "vectors", "no rows"),
        ("vectors.csv", r"(?s)(\n.*?\n).*", r"\1", "vectors", "has 1 of the 30 test rows"),
        ("vectors.csv", r",setosa", ",virginica", "vectors", "another label"),
        ("test_rows.csv", r"^\d", "0", "inputs", "test_rows.csv:2: circuit.json maps sepal length"),
        (
            "circuit.json",
            r'"gain": -?',
            lambda m: '"gain": ' + "-" * ("-" not in m[0]),
            "inputs",
            "maps",
        ),
        ("circuit.json", r'"class": "setosa"', '"class": "virginica"', "outputs", "out_setosa"),
        ("circuit.json", r'"margin": ', '"margin": -', "outputs", "negative"),
        ("testbench.sp", r"(?s).*", "junk", "testbench", "testbench.sp:1: found `junk`"),
        ("testbench.sp", r"(, 3, )[^,]+", r"\g<1>0.123", "testbench", "testbench.sp:"),
        ("testbench.sp", r"^quit", "shell echo", "testbench", "found `shell echo`"),
        ("report.html", r"\d+\.\d%</dd>", "12.3%</dd>", "report", "report.html: has changed"),
        ("report.json", r"(?s).*", "[1]", "report", "is not a report"),
        ("circuit.json", r'"require": \{\}', '"require": {"power": 1e-9}', "require", "power is"),
        (
            "circuit.json",
            r'"max_drain_source": [\d.]+',
            '"max_drain_source": 0.1',
            "device_voltages",
            "Vds",
        ),
    ],
)
def test_a_planted_fault_fails_and_is_located(build_copy, file, old, new, check, place):
    edit(build_copy / file, old, new)
    result = circuitc_command("check", build_copy, "--json", build_copy / "check.json")
    found = json.loads((build_copy / "check.json").read_text())
    assert (result.status, found["checks"][check]) == (1, "fail")
    assert place in "\n".join(found["check_details"][check]["findings"])


@pytest.mark.parametrize(
    "command", [".control\nshell touch {}\n.endc", "*# shell touch {}", ".include {}"]
)
@pytest.mark.parametrize("before", [r"^\.subckt egt", r"^R1 ", r"\Z"])
def test_a_strangers_netlist_runs_nothing(build_copy, tmp_path, command, before):
    edit(build_copy / "netlist.sp", f"(?={before})", command.format(tmp_path / "ran") + "\n")
    assert circuitc.check(build_copy).checks["netlist"].status == "fail"
    assert not (tmp_path / "ran").exists()


def test_another_editors_spelling_still_passes(build_copy):
    resave(build_copy)
    assert circuitc.check(build_copy).passed


def test_without_ngspice_the_check_is_skipped_and_never_passed(build_copy, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = circuitc_command("check", build_copy)
    assert result.status == 3 and re.search(r"SKIPPED +ngspice", result.output)


def test_a_folder_that_is_no_build_is_bad_input(tmp_path):
    assert circuitc_command("check", tmp_path).status == 2


def test_junk_in_the_lab_package_fails(build_copy):
    (build_copy / "lab.zip").write_text("junk")
    assert circuitc.check(build_copy).checks["lab"].status == "fail"


@pytest.mark.parametrize(
    "name", ["test_rows.csv", "testbench.sp", "report.json", "report.html", "lab.zip", "layout.png"]
)
def test_deleting_a_file_escapes_no_check(build_copy, name):
    (build_copy / name).unlink()
    result = circuitc_command("check", build_copy)
    assert result.status == 1 and name in result.output


def test_claiming_format_1_escapes_no_check(build_copy):
    with editing(build_copy / "circuit.json") as design:
        design["format"] = 1
        del design["holdout"]
    (build_copy / "report.json").unlink()
    assert circuitc.check(build_copy).checks["report"].status == "fail"


def test_swapped_features_fail(build_copy):
    with editing(build_copy / "circuit.json") as design:
        first, last = design["inputs"][0], design["inputs"][-1]
        first["feature"], last["feature"] = last["feature"], first["feature"]
    assert len(circuitc.check(build_copy).checks["inputs"].findings) == 2


def test_faults_effects_and_sensitivity_are_those_of_the_netlist(iris_build, build_copy):
    part = iris_build.report["sensitivity"][0]["part"]
    edit(
        build_copy / "netlist.sp",
        rf"^({part} .* (w=)?)(\d\S*)",
        lambda m: f"{m[1]}{3 * float(m[3]):e}",
    )
    figures = circuitc.check(build_copy).figures
    assert all(
        figures[key] != iris_build.report[key] for key in ("faults", "effects", "sensitivity")
    )


@pytest.mark.parametrize(
    ("change", "message"),
    [
        (lambda design: design.update(network="onn"), "network: is onn"),
        (lambda design: design.pop("holdout"), "`holdout` is absent"),
        (lambda design: design.update(format=3), "upgrade circuitc"),
        (lambda design: design["inputs"].pop(), "not the circuit's input ports"),
        (lambda design: design["outputs"].reverse(), "not the circuit's output ports"),
        (lambda design: design["classes"].pop(), "one for each class"),
        (lambda design: design["inputs"][0].update(feature="x"), "inputs.0.feature"),
        (lambda design: design["kit"].pop("transistor"), "the kit has no transistor"),
        (lambda design: design["holdout"]["threshold"].update(column=9), "holdout"),
    ],
)
def test_a_design_that_contradicts_itself_is_bad_input(build_copy, change, message):
    with editing(build_copy / "circuit.json") as design:
        change(design)
    result = circuitc_command("check", build_copy)
    assert result.status == 2 and "circuit.json: " in result.output and message in result.output


def test_check_needs_no_torch(iris_build):
    code = "import circuitc, sys; print(circuitc.check(sys.argv[1]).passed, 'torch' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", code, iris_build.folder]).strip()
        == b"True False"
    )
