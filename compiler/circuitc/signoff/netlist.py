"""Reads netlist.sp back into a circuit.

Only the lines that circuitc writes are understood, and simulators get a deck written anew from the
result. So no line of a stranger's netlist, such as `.control` or `.include`, ever reaches ngspice.
"""

import math
import re
from collections.abc import Iterator

from circuitc.backends.spice import netlist
from circuitc.circuit.design import Design
from circuitc.circuit.graph import MAX_PARTS, Circuit
from circuitc.devices import Device, read_part
from circuitc.signoff.verdict import Check, judged

NETLIST = "netlist.sp"


def read_netlist(text: str, design: Design) -> tuple[Circuit | None, Check]:
    """The circuit as written, if every line can be read, and how it compares with the design's."""
    frame = design.circuit.model_copy(update={"parts": ()})
    *opening, closing = (words for _, words in statements(netlist(frame, design.kit)))
    written = statements(text)
    if len(written) > MAX_PARTS + len(opening) + 1:
        return None, judged("not read", [f"{NETLIST}: has more than {MAX_PARTS:,} parts"])
    for index, expected in [*enumerate(opening), (-1, closing)]:
        line, words = written[index] if index < len(written) else (len(text.splitlines()), [])
        if words != expected:
            wanted = " ".join(expected)
            problem = f"{NETLIST}:{line}: found `{shown(words)}`, where circuit.json has `{wanted}`"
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
            unread.append(f"{NETLIST}:{line}: found `{shown(words)}`; {expected_form}")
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


def statements(text: str) -> list[tuple[int, list[str]]]:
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


def shown(words: list[str]) -> str:
    return "".join(filter(str.isprintable, " ".join(words)[:80])) or "nothing"
