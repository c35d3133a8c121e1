"""The picture of a calibration: measured points, and the fitted curves through them."""

import io
from collections.abc import Mapping

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from circuitc.calibrate.resistors import InkFit, ohms
from circuitc.calibrate.transistor import DeviceFit, TransistorFit, currents, swing
from circuitc.spec.units import pretty

_MOST_CURVES = 8


def plot(transistor: TransistorFit | None, inks: Mapping[str, InkFit]) -> bytes:
    rows = bool(transistor) + bool(inks)
    figure = Figure(figsize=(12, 4 * rows), layout="constrained")
    strips = figure.subfigures(rows, squeeze=False)[:, 0]
    if transistor:
        by_misfit = sorted(transistor.devices, key=lambda device: device.misfit)
        typical = by_misfit[len(by_misfit) // 2]
        transfer, output, parity = strips[0].subplots(1, 3)
        _curves(transfer, typical, "vgs", "vds")
        transfer.set(yscale="log", title=f"{pretty(swing(typical.model), 'V')}/decade")
        _curves(output, typical, "vds", "vgs")
        output.set_title(f"device {typical.name}, the median fit", parse_math=False)
        _parity(parity, transistor)
    if inks:
        panels = strips[-1].subplots(1, len(inks), squeeze=False)[0]
        for panel, (name, fit) in zip(panels, inks.items(), strict=True):
            _bars(panel, name, fit)
    figure.savefig(file := io.BytesIO(), format="png", dpi=110)
    return file.getvalue()


def _curves(panel: Axes, device: DeviceFit, swept: str, held: str) -> None:
    """The longest sweeps, spread over the values that were held."""
    sweeps = [rows for _, rows in device.points.groupby(held) if rows["id"].max() > 0]
    longest = max(map(len, sweeps))
    sweeps = [rows for rows in sweeps if 2 * len(rows) > longest][::-1]
    for rows in sweeps[:: 1 + (len(sweeps) - 1) // _MOST_CURVES]:
        volts = np.linspace(rows[swept].min(), rows[swept].max(), 100)
        fitted = currents(device.model, rows.iloc[[0] * len(volts)].assign(**{swept: volts}))
        (line,) = panel.plot(volts, 1e6 * fitted, label=f"{held} = {rows[held].iloc[0]:zg} V")
        panel.plot(rows[swept], 1e6 * rows["id"], ".", color=line.get_color())
    panel.set(xlabel=f"{swept} (V)", ylabel="id (µA)")
    panel.legend(fontsize=8)


def _parity(panel: Axes, fit: TransistorFit) -> None:
    for device in fit.devices:
        predicted = currents(device.model.model_copy(update=fit.values), device.points)
        on = predicted > 0
        panel.loglog(1e6 * device.points["id"][on], 1e6 * predicted[on], ".", markersize=2)
    panel.plot(ends := panel.get_ylim(), ends, color="black", linewidth=0.5)
    panel.set(xlim=ends, xlabel="measured id (µA)", ylabel="the new kit's id (µA)")
    panel.set_title(f"all {len(fit.devices)} devices")


def _bars(panel: Axes, name: str, fit: InkFit) -> None:
    squares = (fit.bars["length"] / fit.bars["width"]).to_numpy()
    order = np.argsort(squares)
    panel.plot(squares, fit.bars["resistance"], ".", label="measured")
    panel.plot(squares[order], ohms(fit.ink, fit.bars)[order], label="fitted")
    panel.set(xlim=0, ylim=0, xlabel="squares", ylabel="resistance (Ω)")
    panel.set_title(f"ink {name}: {pretty(fit.ink.sheet_resistance, 'Ω')} per square")
    panel.legend()
