"""Reads testbench.sp back. It is compared and never run, since a stranger may have written it."""

import math
import re
from itertools import zip_longest

from circuitc.backends.files import TESTBENCH, testbench
from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.signoff.netlist import shown, statements
from circuitc.signoff.verdict import Check, judged

_NUMBER = re.compile(r"(?<![\w.])(-?\d+\.?\d*(?:e[-+]?\d+)?)")


def check_testbench(text: str, design: Design, vectors: Vectors) -> Check:
    """It must be the deck that this circuit and these rows give, but for comments and rounding."""
    if design.format == 1:
        return Check("n/a", "format 1 wrote other decks; `report` checks that it is unchanged")
    end: tuple[int, list[str]] = (max(len(text.splitlines()), 1), [])
    pairs = zip_longest(statements(text), statements(testbench(design, vectors)), fillvalue=end)
    for (line, found), (_, wanted) in pairs:
        if found != wanted and not _same_but_for_rounding(found, wanted):
            problem = f"{TESTBENCH}:{line}: found `{shown(found)}`; expected `{shown(wanted)}`"
            return judged("not this build's test bench", [problem])
    return judged("drives the netlist with the test rows", [])


def _same_but_for_rounding(found: list[str], wanted: list[str]) -> bool:
    ours, theirs = (_NUMBER.split(" ".join(words)) for words in (found, wanted))
    return ours[::2] == theirs[::2] and all(
        math.isclose(float(a), float(b), rel_tol=1e-5)
        for a, b in zip(ours[1::2], theirs[1::2], strict=True)
    )
