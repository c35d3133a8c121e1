"""The runner, against programs that stand in for a broken or a foreign ngspice."""

import shutil

import numpy as np
import pytest

import circuitc
from circuitc.protocols import steady_levels
from circuitc.sim import ngspice
from commands import circuitc_command

DECK = "title\nR1 a 0 1\n.control\necho ours\nquit\n.endc\n.end\n"


@pytest.fixture
def install(tmp_path, monkeypatch):
    def install(script, name="ngspice", shell="/bin/sh"):
        program = tmp_path / "bin" / name
        program.parent.mkdir(exist_ok=True)
        program.write_text(f"#!{shell}\n{script}\n")
        program.chmod(0o755)
        monkeypatch.setenv("PATH", str(program.parent))

    return install


@pytest.mark.parametrize(
    ("script", "message"),
    [
        ("echo 'libfftw3.so.3: no such file' >&2; exit 127", "status 127\n  libfftw3.so.3"),
        ("echo 'out of memory'; exit 1", "status 1\n  out of memory"),
        ("echo 'so far' >&2; kill -KILL $$", "signal 9\n  so far"),
        ("echo 'no licence' >&2", "without running the deck\n  no licence"),
        ("echo 'thinking' >&2; while :; do :; done", "did not finish in 0.5 s"),
    ],
)
def test_a_crash_is_an_error_in_ngspices_own_words(install, script, message):
    install(script)
    with pytest.raises(circuitc.CircuitcError, match=message) as caught:
        ngspice.run(DECK, seconds=0.5 if "while" in script else 60)
    assert caught.value.exit_status == 3


def test_a_program_that_cannot_start_is_an_error(install):
    install("", shell="/no/such/shell")
    with pytest.raises(ngspice.NgspiceError, match="could not be started"):
        ngspice.run(DECK)


def test_a_deck_that_ngspice_refuses_is_an_error():
    with pytest.raises(ngspice.NgspiceError, match="unknown subckt"):
        ngspice.run(DECK.replace("R1 a 0 1", "X1 a 0 nothing"))


def test_check_shows_a_crash_and_exits_3(install, iris_build):
    install("echo 'Segmentation fault' >&2; exit 139")
    status, output = circuitc_command("check", iris_build.folder)
    assert status == 3 and "Segmentation fault" in output and "0.000" not in output


def test_the_console_program_of_windows_gives_the_same_volts(install, iris_build):
    drive = np.full((2, len(iris_build.design.inputs)), 0.4)
    expected = steady_levels(iris_build.design).in_ngspice(drive)
    with_crlf = f"""{shutil.which("ngspice")} "$@" | {shutil.which("sed")} 's/$/\\r/'"""
    install("exit 1")
    install(with_crlf, "ngspice_con")
    assert b"ours\n" in ngspice.run(DECK)["stdout"]
    assert np.array_equal(steady_levels(iris_build.design).in_ngspice(drive), expected)
