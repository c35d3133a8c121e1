"""A lab's own kit: a copy of another, fitted to measurements of the test coupons."""

from dataclasses import dataclass
from pathlib import Path

from circuitc.calibrate.changes import (
    Change,
    ink_changes,
    range_changes,
    tolerance_changes,
    transistor_changes,
)
from circuitc.calibrate.folder import changed_files, kit_files, require_free, write_kit
from circuitc.calibrate.measurements import read_resistors, read_transistors
from circuitc.calibrate.plot import plot
from circuitc.calibrate.resistors import fit_ink
from circuitc.calibrate.transistor import fit_transistor, swing
from circuitc.data.messages import abridged
from circuitc.errors import InputError
from circuitc.kit import kit_folder, load_kit
from circuitc.spec.units import pretty

PLOT = "calibration.png"
_SPREADS = ("tolerance", "threshold", "sheet_threshold", "sheet_current", "sheet_ink")


@dataclass(frozen=True)
class Calibration:
    changes: list[Change]
    notes: list[str]


def calibrate(
    base: str, target: Path, transistors: Path | None = None, resistors: Path | None = None
) -> Calibration:
    """Write a new kit at `target`. What the measurements do not determine stays as in `base`."""
    source, kit = kit_folder(base), load_kit(base)
    if not (transistors or resistors):
        raise InputError("nothing to calibrate from; give --transistors, --resistors or both")
    if not (kit.transistor and kit.geometry):
        raise InputError(f"the kit {kit.name} has no printed parts to calibrate; start from egt")
    require_free(target)
    transistor, inks, changes, notes = None, {}, list[Change](), []
    if transistors:
        transistor = fit_transistor(read_transistors(transistors), kit.transistor, str(transistors))
        changes += transistor_changes(transistor)
        fitted = kit.transistor.model_copy(update=transistor.values)
        notes.append(f"The turn-on is {pretty(swing(fitted), 'V')} per decade.")
        if transistor.dropped:
            notes.append(f"Left out as faulty or too sparse: {abridged(transistor.dropped)}.")
    if resistors:
        for name, bars in read_resistors(resistors, kit.inks).groupby("ink", sort=False):
            inks[name] = fit_ink(bars, kit.inks[name], str(resistors))
        changes += [*ink_changes(inks), *tolerance_changes(transistor, inks)]
        changes += range_changes(kit, inks)
        if lines := [str(line) for fit in inks.values() for line in fit.dropped]:
            notes.append(f"Left out as open or shorted: {resistors}, line {abridged(lines)}.")
    changed = {change.key for change in changes}
    if kept := [f"variation.{key}" for key in _SPREADS if ("variation", key) not in changed]:
        notes.append(f"Too few coupons or sheets to measure {abridged(kept)}; kept as before.")
    files = kit_files(source, target) | changed_files(source, changes)
    write_kit(target, files | {PLOT: plot(transistor, inks)})
    return Calibration(changes, notes)
