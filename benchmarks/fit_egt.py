"""Fits the egt kit's transistor and aging to the published data, and checks the kit in ngspice.

    python benchmarks/fit_egt.py DATA [--check-only]

DATA/devices holds cadence_inverter_fits.csv and resistor_aging.csv. The first table has the numbers
for pdk/egt/devices.yaml; the second judges the kit as it is on disk, on rows left out of the fit.
"""

import argparse
from pathlib import Path

import numpy as np
import pandas as pd
from scipy.optimize import least_squares, minimize_scalar

from circuitc.characterize.curves import transfer_curves
from circuitc.characterize.tanh import fit_tanh, r_squared
from circuitc.circuit.draft import cell_alone
from circuitc.compute.lanes import from_blocks, in_blocks
from circuitc.kit import load_kit
from circuitc.process.conditions import Conditions
from circuitc.sim.bench import Bench

VOLTS = np.linspace(-2, 2, 401)
FIT_EVERY = 20
FIRST_GUESS = {"current": 2e-5, "threshold": 0.2, "softness": 0.02, "saturation": 1, "exponent": 2}
DAY = 86400


def cadence_rows(data):
    """Sizings and tanh shapes in circuitc's order and signs: to fit, and left out."""
    table = pd.read_csv(data / "devices" / "cadence_inverter_fits.csv")
    sizings = table[["r5", "r2", "r1", "r4", "r3", "w", "l"]].to_numpy()
    shapes = table[["eta1", "eta2", "eta3", "eta4"]].to_numpy() * [-1, -1, 1, 1]
    fitted = np.arange(len(table)) % FIT_EVERY == 0
    return (sizings[fitted], shapes[fitted]), (sizings[~fitted], shapes[~fitted])


def built_in_curves(kit, cell, sizings, volts):
    """From the solver that training uses."""
    bench = Bench(cell_alone(kit, cell).circuit, kit, Conditions())
    equations = bench.equations(scale=bench.elements.scale(np.log(sizings)))
    found = equations.solve(in_blocks(volts[:, None])[None, :, None], bench.outputs)
    return from_blocks(found.volts[:, :, 0, 0].swapaxes(0, 1), len(volts)).T


def fit_transistor(kit, sizings, shapes):
    """Maximum likelihood: each η is weighed by the spread of its own misfit, found in turns."""

    def values(logs):
        return dict(zip(FIRST_GUESS, np.exp(logs - 1) * list(FIRST_GUESS.values()), strict=True))

    def misfit(logs, spread=1):
        model = kit.transistor.model_copy(update=values(logs))
        trial = kit.model_copy(update={"transistor": model})
        curves = built_in_curves(trial, kit.cells["divider"], sizings, VOLTS)
        return ((fit_tanh(VOLTS, curves) - shapes) / spread).ravel()

    # Logarithms start at one, since scipy's difference step is relative and float32 needs it wide.
    logs, spread = np.ones(len(FIRST_GUESS)), shapes.std(axis=0)
    for _ in range(5):
        logs = least_squares(misfit, logs, "3-point", diff_step=2e-3, ftol=1e-3, args=(spread,)).x
        spread = misfit(logs).reshape(-1, 4).std(axis=0)
    return values(logs)


def fit_aging(data, lifetime):
    """Each resistor's loss and time in days.

    One exponential cannot follow the whole record. It passes through the last measurement and
    best fits those within the kit's default lifetime, so it errs toward more aging in between.
    """
    table = pd.read_csv(data / "devices" / "resistor_aging.csv", index_col=0, parse_dates=True)
    days = (table.index - table.index[0]).days.to_numpy()
    early = days <= lifetime / DAY

    def fit(lost):
        def loss(time):
            return lost[-1] / -np.expm1(-days[-1] / time)

        def misfit(time):
            return np.sum((loss(time) * np.expm1(-days / time) + lost)[early] ** 2)

        time = minimize_scalar(misfit, bounds=(1, 100)).x
        return loss(time), time

    return np.array([fit(lost) for lost in (1 - table.iloc[0] / table).to_numpy().T]).T


def ngspice_r_squared(kit, sizings, shapes):
    curves = transfer_curves(kit, kit.cells["divider"], sizings, VOLTS)
    return r_squared(shapes, fit_tanh(VOLTS, curves))


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("--check-only", action="store_true")
    parser.add_argument("--rows", type=int, help="check only this many of the rows left out")
    options = parser.parse_args()
    kit = load_kit("egt")
    fitted, (sizings, shapes) = cadence_rows(options.data)
    if not options.check_only:
        print("| Key | Fitted |\n|---|---|")
        for key, value in fit_transistor(kit, *fitted).items():
            print(f"| transistor.{key} | {value:.3g} |")
        loss, time = fit_aging(options.data, kit.variation.lifetime)
        print(f"| aging.loss | {loss.min():.3g} to {loss.max():.3g} |")
        print(f"| aging.time | {time.min():.2g} to {time.max():.2g} days |\n")
    sizings, shapes = sizings[: options.rows], shapes[: options.rows]
    scores = " | ".join(f"{score:.4f}" for score in ngspice_r_squared(kit, sizings, shapes))
    print("| Rows left out | R² η1 | R² η2 | R² η3 | R² η4 |\n|---|---|---|---|---|")
    print(f"| {len(sizings):,} | {scores} |")


if __name__ == "__main__":
    main()
