import json
from pathlib import Path

import pytest

from circuitc.errors import InputError
from circuitc.publish.folder import digests, publish


def build(text, *names):
    files = dict.fromkeys(names, text)
    return files | {
        "report.json": json.dumps({"generator": "circuitc", "files": digests(files)}).encode()
    }


def content(folder):
    return {path.name: path.read_bytes() for path in folder.iterdir()}


def test_stale_files_go_and_the_users_stay(tmp_path):
    publish(tmp_path, build(b"old", "netlist.sp", "lab.zip"))
    (tmp_path / "notes.txt").write_bytes(b"mine")
    publish(tmp_path, build(b"new", "netlist.sp"))
    assert content(tmp_path) == build(b"new", "netlist.sp") | {"notes.txt": b"mine"}


@pytest.mark.parametrize("name", ["bom.csv", "report.json"])
def test_a_file_of_the_same_name_is_never_replaced(tmp_path, name):
    (tmp_path / name).write_bytes(b"{}")
    with pytest.raises(InputError, match="did not write"):
        publish(tmp_path, build(b"new", "bom.csv"))
    assert content(tmp_path) == {name: b"{}"}


def test_a_report_cannot_point_outside_its_folder(tmp_path):
    (tmp_path / "outside").write_bytes(b"mine")
    (tmp_path / "build").mkdir()
    (tmp_path / "build/report.json").write_bytes(build(b"", "bom.csv", "../outside")["report.json"])
    publish(tmp_path / "build", build(b"new", "bom.csv"))
    assert (tmp_path / "outside").read_bytes() == b"mine"


@pytest.mark.parametrize("after", range(6))
def test_an_interrupt_at_any_move_leaves_the_earlier_build(tmp_path, monkeypatch, after):
    earlier, moves, move = build(b"old", "netlist.sp", "lab.zip"), iter(range(99)), Path.replace
    publish(tmp_path, earlier)

    def interrupted(source, target):
        move(source, target)
        if next(moves) == after:
            raise KeyboardInterrupt

    monkeypatch.setattr(Path, "replace", interrupted)
    with pytest.raises(KeyboardInterrupt):
        publish(tmp_path, build(b"new", "netlist.sp", "bom.csv"))
    assert content(tmp_path) == earlier
