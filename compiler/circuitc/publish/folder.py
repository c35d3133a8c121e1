"""The build folder: it changes whole or not at all, and only in files as circuitc wrote them.

A new build is staged in a hidden folder, where the earlier one is moved aside too. A kill can
leave half of each in place; the reports in the stage then still tell which files are untouched.
"""

import json
import os
import shutil
import tempfile
from collections import defaultdict
from collections.abc import Iterable, Mapping
from contextlib import suppress
from itertools import count
from pathlib import Path

from circuitc.backends.spice import netlist
from circuitc.circuit.design import Design
from circuitc.circuit.oscillation import HEAD
from circuitc.circuit.vectors import TEST_ROWS
from circuitc.errors import InputError
from circuitc.stored import (
    DESIGN,
    NETLIST,
    PAGE,
    REPORT,
    SEAL,
    TESTBENCH,
    digest,
    has_digest,
    load_design,
    read_report,
    seal,
)

MARKERS = "drc.lyrdb"
BUILD_FILES = (
    *(NETLIST, TESTBENCH, "vectors.csv", "bom.csv", "layout.gds", "layout.png"),
    *(HEAD, MARKERS, TEST_ROWS, "lab.zip", PAGE, DESIGN, REPORT),
)
_STAGE, _ASIDE = ".circuitc-", "old "

Written = Mapping[str, set[str]]
"""For each file's name, the digests that circuitc wrote it with; none where they are lost."""


def digests(files: Mapping[str, bytes]) -> dict[str, str]:
    return {name: digest(content) for name, content in files.items()}


def earlier_design(folder: Path) -> Design | None:
    """The design of the latest build in this folder, unless it has been edited since."""
    written, stages = _written(folder), _stages(folder)
    staged, aside = ([stage / f"{state}{DESIGN}" for stage in stages] for state in ("", _ASIDE))
    for path in (*staged, folder / DESIGN, *aside):
        with suppress(OSError, InputError):
            if _is_untouched(path, DESIGN, written):
                return load_design(path)
    return None


def require_writable(folder: Path, names: Iterable[str] = BUILD_FILES) -> None:
    """Refuse a folder where a build would fail, or would replace someone's own file or edit."""
    existing = next(path for path in (folder, *folder.absolute().parents) if path.exists())
    if not existing.is_dir() or not os.access(existing, os.W_OK):
        raise InputError(f"{existing}: not a folder that can be written; choose another with -o")
    known = _written(folder) or _written_without_report(folder)
    faults = []
    for name in dict.fromkeys([*names, *known]):
        path = folder / name
        if not os.path.lexists(path):
            continue
        if not path.is_file() or name not in known:
            faults.append(f"{path}: circuitc did not write this and will not replace it")
        elif known[name] and not _is_untouched(path, name, known):
            faults.append(f"{path}: edited since it was compiled; a compile would lose the edit")
    if faults:
        them = "it" if len(faults) == 1 else "them"
        raise InputError(
            "\n".join(faults) + f"; move or delete {them}, or choose another folder with -o"
        )


def publish(folder: Path, files: Mapping[str, bytes]) -> None:
    """Replace the earlier build. Any error or interrupt on the way puts it back."""
    require_writable(folder, files)
    files = {name: files[name] for name in files if name != REPORT} | {REPORT: _sealed(files)}
    written = _written(folder)
    known = written or _written_without_report(folder)
    # The report leaves first and arrives last, so that half a build never has one.
    old = [name for name in sorted(known, key=REPORT.__ne__) if (folder / name).is_file()]
    is_new = not folder.exists()
    try:
        folder.mkdir(parents=True, exist_ok=True)
        if not written:
            _keep_copies(folder, [n for n in old if (folder / n).read_bytes() != files.get(n)])
        stage = Path(tempfile.mkdtemp(prefix=_STAGE, dir=folder))
        try:
            _swap(folder, stage, files, old)
        finally:
            shutil.rmtree(stage, ignore_errors=True)
    except BaseException as error:
        if is_new:
            shutil.rmtree(folder, ignore_errors=True)
        if isinstance(error, OSError):
            raise InputError(f"{folder}: {error.strerror}; nothing was changed") from None
        raise
    for abandoned in _stages(folder):
        _clear(abandoned, written)


def _swap(folder: Path, stage: Path, files: Mapping[str, bytes], old: list[str]) -> None:
    for name, content in files.items():
        (stage / name).write_bytes(content)
    moves = [(folder / name, stage / f"{_ASIDE}{name}") for name in old]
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


def _stages(folder: Path) -> list[Path]:
    """Those that a killed compile left behind."""
    return [path for path in folder.glob(f"{_STAGE}*") if path.is_dir() and not path.is_symlink()]


def _clear(stage: Path, written: Written) -> None:
    """All but what an earlier release, which did not look for edits, may have moved there."""
    with suppress(OSError):
        is_listed = read_report(stage / f"{_ASIDE}{REPORT}") is not None
        for path in list(stage.iterdir()):
            name = path.name.removeprefix(_ASIDE)
            is_edited = is_listed and name != path.name and not _is_untouched(path, name, written)
            if name in BUILD_FILES and not is_edited:
                path.unlink()
        stage.rmdir()


def _keep_copies(folder: Path, names: list[str]) -> None:
    """Without a report nothing tells whether these were edited, so they are kept."""
    if names:
        kept = next(path for n in count(1) if not (path := folder / f"replaced-{n}").exists())
        kept.mkdir()
        for name in names:
            shutil.copy2(folder / name, kept)


def _written(folder: Path) -> Written:
    """By the folder's report, and by those of a compile that was killed in it."""
    staged = [stage / f"{state}{REPORT}" for stage in _stages(folder) for state in ("", _ASIDE)]
    written: dict[str, set[str]] = defaultdict(set)
    for report in filter(None, map(read_report, [folder / REPORT, *staged])):
        for name, listed in (report["files"] | {REPORT: "", MARKERS: ""}).items():
            if Path(name).name == name:
                written[name].add(str(listed))
    return dict(written)


def _written_without_report(folder: Path) -> Written:
    """The usual names beside a design. Only the netlist's digest can be told from it."""
    try:
        design = load_design(folder / DESIGN)
    except InputError:
        return {}
    own = digest(netlist(design.circuit, design.kit).encode())
    return {name: {own} if name == NETLIST else set() for name in BUILD_FILES}


def _is_untouched(path: Path, name: str, written: Written) -> bool:
    if name == MARKERS:  # `check` writes it again each time.
        return True
    if name == REPORT:  # One of format 1 has no seal.
        report = read_report(path)
        return bool(report and report.get(SEAL, seal(report)) == seal(report))
    return has_digest(path.read_bytes(), written.get(name, set()))


def _sealed(files: Mapping[str, bytes]) -> bytes:
    report = json.loads(files[REPORT])
    return json.dumps(report | {SEAL: seal(report)}, indent=1).encode()
