"""Chooses a task's sensors, and fits an input pad to each number and each category."""

import numpy as np

from circuitc.circuit.design import Input
from circuitc.circuit.names import port_names
from circuitc.data import limits
from circuitc.data.columns import find_column
from circuitc.data.messages import abridged
from circuitc.data.numerals import read_numbers
from circuitc.data.scaling import line_through, usual_range
from circuitc.data.sensors import Sensor, examine
from circuitc.data.table import Table
from circuitc.spec.task import Task

# With `volts: true`, more readings than this beyond the rails mean that they are not volts.
_MOST_CLIPPED = 0.05


def choose_sensors(train: Table, label: str, task: Task) -> tuple[list[Sensor], list[str]]:
    """The columns to use, and notes on those that were left out or look odd."""
    chosen, ignored, categorical = (
        {
            find_column(train, name, task, f"data.{key}"): None
            for name in getattr(task.data, key) or ()
        }
        for key in ("features", "ignore", "categorical")
    )
    if label in chosen:
        raise task.error("data.features", f"{label!r} is the label; remove it from the features")
    names = [name for name in chosen or train.names if name != label and name not in ignored]
    sensors, notes = [], []
    for name in names:
        sensor = examine(train, name, categorical)
        asked = name in chosen or name in categorical
        if sensor.doubt and not (asked and sensor.usable):
            remedy = "; list it in data.features to use it" if sensor.usable else ""
            notes.append(f"left out {name!r}, which {sensor.doubt}{remedy}")
            continue
        sensors.append(sensor)
        if sensor.remark and not asked:
            notes.append(f"{name!r}: {sensor.remark}")
    if not sensors:
        reasons = "; ".join(notes) or "if the columns ran together, set data.separator"
        raise task.error("data.source", f"no column is left to be a feature; {reasons}")
    limits.INPUTS.enforce(sum(len(sensor.categories) or 1 for sensor in sensors), train.place)
    return sensors, notes


def fit_inputs(
    train: Table, sensors: list[Sensor], swing: tuple[float, float], task: Task
) -> tuple[tuple[Input, ...], list[str]]:
    """An input for each number and each category, and notes on the values that get clipped."""
    pads: list[dict] = []
    clipped = []
    for sensor in sensors:
        name = sensor.name
        if sensor.categories:
            line = line_through((0.0, 1.0), swing)
            pads += [{"feature": name, "category": each, **line} for each in sensor.categories]
            continue
        values = read_numbers(train, name)
        values = values[np.isfinite(values)]
        low, high = swing if task.data.volts else usual_range(values)
        beyond = int(((values < low) | (values > high)).sum())
        if task.data.volts and beyond > _MOST_CLIPPED * len(values):
            span = f"{name!r} runs from {values.min():g} to {values.max():g}"
            remedy = "remove this key to have it scaled"
            raise task.error("data.volts", f"{span}, beyond {low:g} to {high:g} V; {remedy}")
        if beyond:
            clipped.append(f"{beyond:,} in {name!r} (to {low:.4g}..{high:.4g})")
        fill = float(np.median(values))
        pads.append({"feature": name, "fill": fill, **line_through((low, high), swing)})
    ports = port_names("in", (f"{pad['feature']} {pad.get('category', '')}" for pad in pads))
    inputs = tuple(Input(port=port, **pad) for port, pad in zip(ports, pads, strict=True))
    return inputs, [f"clipped outliers in training rows: {abridged(clipped)}"] if clipped else []
