"""The map from a feature's values to volts or phases, fitted on training rows."""

import numpy as np

from circuitc.process.kit import Kit
from circuitc.spec.task import Task

_TAIL = 0.05
_HEADROOM = 0.1


def swing(task: Task, kit: Kit) -> tuple[float, float]:
    """The range that an input moves in: between a crossbar's rails, or an ONN's 0 to 1 of π."""
    if task.network.type == "onn":
        return 0.0, 1.0
    if kit.crossbar is None:
        raise task.error("pdk", f"kit {kit.name} has no crossbar; choose one for pNNs, such as egt")
    return kit.rails[kit.crossbar.low], kit.rails[kit.crossbar.high]


def usual_range(values: np.ndarray) -> tuple[float, float]:
    """The least and the greatest value, but for outliers.

    An outlier lies further from the middle 90% than that is wide. Some room is left on its
    side, so that it still reads as beyond every ordinary value.
    """
    low, high = _middle(values)
    if low == high:  # Nearly always the same, as a rain gauge is.
        others = _middle(values[values != low]) if (values != low).any() else (low, high)
        low, high = min(low, others[0]), max(high, others[1])
    usual = values[(values >= low - (high - low)) & (values <= high + (high - low))]
    room = _HEADROOM * np.ptp(usual)
    return float(max(values.min(), usual.min() - room)), float(
        min(values.max(), usual.max() + room)
    )


def _middle(values: np.ndarray) -> tuple[float, float]:
    # Rounding inward keeps a lone outlier out of even a short column.
    low = np.quantile(values, _TAIL, method="higher")
    high = np.quantile(values, 1 - _TAIL, method="lower")
    return float(min(low, high)), float(max(low, high))


def line_through(values: tuple[float, float], drive: tuple[float, float]) -> dict[str, float]:
    """The gain and offset that take one range to another, and the limits of the second."""
    gain = (drive[1] - drive[0]) / ((values[1] - values[0]) or 1.0)
    return {"gain": gain, "offset": drive[0] - gain * values[0], "min": drive[0], "max": drive[1]}
