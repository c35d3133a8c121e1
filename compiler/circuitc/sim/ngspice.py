"""Runs ngspice on a deck that circuitc built."""

import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from pathlib import Path

from circuitc.errors import CircuitcError, MissingProgramError

MISSING = "ngspice is not installed; get it with `apt install ngspice` or `brew install ngspice`"
_SHOWN_LINES, _SHOWN_WIDTH = 8, 200


class NgspiceError(CircuitcError):
    """ngspice did not run a deck to its end, which says nothing about the circuit."""

    exit_status = MissingProgramError.exit_status


def _program() -> str | None:
    """On Windows `ngspice` opens a window, and `ngspice_con` is the console program."""
    return shutil.which("ngspice_con") or shutil.which("ngspice")


def available() -> bool:
    return _program() is not None


def run(
    deck: str, files: Mapping[str, str] | None = None, seconds: float = 600
) -> dict[str, bytes]:
    """Run a deck, which must end in `quit`, in an empty folder beside `files`.

    Returns that folder's files by name, with what ngspice printed under `stdout`. An analysis that
    does not converge is a result: callers see it as missing numbers. A run that cannot start,
    crashes or passes the time limit raises NgspiceError.
    """
    if not (program := _program()):
        raise MissingProgramError(MISSING)
    with tempfile.TemporaryDirectory(prefix="circuitc-") as name:
        folder = Path(name)
        for file, text in {**(files or {}), "deck.sp": deck}.items():
            (folder / file).write_text(text, encoding="utf-8")
        try:
            done = subprocess.run(
                [Path(program).absolute(), "--batch", "--no-spiceinit", "deck.sp"],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                capture_output=True,
                timeout=seconds,
                check=False,
            )
        except subprocess.TimeoutExpired as late:
            raise _error(f"did not finish in {seconds:g} s", late.stderr or late.stdout) from None
        except OSError as error:
            raise _error(f"could not be started: {error.strerror}") from None
        said = done.stderr or done.stdout
        if done.returncode < 0:
            raise _error(f"was ended by signal {-done.returncode}", said)
        if done.returncode:
            raise _error(f"failed with exit status {done.returncode}", said)
        if not done.stdout.strip():
            raise _error("ended without running the deck", said)
        written = {path.name: path.read_bytes() for path in folder.iterdir()}
        return written | {"stdout": done.stdout.replace(b"\r\n", b"\n")}


def _error(what: str, said: bytes | None = None) -> NgspiceError:
    lines = [line.strip() for line in (said or b"").decode(errors="replace").splitlines()]
    last = list(filter(None, lines))[-_SHOWN_LINES:]
    return NgspiceError("\n  ".join([f"ngspice {what}", *(line[:_SHOWN_WIDTH] for line in last)]))
