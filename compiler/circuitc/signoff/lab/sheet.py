"""Signs off the lab sheet.

Its power and its bench test are simulated figures, so they are read and held against the build's
within a tolerance. With those put in, the sheet must be word for word what the files call for.
"""

import math
import re
from collections.abc import Iterator
from difflib import SequenceMatcher

import numpy as np
from quantiphy import Quantity

from circuitc.backends.paperwork import PrintJob, lab_sheet
from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.protocols import protocol_of
from circuitc.protocols.base import BenchTest, Protocol
from circuitc.signoff.lab.archive import lines_of
from circuitc.signoff.physical.artwork import UnreadableError
from circuitc.spec.units import pretty

_POWER_TOLERANCE = 0.05
_PRINTS = 400
_TAIL, _OVERHANG, _SHARE_TOLERANCE = 0.15, 0.25, 0.2
"""The sheet's ranges come from other random prints than ours. Beyond an end may lie this share
of ours; an end may pass our extreme by this share of our span; and agreement may differ so much."""
_MAX_LINES = 5000


def sheet_faults(
    content: bytes, design: Design, job: PrintJob, vectors: Vectors, watts: float | None
) -> Iterator[str]:
    lines = lines_of(content)
    text = "\n".join(lines[:_MAX_LINES])
    stated = re.search(r"^The circuit draws about ([\d.]{1,9} \w?W)\.$", text, re.MULTILINE)
    power = stated[1] if stated else ""
    if watts and not math.isclose(_watts(power), watts, rel_tol=_POWER_TOLERANCE):
        yield f"gives the power as {power or 'nothing'}, and it is {pretty(watts, 'W')}"
    protocol = protocol_of(design)
    bench = _read_bench(text, protocol, vectors)
    yield from _bench_faults(bench, protocol, vectors)
    yield from differences(lines, lab_sheet(design, job, bench, power).splitlines())


def differences(found: list[str], expected: list[str]) -> Iterator[str]:
    if found == expected:
        return
    changes = SequenceMatcher(None, found[:_MAX_LINES], expected).get_opcodes()
    for _, at, end, start, stop in (change for change in changes if change[0] != "equal"):
        has = repr(found[at][:200]) if end > at else "nothing"
        wanted = repr(expected[start]) if stop > start else "nothing"
        yield f"line {at + 1} has {has} where the build calls for {wanted}"
    if len(found) > _MAX_LINES:
        yield "differs from what the build calls for"


def _watts(power: str) -> float:
    try:
        return float(Quantity(power))
    except ValueError:
        return 0.0


def _read_bench(text: str, protocol: Protocol, vectors: Vectors) -> BenchTest:
    design = protocol.design
    section = text.partition("\n## Bench test\n")[2].partition("\n## ")[0]
    cells = dict(re.findall(r"^\| (?:`?([\w ]+)`? )?\|(.*)$", section, re.MULTILINE))

    def numbers(head: str) -> list[float]:
        return [float(number) for number in re.findall(r"-?[\d.]+|nan", cells[head])]

    try:
        rows = [int(number) - 1 for number in numbers("")]
        count, shown = len(rows), vectors.outputs[rows]
        inputs = np.array([numbers(pad.port) for pad in design.inputs]).reshape(-1, count).T
        triples = np.array([numbers(pad.port) for pad in design.outputs])
        outputs, low, high = triples.reshape(len(design.outputs), count, 3).T
        agreeing = np.reshape(numbers("Prints that agree"), count) / 100
        [prints] = map(int, re.findall(r"(\d+) simulated prints", section))
        if inputs.shape != (count, len(design.inputs)) or min(rows) < 0 or len(set(rows)) < count:
            raise ValueError
    except (ValueError, LookupError, OverflowError):
        raise UnreadableError("has no bench test for this design's pads and test rows") from None
    winners = protocol.goal.leading(shown)
    if len(set(winners)) < count:
        raise UnreadableError("has a bench test with two rows for one answer")
    return BenchTest(rows, inputs, outputs, low, high, winners, agreeing, prints)


def _bench_faults(bench: BenchTest, protocol: Protocol, vectors: Vectors) -> Iterator[str]:
    design = protocol.design
    stated = np.hstack([bench.inputs, bench.outputs])
    stored = np.hstack([vectors.inputs[bench.rows], vectors.outputs[bench.rows]])
    errors = protocol.difference(stated / protocol.sheet_scale, stored)
    agrees = abs(errors) * protocol.sheet_scale <= protocol.sheet_rounding
    ports = [pad.port for pad in design.inputs] + [pad.port for pad in design.outputs]
    for test, column in np.argwhere(~agrees):
        row = bench.rows[test] + 1
        yield f"{ports[column]} is {stated[test, column]:g} in test row {row}, unlike vectors.csv"

    if protocol.prints_are_quick:
        ranges, shares = _held_by_prints(bench, protocol, vectors.inputs[bench.rows])
    else:
        ranges, shares = bench.low <= bench.high, (bench.agreeing >= 0) & (bench.agreeing <= 1)
    for test, column in np.argwhere(~ranges):
        port, row = design.outputs[column].port, bench.rows[test] + 1
        yield f"the range of {port} in test row {row} is not that of simulated prints"
    for test in np.flatnonzero(~shares):
        yield f"the share of prints that agree on test row {bench.rows[test] + 1} is wrong"


def _held_by_prints(
    bench: BenchTest, protocol: Protocol, inputs: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Whether each range, and each share that agrees, is borne out by prints drawn afresh."""
    printed, rounding = protocol.on_prints(inputs, _PRINTS), protocol.sheet_rounding
    shown = protocol.sheet_scale * printed
    least, lower, upper, most = np.nanquantile(shown, [0, _TAIL, 1 - _TAIL, 1], axis=0)
    slack = _OVERHANG * (most - least) + rounding
    low = (least - slack <= bench.low) & (bench.low <= lower + rounding)
    high = (upper - rounding <= bench.high) & (bench.high <= most + slack)
    agreeing = np.mean(protocol.goal.leading(printed) == bench.winners, axis=0)
    return low & high, (abs(agreeing - bench.agreeing) <= _SHARE_TOLERANCE) & (bench.agreeing <= 1)
