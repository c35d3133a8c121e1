"""What sign-off does differently for a build of format 1, which release 0.1.0 wrote."""

import math
import statistics
from collections.abc import Iterator
from typing import Any

import numpy as np

from circuitc.checks import Check, judged
from circuitc.circuit.design import Design
from circuitc.circuit.holdout import column_name
from circuitc.circuit.vectors import TEST_ROWS, Vectors
from circuitc.protocols.levels.diagnosis import FULL_EFFORT
from circuitc.signoff import documents
from circuitc.signoff.report import DESCRIBED
from circuitc.stored import PAGE, REPORT, TESTBENCH

NO_INPUTS = Check("n/a", "format 1 did not store the test rows' raw values")
NO_TESTBENCH = Check("n/a", "format 1 wrote other decks; `report` checks that it is unchanged")

_STILL_MEASURED = DESCRIBED | {
    *("format", "kit", "supplies", "margin_v", "parts", "area_mm2", "power_w", "settling_s"),
    *("accuracy", "recall", "yield", "rows"),
}
"""Its other keys, such as `effects`, were measured in another way."""
_EFFORTS = (("rows", "effects"), ("rows", "faults"), ("yield", "instances"))
"""It did not lower these for a large circuit."""


class Documents(documents.Documents):
    """It drew other prints and power-ups, and had fewer keys."""

    unread_files = (PAGE, TESTBENCH)

    def check(self) -> Check:
        if (self.folder / TEST_ROWS).exists():
            return judged(
                "not one build", [f"circuit.json: says format 1, which had no {TEST_ROWS}"]
            )
        if not (self.folder / REPORT).is_file():
            return Check("n/a", f"there is no {REPORT}")
        return super().check()

    def compared_keys(self) -> set[str]:
        keys = super().compared_keys() & _STILL_MEASURED
        if "yield" not in self.measured or self.design.require.accuracy == 0:
            keys.discard("yield")  # It had a goal of zero.
        if "block" in self.stored.get("parts", ()):
            keys.discard("parts")  # It counted inverters and buffers together.
        if self.design.oscillation:
            keys.discard("settling_s")  # It was timed from one power-up.
        return keys

    def unconfirmed(self) -> tuple[str, ...]:
        return documents.NEED_NGSPICE if self.design.oscillation else super().unconfirmed()

    def may_lack(self, section: dict[str, Any], name: str) -> bool:
        return name not in section

    def required_files(self) -> set[str]:
        return set()

    def ready_findings(self) -> Iterator[str]:
        yield from ()

    def tolerance(self, key: documents.Key) -> float:
        tolerance = super().tolerance(key)
        if self.design.oscillation:  # It counted a row that depends on power-up as answered.
            undecided = self.measured.get("power_ups", {}).get("undecided", ())
            tolerance += 0.05 + len(undecided) / self.rows
        elif key[-1] == "nominal":
            return tolerance
        else:
            tolerance += 0.008
        prints = self.measured.get("instance_accuracy", [0])
        spread = 0.1 if key[0] == "yield" else statistics.pstdev(prints)
        return tolerance + 3 * spread / math.sqrt(len(prints))

    def agree(self, key: documents.Key, stored: float, measured: float) -> bool:
        if key == ("settling_s",):  # Its solver's times were up to a fifth too long.
            return math.isclose(stored, measured, rel_tol=0.25)
        if key == ("yield", "instances") and self.design.oscillation:  # It always drew 32.
            return stored <= measured
        if key in _EFFORTS and len(self.design.circuit.parts) > FULL_EFFORT:
            return stored >= measured
        return super().agree(key, stored, measured)


def raw_columns(design: Design, vectors: Vectors) -> dict[str, tuple[np.ndarray, float]]:
    """Values by name, worked back from the pads, with their precision. NaN where clipped."""
    rounding, found = 1e-6, {}
    for pad, driven in zip(design.inputs, vectors.inputs.T, strict=True):
        if pad.gain:
            inside = (pad.min + rounding < driven) & (driven < pad.max - rounding)
            values = np.where(inside, (driven - pad.offset) / pad.gain, np.nan)
            found[column_name(pad)] = values, rounding / abs(pad.gain)
    return found
