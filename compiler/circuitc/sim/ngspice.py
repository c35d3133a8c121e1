"""Runs ngspice on a deck that circuitc built."""

import shutil
import subprocess
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from circuitc.errors import MissingProgramError

MISSING = "ngspice is not installed; get it with `apt install ngspice` or `brew install ngspice`"


def available() -> bool:
    return shutil.which("ngspice") is not None


def run(
    deck: str, files: Mapping[str, str] | None = None, seconds: float = 600
) -> dict[str, bytes]:
    """Run a deck in an empty folder beside `files`.

    Returns that folder's files by name, with what ngspice printed under `stdout`. Its exit status
    says nothing about success, so callers judge by whether the results are complete and finite.
    A run that passes the time limit returns what it had written by then.
    """
    if not available():
        raise MissingProgramError(MISSING)
    with tempfile.TemporaryDirectory(prefix="circuitc-") as name:
        folder = Path(name)
        for file, text in {**(files or {}), "deck.sp": deck}.items():
            (folder / file).write_text(text, encoding="utf-8")
        with (folder / "stdout").open("wb") as printed, suppress(subprocess.TimeoutExpired):
            subprocess.run(
                ["ngspice", "--batch", "--no-spiceinit", "deck.sp"],
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=printed,
                stderr=subprocess.DEVNULL,
                timeout=seconds,
                check=False,
            )
        return {path.name: path.read_bytes() for path in folder.iterdir()}
