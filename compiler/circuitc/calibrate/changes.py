"""What a calibration changes in a kit, key by key."""

from collections.abc import Iterator, Mapping
from typing import NamedTuple, cast

import numpy as np

from circuitc.calibrate.resistors import InkFit
from circuitc.calibrate.transistor import TransistorFit
from circuitc.errors import InputError
from circuitc.kit import Basis, Kit
from circuitc.kit.ring import Ring, load_range
from circuitc.process.printable import printable_resistors
from circuitc.spec.document import Key
from circuitc.spec.units import Range

_UNITS = {"current": "A", "threshold": "V", "softness": "V", "off_conductance": "S"}
_WIDEST_TOLERANCE = 0.5


class Change(NamedTuple):
    key: Key
    value: float | Range
    unit: str
    note: str
    basis: Basis = "measured"


def transistor_changes(fit: TransistorFit) -> Iterator[Change]:
    note = f"mean of {len(fit.devices)} devices"
    for name, value in fit.values.items():
        yield Change(("transistor", name), value, _UNITS.get(name, ""), note)
    yield Change(("variation", "softest"), fit.values["softness"], "V", "the turn-on is known")
    for key, volts in zip(("threshold", "sheet_threshold"), fit.threshold, strict=True):
        if volts is not None:
            yield Change(("variation", key), volts, "V", "standard deviation")
    yield from _tolerance("sheet_current", [fit.current.between])


def ink_changes(fits: Mapping[str, InkFit]) -> Iterator[Change]:
    for name, fit in fits.items():
        note, contact = f"{len(fit.bars)} bars", fit.ink.contact_resistance
        yield Change(("inks", name, "sheet_resistance"), fit.ink.sheet_resistance, "Ω", note)
        note = "ohm-metres" if contact else "too small to tell from the scatter"
        yield Change(("inks", name, "contact_resistance"), contact, "", note)
    yield from _tolerance("sheet_ink", [fit.spread.between for fit in fits.values()])


def tolerance_changes(
    transistor: TransistorFit | None, inks: Mapping[str, InkFit]
) -> Iterator[Change]:
    """One tolerance covers resistors, widths and lengths, so it needs the resistors' scatter."""
    deviations = [fit.spread.within for fit in inks.values()]
    if any(deviations) and transistor and transistor.current.within:
        deviations.append(transistor.current.within / np.sqrt(2))  # shared between W and L
    yield from _tolerance("tolerance", deviations)


def _tolerance(key: str, deviations: list[float | None]) -> Iterator[Change]:
    """The uniform tolerance with the largest of these standard deviations."""
    if known := [deviation for deviation in deviations if deviation is not None]:
        tolerance = np.sqrt(3) * max(known)
        if tolerance > _WIDEST_TOLERANCE:
            raise InputError(
                f"the measurements scatter by ±{tolerance:.0%}, and variation.{key} may be "
                f"{_WIDEST_TOLERANCE:.0%} at most; check them, and name each `sheet`"
            )
        yield Change(("variation", key), 100 * tolerance, "%", "uniform, with the measured spread")


def range_changes(kit: Kit, fits: Mapping[str, InkFit]) -> Iterator[Change]:
    """Narrows each resistor's range to what its ink turned out to draw."""
    printed = kit.model_copy(update={"inks": kit.inks | {n: fit.ink for n, fit in fits.items()}})
    spans = {name: _span(printed, name) for name in fits}

    def narrowed(key: Key, ends: Range, above: float = 0) -> Iterator[Change]:
        ink = kit.ink_for(ends)
        least, most = spans.get(ink, ends)
        within = (max(ends[0], least, above), min(ends[1], most))
        if within[0] > within[1]:
            raise InputError(
                f"{'.'.join(map(str, key))}: needs {ends[0]:g} to {ends[1]:g} Ω, and the measured "
                f"ink {ink} draws {least:g} to {most:g}; calibrate a copy of the kit in which "
                f"this range or inks.{ink}.squares suits it"
            )
        if within != ends:
            yield Change(key, within, "Ω", f"narrowed to what the ink {ink} draws", "fitted")

    if kit.crossbar:
        yield from narrowed(("crossbar", "resistance"), kit.crossbar.resistance)
    if kit.ring and kit.ring.printed:
        for change in narrowed(("ring", "coupling"), kit.ring.coupling):
            yield from (change, *_ring_loads(kit.ring, cast(Range, change.value)))
    for name, cell in kit.cells.items():
        ranges = {part: ends for (part, value), ends in cell.ranges.items() if value == "ohms"}
        starts = {part: spans.get(kit.ink_for(ends), ends)[0] for part, ends in ranges.items()}
        for part, ends in ranges.items():
            above = [1.1 * starts[small] for large, small in cell.larger if large == part]
            yield from narrowed(("cells", name, "parts", part, "ohms"), ends, max(above, default=0))


def _ring_loads(ring: Ring, coupling: Range) -> Iterator[Change]:
    least, most = load_range(coupling)
    for key in ("inlet_load", "tap_load"):
        ohms = getattr(ring, key)
        if (within := min(max(ohms, 1.01 * least), 0.99 * most)) != ohms:
            yield Change(("ring", key), within, "Ω", "moved to suit the couplings", "fitted")


def _span(kit: Kit, ink: str) -> Range:
    """With its contacts, and a little inside, so that it holds once the figures are rounded."""
    least, most = kit.inks[ink].span
    return 1.01 * max(least, printable_resistors(kit, ink).ohms[0]), 0.99 * most
