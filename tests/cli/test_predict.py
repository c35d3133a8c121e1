"""Answers are those of the circuit in the files, and writing them loses nothing."""

import errno
import os
import shutil
from pathlib import Path

import numpy as np
import pytest
from sklearn.datasets import load_iris

import circuitc
from commands import circuitc_command, edit
from rewrites import editing, resave

FRAME = load_iris(as_frame=True).data
STORED = Path(__file__).parents[1] / "stored/format_1"


@pytest.fixture
def rows(tmp_path):
    FRAME.to_csv(tmp_path / "rows.csv", index=False)
    return tmp_path / "rows.csv"


@pytest.mark.parametrize("new", [r"\1 1e3", "", r"\1 4k7"])
def test_an_edited_netlist_gives_no_answer_and_has_not_passed(build_copy, rows, new):
    build = circuitc.load(build_copy)
    assert build.passed and len(build.predict(FRAME)) == 150
    edit(build_copy / "netlist.sp", r"^(R1 \S+ \S+) \S+", new)
    for ask in (build.predict, build.outputs, lambda x: build.score(x, ["setosa"] * 150)):
        with pytest.raises(circuitc.InputError, match=r"netlist\.sp"):
            ask(FRAME)
    assert not build.passed
    status, output = circuitc_command("predict", build_copy, rows)
    assert status == 2 and "r1" in output.lower()


def test_an_edited_head_gives_no_answer(tmp_path):
    folder = Path(shutil.copytree(STORED / "onn", tmp_path / "build"))
    edit(folder / "head.json", r'(?<="biases": \[)\s*[-.\de]+', "99")
    with pytest.raises(circuitc.InputError, match=r"head\.json"):
        circuitc.load(folder).predict(np.zeros((1, 64)))


@pytest.mark.parametrize("name", ["layout.gds", "bom.csv", "vectors.csv"])
def test_another_damaged_file_is_named_and_has_not_passed(build_copy, rows, name):
    (build_copy / name).write_text("junk")
    assert not circuitc.load(build_copy).passed
    status, output = circuitc_command("predict", build_copy, rows)
    assert status == 0 and f"{name} changed after sign-off" in output


def test_an_edited_report_has_not_passed(build_copy):
    with editing(build_copy / "report.json") as report:
        report["power_w"] /= 2
    assert not circuitc.load(build_copy).passed


def test_line_endings_and_a_layout_saved_again_are_no_edit(iris_build, build_copy, rows):
    for path in build_copy.iterdir():
        if path.suffix in (".sp", ".csv", ".json", ".html"):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    expected = circuitc_command("predict", iris_build.folder, rows)
    assert circuitc_command("predict", build_copy, rows) == expected
    resave(saved := Path(shutil.copytree(iris_build.folder, build_copy.with_name("saved"))))
    assert circuitc.load(saved).passed


def test_rows_in_another_unit_are_undecided(iris_build):
    with pytest.warns(UserWarning, match="far outside"):
        decided = iris_build.answers(np.vstack([FRAME[:5], 1000 * FRAME[:5]])).decided
    assert decided.tolist() == [True] * 5 + [False] * 5


@pytest.mark.parametrize("link", [None, os.symlink, os.link])
@pytest.mark.parametrize("name", ["rows.csv", "build/vectors.csv", "build/report.json"])
def test_the_output_replaces_neither_the_input_nor_the_build(build_copy, rows, name, link):
    output = precious = rows.parent / name
    before = precious.read_bytes()
    if link:
        link(precious, output := rows.parent / "answers.csv")
    status, said = circuitc_command("predict", build_copy, rows, "-o", output)
    assert status == 2 and "choose another" in said and precious.read_bytes() == before


def test_a_full_disk_leaves_the_earlier_answers(iris_build, rows, monkeypatch):
    output = rows.with_name("answers.csv")
    assert circuitc_command("predict", iris_build.folder, rows, "-o", output).status == 0
    before = output.read_bytes()

    def write_half(path, text, **_):
        path.write_bytes(text[:100].encode())
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr(Path, "write_text", write_half)
    status, said = circuitc_command("predict", iris_build.folder, rows, "-o", output)
    assert status == 2 and "No space left" in said and output.read_bytes() == before
    assert sorted(p.name for p in rows.parent.iterdir()) == ["answers.csv", "rows.csv"]


def test_the_output_is_written_through_a_link(iris_build, rows):
    (link := rows.with_name("link.csv")).symlink_to("answers.csv")
    assert circuitc_command("predict", iris_build.folder, rows, "-o", link).status == 0
    assert link.is_symlink() and len(link.read_text().splitlines()) == 151
