"""Reads netlist.sp back into a circuit, and compares the files that drive and read it.

Only the lines that circuitc writes are understood, and simulators get a deck written anew from the
result. So no line of a stranger's netlist, such as `.control` or `.include`, ever reaches ngspice.
For the same reason testbench.sp is compared, and never run.
"""

import json
import math
import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import zip_longest
from pathlib import Path

from circuitc.backends.spice import netlist
from circuitc.checks import Check, judged
from circuitc.circuit.design import Design
from circuitc.circuit.graph import MAX_PARTS, Circuit
from circuitc.circuit.vectors import Vectors
from circuitc.devices import Device, read_part
from circuitc.protocols.base import Protocol
from circuitc.signoff import format_1
from circuitc.stored import NETLIST, TESTBENCH, read_text

_NUMBER = re.compile(r"(?<![\w.])(-?\d+\.?\d*(?:e[-+]?\d+)?)")


def read_netlist(text: str, design: Design) -> tuple[Circuit | None, Check]:
    """The circuit as written, if every line can be read, and how it compares with the design's."""
    frame = design.circuit.model_copy(update={"parts": ()})
    *opening, closing = (words for _, words in _statements(netlist(frame, design.kit)))
    written = _statements(text)
    if len(written) > MAX_PARTS + len(opening) + 1:
        return None, judged("not read", [f"{NETLIST}: has more than {MAX_PARTS:,} parts"])
    for index, expected in [*enumerate(opening), (-1, closing)]:
        line, words = written[index] if index < len(written) else (len(text.splitlines()), [])
        if words != expected:
            wanted = " ".join(expected)
            problem = (
                f"{NETLIST}:{line}: found `{_shown(words)}`, where circuit.json has `{wanted}`"
            )
            return None, judged("not read", [problem])

    stored = {part.name.lower(): part for part in design.circuit.parts}
    parts, unread, changed = [], [], []
    for line, words in written[len(opening) : -1]:
        try:
            part = read_part(words)
        except ValueError:
            expected_form = (
                "expected a part with a positive value in plain exponents, such as 1.5e5"
            )
            unread.append(f"{NETLIST}:{line}: found `{_shown(words)}`; {expected_form}")
            continue
        original = stored.get(words[0])
        if original:
            notes = {"name", "role", "group", "shape"} & set(type(part).model_fields)
            part = part.model_copy(update={key: getattr(original, key) for key in notes})
        if not original or not _alike(part, original):
            changed.append(f"{NETLIST}:{line}: {part.name} is not as in circuit.json")
        parts.append(part)
    if unread:
        return None, judged("not read", unread)
    found = {part.name for part in parts}
    changed += (f"{NETLIST}: {p.name} is missing" for p in stored.values() if p.name not in found)
    circuit = frame.model_copy(update={"parts": tuple(parts)})
    return circuit, judged(f"{len(parts)} parts compared with circuit.json", changed)


def _statements(text: str) -> list[tuple[int, list[str]]]:
    """Line numbers and words, without comments. SPICE ignores case, and runs a `*#` line."""

    def lines() -> Iterator[tuple[int, list[str]]]:
        for number, line in enumerate(re.split(r"\r\n|\r|\n", text.lower()), 1):
            if line.strip() and not re.match(r"\s*\*(?!#|ng_script)", line):
                yield number, line.split()

    return list(lines())


def _alike(read: Device, stored: Device) -> bool:
    return read.kind == stored.kind and all(
        math.isclose(value, getattr(stored, key), rel_tol=1e-8)
        if isinstance(value, float)
        else value == getattr(stored, key)
        for key, value in read
    )


def _shown(words: list[str]) -> str:
    return "".join(filter(str.isprintable, " ".join(words)[:80])) or "nothing"


def check_testbench(text: str, protocol: Protocol, vectors: Vectors) -> Check:
    """It must be the deck that this circuit and these rows give, but for comments and rounding."""
    if protocol.design.format == 1:
        return format_1.NO_TESTBENCH
    end: tuple[int, list[str]] = (max(len(text.splitlines()), 1), [])
    pairs = zip_longest(_statements(text), _statements(protocol.testbench(vectors)), fillvalue=end)
    for (line, found), (_, wanted) in pairs:
        if found != wanted and not _same_but_for_rounding(found, wanted):
            problem = f"{TESTBENCH}:{line}: found `{_shown(found)}`; expected `{_shown(wanted)}`"
            return judged("not this build's test bench", [problem])
    return judged("drives the netlist with the test rows", [])


def _same_but_for_rounding(found: list[str], wanted: list[str]) -> bool:
    ours, theirs = (_NUMBER.split(" ".join(words)) for words in (found, wanted))
    return ours[::2] == theirs[::2] and all(
        math.isclose(float(a), float(b), rel_tol=1e-5)
        for a, b in zip(ours[1::2], theirs[1::2], strict=True)
    )


def check_protocol_files(folder: Path, protocol: Protocol) -> dict[str, Check]:
    """Each check is named after its file, such as `head` for head.json."""

    def findings(name: str, wanted: str) -> list[str]:
        with suppress(ValueError, RecursionError):
            if json.loads(read_text(folder / name)) == json.loads(wanted):
                return []
        return [f"{name}: differs from circuit.json, by which the design is scored"]

    return {
        Path(name).stem: judged(f"{name} compared with circuit.json", findings(name, wanted))
        for name, wanted in protocol.files().items()
    }
