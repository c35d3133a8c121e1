import json
import re
import subprocess
import sys
from xml.etree import ElementTree

import numpy as np
import pytest
from scipy.stats import binomtest

import circuitc
from circuitc.signoff.scores import classification, yield_of
from commands import circuitc_command, edit


def test_a_copied_folder_passes_without_its_report_and_gives_its_figures(iris_build, build_copy):
    (build_copy / "report.json").unlink()
    outputs = ["--json", build_copy / "ci/check.json", "--junit", build_copy / "ci/junit.xml"]
    assert circuitc_command("check", build_copy, *outputs).status == 0
    found = json.loads((build_copy / "ci/check.json").read_text())
    for key in ("checks", "power_w", "area_mm2", "yield", "settling_s"):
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
    for name in ("netlist.sp", "bom.csv", "vectors.csv"):
        path = build_copy / name
        path.write_bytes(b"\xef\xbb\xbf" + path.read_bytes().replace(b"\n", b"\r\n") + b"\r\n")
    assert circuitc.check(build_copy).passed


def test_without_ngspice_the_check_is_skipped_and_never_passed(build_copy, monkeypatch):
    monkeypatch.setenv("PATH", "")
    result = circuitc_command("check", build_copy)
    assert result.status == 3 and re.search(r"SKIPPED +ngspice", result.output)


def test_a_folder_that_is_no_build_is_bad_input(tmp_path):
    assert circuitc_command("check", tmp_path).status == 2


def test_a_baseline_catches_a_regression(iris_build, build_copy):
    assert circuitc.check(build_copy, iris_build.folder).checks["baseline"].status == "pass"
    edit(build_copy / "circuit.json", r'"threshold": 0.02,', '"threshold": 0.2,')
    (finding,) = circuitc.check(build_copy, iris_build.folder).checks["baseline"].findings
    assert finding.startswith("accuracy is")


def test_check_needs_no_torch(iris_build):
    code = "import circuitc, sys; print(circuitc.check(sys.argv[1]).passed, 'torch' in sys.modules)"
    assert (
        subprocess.check_output([sys.executable, "-c", code, iris_build.folder]).strip()
        == b"True False"
    )


def test_guessing_and_the_commonest_class_are_no_better_than_chance(iris_build):
    labels = np.repeat([0, 1, 2], [80, 10, 10])
    lucky = np.where(np.arange(100) % 8 == 0, labels, np.arange(100) % 3)
    for answers, status in ((np.zeros(100, int), "fail"), (lucky, "fail"), (labels, "pass")):
        assert (
            classification(iris_build.design, labels, answers, answers[None])
            .checks["chance"]
            .status
            == status
        )


@pytest.mark.parametrize("good", [0, 37, 200])
def test_the_yield_interval_is_wilsons(good):
    found = yield_of(np.arange(200) < good, 1.0)
    assert (found["low"], found["high"]) == pytest.approx(
        binomtest(good, 200).proportion_ci(method="wilson"), abs=1e-5
    )
