"""The build folder: it changes whole or not at all, and only in files that circuitc wrote."""

import hashlib
import json
import os
import shutil
import tempfile
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path

from circuitc.backends.head import HEAD
from circuitc.circuit.design import Design, load_design
from circuitc.errors import InputError

REPORT, DESIGN = "report.json", "circuit.json"
BUILD_FILES = (
    *(
        "netlist.sp",
        "testbench.sp",
        "vectors.csv",
        "test_rows.csv",
        "bom.csv",
        "layout.gds",
        "layout.png",
    ),
    *(HEAD, "drc.lyrdb", "lab.zip", "report.html", DESIGN, REPORT),
)


def digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: hashlib.sha256(content).hexdigest() for name, content in files.items()}


def earlier_design(folder: Path) -> Design | None:
    """The design of the build in this folder, unless it has been edited since."""
    with suppress(OSError, InputError):
        if digests({DESIGN: (folder / DESIGN).read_bytes()}).items() <= _manifest(folder).items():
            return load_design(folder / DESIGN)
    return None


def require_writable(folder: Path, names: Iterable[str] = BUILD_FILES) -> None:
    """Refuse a folder where a build would fail or would replace someone's own file."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"{existing}: not a folder that can be written; choose another with -o")
    ours = _written_before(folder)
    for name in names:
        if os.path.lexists(folder / name) and (name not in ours or (folder / name).is_dir()):
            raise InputError(
                f"{folder / name}: circuitc did not write this and will not replace it; "
                "move it, or choose another folder with -o"
            )


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace the earlier build. Any error or interrupt on the way puts it back."""
    require_writable(folder, files)
    old = [name for name in _written_before(folder) if (folder / name).is_file()]
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        with tempfile.TemporaryDirectory(prefix=".circuitc-", dir=folder) as name:
            _swap(folder, Path(name), files, old)
    except BaseException as error:
        if is_new:
            shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, OSError):
            raise InputError(f"{folder}: {error.strerror}; nothing was changed") from None
        raise


def _swap(folder: Path, stage: Path, files: Mapping[str, bytes], old: list[str]) -> None:
    for name, content in files.items():
        (stage / name).write_bytes(content)
    moves = [(folder / name, stage / f"old {name}") for name in old]
    moves += [(stage / name, folder / name) for name in files]
    begun = []
    try:
        for source, target in moves:
            begun.append((source, target))
            source.replace(target)
    except BaseException:
        for source, target in reversed(begun):
            if not source.exists():
                target.replace(source)
        raise


def _manifest(folder: Path) -> dict[str, str]:
    with suppress(OSError, ValueError, AttributeError, KeyError, TypeError, RecursionError):
        report = json.loads((folder / REPORT).read_bytes())
        if report["generator"].startswith("circuitc"):
            return {
                name: digest for name, digest in report["files"].items() if Path(name).name == name
            }
    return {}


def _written_before(folder: Path) -> list[str]:
    """By the report's list or, where the report is lost, by the usual names beside a design."""
    if manifest := _manifest(folder):
        return sorted({*manifest, REPORT})
    with suppress(InputError):
        load_design(folder / DESIGN)
        return list(BUILD_FILES)
    return []
