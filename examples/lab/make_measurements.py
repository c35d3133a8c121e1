"""Writes made-up measurements of the test coupons on five sheets, as a lab might send them."""

from pathlib import Path

import numpy as np
import pandas as pd

from circuitc.kit import load_kit
from circuitc.layout.coupons import coupons

TRANSISTOR = {
    "current": 36e-6,
    "threshold": 0.21,
    "softness": 0.0660,  # 80 mV/decade at this exponent
    "saturation": 0.6,
    "exponent": 1.9,
}
INKS = {"high": (46e3, 0.8), "low": (54.0, 0.0)}
"""Ohms per square, and ohm-metres of one contact."""
SHEETS = "ABCDE"


def drain_current(vgs, vds, current, threshold, softness, saturation, exponent):
    """Per unit of W/L. Written apart from circuitc's own, which it is meant to test."""

    def turn_on(volts):
        return (softness * np.logaddexp(0, volts / softness)) ** exponent

    overdrive = vgs - threshold
    return current * (turn_on(overdrive) - turn_on(overdrive - saturation * vds)) + 5e-10 * vds


def transistors(rng):
    """Devices differ, and so do sheets. The meter adds 3% and 0.2 nA of noise."""
    grid = np.meshgrid(np.linspace(-0.2, 1, 13).round(2), [0.1, 0.3, 0.6, 1.0])
    vgs, vds = (volts.ravel() for volts in grid)
    devices = [coupon for coupon in coupons(load_kit("egt")) if coupon.kind == "transistor"]
    tables = []
    for sheet in SHEETS:
        shift, strength = rng.normal(0, 0.008), rng.uniform(0.96, 1.04)
        for device in devices:
            own = TRANSISTOR | {"threshold": TRANSISTOR["threshold"] + shift + rng.normal(0, 0.01)}
            aspect = device.width / device.length * strength * rng.uniform(0.95, 1.05)
            amperes = aspect * drain_current(vgs, vds, **own) * rng.normal(1, 0.03, len(vgs))
            names = {"sheet": sheet, "coupon": device.name}
            sizes = {"width": device.width, "length": device.length}
            points = {"vgs": vgs, "vds": vds, "id": amperes + rng.normal(0, 2e-10, len(vgs))}
            tables.append(pd.DataFrame(names | sizes | points))
    return pd.concat(tables)


def resistors(rng):
    bars = [coupon for coupon in coupons(load_kit("egt")) if coupon.kind == "resistor"]
    rows = []
    for sheet in SHEETS:
        shifts = {ink: rng.uniform(0.94, 1.06) for ink in INKS}
        for bar in bars:
            per_square, contact = INKS[bar.ink]
            ohms = (per_square * bar.length + 2 * contact) / bar.width
            ohms *= shifts[bar.ink] * rng.uniform(0.92, 1.08)
            rows.append((sheet, bar.name, bar.ink, bar.width, bar.length, ohms))
    return pd.DataFrame(rows, columns=["sheet", "coupon", "ink", "width", "length", "resistance"])


if __name__ == "__main__":
    rng = np.random.default_rng(0)
    for table in (transistors, resistors):
        path = Path(__file__).with_name(f"{table.__name__}.csv")
        table(rng).to_csv(path, index=False, float_format="%.4g", lineterminator="\n")
