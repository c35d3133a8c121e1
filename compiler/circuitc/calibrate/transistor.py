"""Fits the kit's transistor to measured I-V points."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.optimize import OptimizeResult, least_squares

from circuitc.calibrate.spread import Spread, spread
from circuitc.data.messages import fault, listed
from circuitc.devices.transistor import TransistorModel

_BOUNDS = {
    "current": (1e-10, 1.0),
    "threshold": (-20.0, 20.0),
    "softness": (1e-3, 2.0),
    "saturation": (0.02, 10.0),
    "exponent": (1.0, 4.0),
    "off_conductance": (1e-15, 1e-3),
}
_FLOOR = 1e-4
"""Of a device's largest current. Errors count by ratio above it, and by difference below."""
_MOST_MISFIT = 0.2
_MOST_ERROR = 0.1
"""The standard error past which a parameter counts as unknown: a ratio, or volts of threshold."""
_STEP = 2e-3  # wide, for the single-precision transistor
_SWEEP_ADVICE = "sweep vgs from below the threshold to the supply, at a small and a large vds"


@dataclass(frozen=True)
class DeviceFit:
    name: str
    points: pd.DataFrame
    model: TransistorModel
    standard_errors: np.ndarray
    """Of each coordinate."""
    misfit: float
    """The median error of a point, as a ratio."""


@dataclass(frozen=True)
class TransistorFit:
    values: dict[str, float]
    """The parameters that the measurements determine, averaged over the devices."""
    devices: list[DeviceFit]
    dropped: list[str]
    threshold: Spread
    current: Spread


def swing(model: TransistorModel) -> float:
    """Volts for a decade of current below the threshold."""
    return float(model.softness * np.log(10) / model.exponent)


def currents(model: TransistorModel, points: pd.DataFrame) -> np.ndarray:
    vgs, vds, aspect = points["vgs"], points["vds"], points["width"] / points["length"]
    return model.characteristics(vgs.to_numpy(), vds.to_numpy())[0] * aspect.to_numpy()


def fit_transistor(points: pd.DataFrame, start: TransistorModel, place: str) -> TransistorFit:
    """Each device is fitted alone: one curve through them all would blur the turn-on."""
    devices = [
        _fit_device(" ".join(filter(None, key[:2])) or f"at line {rows.index[0]}", rows, start)
        for key, rows in points.groupby(["sheet", "coupon", "width", "length"], sort=False)
    ]
    working = [device for device in devices if device.misfit <= _MOST_MISFIT]
    if 2 * len(working) <= len(devices):
        cause = f"only {len(working)} of {len(devices)} devices behave like an n-type transistor"
        remedy = f"check the columns and their signs, name each `coupon`, and {_SWEEP_ADVICE}"
        raise fault(place, cause, remedy)
    known = [device for device in working if max(device.standard_errors[:-1]) <= _MOST_ERROR]
    if not known:
        errors = zip(_BOUNDS, working[0].standard_errors[:-1], strict=False)
        unknown = [name for name, error in errors if error > _MOST_ERROR]
        raise fault(place, f"the points do not determine {listed(unknown)}", _SWEEP_ADVICE)
    coordinates = np.array([_coordinates(device.model) for device in known])
    values = _values(coordinates.mean(axis=0))
    if max(device.standard_errors[-1] for device in known) > 3 * _MOST_ERROR:
        del values["off_conductance"]  # lost in the meter's noise
    sheets = np.array([device.points["sheet"].iloc[0] for device in known])
    dropped = [device.name for device in devices if not any(device is kept for kept in known)]
    return TransistorFit(
        values, known, dropped, spread(coordinates[:, 1], sheets), spread(coordinates[:, 0], sheets)
    )


def _fit_device(name: str, points: pd.DataFrame, start: TransistorModel) -> DeviceFit:
    measured = points["id"].to_numpy()
    floor = _FLOOR * np.abs(measured).max() + 1e-18

    def misfit(coordinates: np.ndarray) -> np.ndarray:
        predicted = currents(start.model_copy(update=_values(coordinates)), points)
        return np.arcsinh(predicted / floor) - np.arcsinh(measured / floor)

    def jacobian(coordinates: np.ndarray) -> np.ndarray:
        steps = _STEP * np.eye(len(coordinates))
        return np.array([misfit(coordinates + s) - misfit(coordinates - s) for s in steps]).T / (
            2 * _STEP
        )

    ends = [
        _coordinates(start.model_copy(update={k: v[i] for k, v in _BOUNDS.items()})) for i in (0, 1)
    ]
    # A soft device that turns on early has a slope at every point, so the search never stalls.
    low, high = points["vgs"].min(), points["vgs"].max()
    guess = start.model_copy(update={"threshold": (2 * low + high) / 3, "softness": 0.1})
    first = least_squares(misfit, np.clip(_coordinates(guess), *ends), jacobian, ends, ftol=1e-3)
    found = least_squares(misfit, first.x, jacobian, ends, ftol=1e-6, loss="cauchy", f_scale=0.1)
    # A dead or shorted device fits well with no transistor at all, so the gate must switch it.
    model = start.model_copy(update=_values(found.x))
    switched = currents(model, points.assign(vgs=high)) > 3 * currents(
        model, points.assign(vgs=low)
    )
    error = float(np.median(np.abs(found.fun))) if switched.any() else np.inf
    return DeviceFit(name, points, model, _standard_errors(found), error)


def _standard_errors(found: OptimizeResult) -> np.ndarray:
    """No meter is better than 1%, so that a fit through too few points does not look exact."""
    noise = max(1.5 * np.median(np.abs(found.fun)), 0.01)
    normal = found.jac.T @ found.jac + 1e-9 * np.eye(len(found.x))
    return noise * np.sqrt(np.abs(np.diag(np.linalg.inv(normal))))


def _coordinates(model: TransistorModel) -> np.ndarray:
    """What the search moves: the threshold, and the logarithms of the rest."""
    return np.array(
        [model.threshold if k == "threshold" else np.log(getattr(model, k)) for k in _BOUNDS]
    )


def _values(coordinates: np.ndarray) -> dict[str, float]:
    pairs = zip(_BOUNDS, coordinates, strict=True)
    return {name: float(x if name == "threshold" else np.exp(x)) for name, x in pairs}
