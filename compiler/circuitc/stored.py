"""A build folder as it is on disk: its design, its report, and which files have changed."""

import codecs
import hashlib
import json
from collections.abc import Collection, Iterator
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from circuitc.circuit.design import FORMAT, MAX_BYTES, Design
from circuitc.circuit.holdout import column_name
from circuitc.circuit.migration import migrated
from circuitc.errors import InputError
from circuitc.protocols import inconsistencies

DESIGN, NETLIST, TESTBENCH = "circuit.json", "netlist.sp", "testbench.sp"
REPORT, PAGE = "report.json", "report.html"
SEAL = "digest"
"""The key under which a report holds the digest of its other keys."""


def load_design(path: Path) -> Design:
    """Read a circuit.json."""
    try:
        if path.stat().st_size > MAX_BYTES:
            raise InputError(f"{path}: larger than {MAX_BYTES:,} bytes")
        stored = json.loads(path.read_bytes())
        if isinstance(stored, dict) and stored.get("format") not in range(1, FORMAT + 1):
            raise InputError(
                f"{path}: has format {stored.get('format')} and this circuitc reads 1 to {FORMAT}; "
                "upgrade circuitc"
            )
        design = Design.model_validate(migrated(stored) if isinstance(stored, dict) else stored)
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}; is this a build folder?") from None
    except ValidationError as invalid:
        first = invalid.errors()[0]
        key = ".".join(map(str, first["loc"]))
        raise InputError(f"{path}: {key}: {first['msg']}; compile it again") from None
    except (json.JSONDecodeError, UnicodeError, RecursionError) as error:
        raise InputError(f"{path}: not valid JSON ({error}); compile it again") from None
    except (KeyError, TypeError, AttributeError) as error:
        raise InputError(f"{path}: not a design of format 1 ({error}); compile it again") from None
    for problem in chain(_contradictions(design), inconsistencies(design)):
        raise InputError(f"{path}: {problem}; compile it again")
    return design


def _contradictions(design: Design) -> Iterator[str]:
    """Keys that are each valid, but contradict one another."""
    circuit, holdout = design.circuit, design.holdout
    if (design.format > 1) != bool(holdout):
        yield f"format: is {design.format}, but `holdout` is {'set' if holdout else 'absent'}"
    if len(set(design.classes)) < max(len(design.classes), 2):
        yield "classes: expected two or more, all different"
    if len({port.name for port in circuit.ports}) < len(circuit.ports):
        yield "circuit.ports: a name is repeated"
    if not (circuit.parts and design.inputs and design.outputs):
        yield "has no parts, no inputs or no outputs"
    for part in {part.kind: part for part in circuit.parts}.values():
        try:
            part.limits(design.kit)
        except ValueError as error:
            yield f"circuit.parts: has {part.name}, but {error}"
    if 0 not in design.kit.rails.values() or design.kit.ground not in circuit.supplies:
        yield "kit.rails: has no rail at 0 V that is a port of the circuit"
    for at, pad in enumerate(design.inputs):
        if pad.feature not in design.features:
            yield f"inputs.{at}.feature: {pad.feature!r} is not among `features`"
        if holdout and column_name(pad) not in holdout.columns:
            yield f"inputs.{at}: {column_name(pad)!r} is not among `holdout.columns`"
        if pad.min > pad.max:
            yield f"inputs.{at}: `min` is above `max`"


def read_bytes(path: Path) -> bytes | None:
    if not path.is_file():
        return None
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path}: larger than {MAX_BYTES:,} bytes")
    return path.read_bytes()


def read_text(path: Path) -> str:
    """A missing file reads as an empty one, and so fails its check."""
    return (read_bytes(path) or b"").decode("utf-8-sig", errors="replace")


def read_report(path: Path) -> dict[str, Any] | None:
    """None unless the file is a report that circuitc wrote."""
    with suppress(OSError, ValueError, AttributeError, KeyError, TypeError, RecursionError):
        report = json.loads(path.read_bytes())
        if report["generator"].startswith("circuitc") and isinstance(report["files"], dict):
            return report
    return None


def digest(content: bytes) -> str:
    return hashlib.sha256(content).hexdigest()


def has_digest(content: bytes, digests: Collection[object]) -> bool:
    """But for line endings and a byte order mark, which editors and git add unasked."""
    plain = content.removeprefix(codecs.BOM_UTF8).replace(b"\r\n", b"\n")
    return digest(content) in digests or digest(plain) in digests


def seal(report: dict[str, Any]) -> str:
    rest = {key: value for key, value in report.items() if key != SEAL}
    return digest(json.dumps(rest, sort_keys=True).encode())


def changed_files(folder: Path, report: dict[str, Any]) -> list[str]:
    """Those that are not as they were signed off."""
    paths = {name: folder / Path(name).name for name in report["files"]}
    changed = [
        name
        for name, path in paths.items()
        if not (path.is_file() and has_digest(path.read_bytes(), [report["files"][name]]))
    ]
    is_sealed = report.get("format") == 1 or report.get(SEAL) == seal(report)
    return changed if is_sealed else [*changed, REPORT]
