import json
import signal
import subprocess
import sys
from pathlib import Path

import pytest

import circuitc
from circuitc.errors import InputError
from circuitc.publish.folder import digests, earlier_design, publish, require_writable


def build(text, *names):
    files = dict.fromkeys(names, text)
    return files | {
        "report.json": json.dumps({"generator": "circuitc", "files": digests(files)}).encode()
    }


def content(folder):
    files = {path.name: path.read_bytes() for path in folder.iterdir()}
    if b"digest" in files.get("report.json", b""):
        report = json.loads(files["report.json"])
        del report["digest"]
        files["report.json"] = json.dumps(report).encode()
    return files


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


def test_no_edited_file_is_replaced_or_deleted(build_copy):
    for path in sorted(build_copy.iterdir()):
        written = path.read_bytes()
        path.write_bytes(written.replace(b'"iris"', b'"mine"') + b" ")
        with pytest.raises(InputError, match=rf"{path.name}: edited .* move or delete it"):
            publish(build_copy, build(b"new", "bom.csv"))
        path.write_bytes(written)
    require_writable(build_copy)


def test_an_edit_is_refused_before_the_data_is_even_read(build_copy):
    with (build_copy / "netlist.sp").open("a") as netlist:
        netlist.write("* mine\n")
    task = {"data": {"source": "no such file.csv"}, "network": {"type": "pnn"}}
    with pytest.raises(InputError, match=r"netlist.sp: edited"):
        circuitc.compile(task, build_copy)
    (build_copy / "report.json").unlink()
    with pytest.raises(InputError, match=r"netlist.sp: edited"):
        circuitc.compile(task, build_copy)


def test_line_ends_deleted_files_and_markers_are_no_edits(build_copy):
    for path in build_copy.iterdir():
        if path.suffix in (".sp", ".csv", ".json", ".html"):
            path.write_bytes(path.read_bytes().replace(b"\n", b"\r\n"))
    (build_copy / "lab.zip").unlink()
    (build_copy / "drc.lyrdb").write_bytes(b"from circuitc check")
    assert earlier_design(build_copy)
    publish(build_copy, build(b"new", "bom.csv"))
    assert content(build_copy) == build(b"new", "bom.csv")


def test_without_a_report_what_may_be_edited_is_kept(build_copy):
    (build_copy / "report.json").unlink()
    (build_copy / "bom.csv").write_bytes(b"mine")
    publish(build_copy, build(b"new", "bom.csv"))
    assert (build_copy / "replaced-1/bom.csv").read_bytes() == b"mine"


KILLED = """
import json, os, signal, sys
from pathlib import Path
from circuitc.publish.folder import publish

files, move = {name: text.encode() for name, text in json.load(sys.stdin).items()}, Path.replace
for folder in Path(sys.argv[1]).iterdir():
    moves = iter(range(99))

    def killed(source, target):
        move(source, target)
        if next(moves) == int(folder.name):
            os.kill(os.getpid(), signal.SIGKILL)

    Path.replace = killed
    if not (child := os.fork()):
        publish(folder, files)
        os._exit(0)
    print(os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]), flush=True)
"""


def kill_in_each(parent, files):
    """Publishes into each folder, and is killed after the move that the folder is named for."""
    texts = json.dumps({name: text.decode() for name, text in files.items()})
    ends = subprocess.check_output([sys.executable, "-c", KILLED, parent], input=texts, text=True)
    return set(map(int, ends.split()))


@pytest.mark.parametrize("kills", [1, 2])
def test_the_next_compile_mends_what_a_kill_at_any_move_leaves(tmp_path, kills):
    folders = [tmp_path / str(after) for after in range(6)]
    for folder in folders:
        publish(folder, build(b"old", "netlist.sp", "lab.zip"))
        (folder / "notes.txt").write_bytes(b"mine")
    assert kill_in_each(tmp_path, build(b"half", "netlist.sp", "bom.csv")) == {-signal.SIGKILL}
    assert [folder.name for folder in folders if (folder / "report.json").exists()] == ["5"]
    if kills == 2:
        assert -signal.SIGKILL in kill_in_each(tmp_path, build(b"more", "netlist.sp", "head.json"))
    for folder in folders:
        require_writable(folder)
        publish(folder, build(b"new", "netlist.sp"))
        assert content(folder) == build(b"new", "netlist.sp") | {"notes.txt": b"mine"}


def test_an_edit_to_half_a_build_is_kept_too(tmp_path):
    publish(tmp_path / "3", build(b"old", "netlist.sp", "lab.zip"))
    kill_in_each(tmp_path, build(b"half", "netlist.sp", "bom.csv"))
    (tmp_path / "3/netlist.sp").write_bytes(b"mine")
    with pytest.raises(InputError, match=r"netlist.sp: edited"):
        require_writable(tmp_path / "3")
