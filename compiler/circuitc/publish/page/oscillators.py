"""What the page shows of an ONN at work: waveforms, phases that lock, and images."""

import base64
import io
from collections import deque
from dataclasses import dataclass

import numpy as np
from PIL import Image

from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.publish.page.charts import Chart
from circuitc.sim.onn import PhaseBench
from circuitc.sim.onn.bench import against_reference
from circuitc.sim.onn.readout import recalled

_PERIODS_SHOWN = 2
_MOST_CURVES = 64
_MOST_IMAGES = 10
_NO_PAD = (70, 100, 150)
_PREFIXES = ((1.0, "s"), (1e-3, "ms"), (1e-6, "µs"), (1e-9, "ns"))


@dataclass(frozen=True)
class Curves:
    chart: Chart
    time_unit: str
    points: dict[str, str]
    """By port."""


@dataclass(frozen=True)
class Example:
    label: str
    answer: str | None
    images: dict[str, str]
    """PNG files in base64, by what they show."""


def waveforms_and_locking(design: Design, vectors: Vectors) -> tuple[Curves, Curves]:
    """For the first test row: the last periods' volts, and each phase from power-up on."""
    bench = PhaseBench(design)
    periods, frequency = bench.oscillation.periods, bench.oscillation.frequency
    transient = bench.transient(vectors.inputs[:1], bench.meters)
    distances = 180 * recalled(
        against_reference(transient.phasors(bench.start(0), periods))[..., 0]
    )
    locking = dict(zip(bench.meters[1 : 1 + _MOST_CURVES], distances.T, strict=False))

    last = deque(transient.waveforms(bench.start(0), periods), _PERIODS_SHOWN)
    volts = np.concatenate(last)[..., 0].T
    times = np.concatenate([bench.nominal.times(periods - i) for i in range(_PERIODS_SHOWN, 0, -1)])
    nearest_and_farthest = 1 + np.argsort(distances[-1])[[0, -1]]
    waves = {bench.meters[i]: volts[i] for i in (0, *nearest_and_farthest)}
    return (
        _curves(times / frequency, waves, (volts.min(), volts.max())),
        _curves(np.arange(1, periods) / frequency, locking, (0, 180)),
    )


def _curves(seconds: np.ndarray, values: dict[str, np.ndarray], up: tuple[float, float]) -> Curves:
    scale, unit = next((p for p in _PREFIXES if seconds[-1] >= p[0]), _PREFIXES[-1])
    times = seconds / scale
    chart = Chart.spanning((times[0], times[-1]), up)

    def points(curve: np.ndarray) -> str:
        return " ".join(f"{chart.x(t)},{chart.y(y)}" for t, y in zip(times, curve, strict=True))

    return Curves(chart, unit, {port: points(curve) for port, curve in values.items()})


def examples(design: Design, vectors: Vectors) -> list[Example]:
    """The first test images of each class in turn, whether or not they come out right."""
    assert design.oscillation
    patterns = np.array(design.oscillation.patterns)
    if not (design.image_shape or len(patterns)):
        return []
    turns = np.zeros(len(vectors.labels), int)
    for label in range(len(design.classes)):
        turns[vectors.labels == label] = np.arange(np.sum(vectors.labels == label))
    rows = np.lexsort((vectors.labels, turns))[:_MOST_IMAGES]
    found = []
    answers = PhaseBench(design).measure(vectors.inputs[rows]).answers
    for row, answer in zip(rows, answers, strict=True):
        label = vectors.labels[row]
        images = {"input": _pixels(design, vectors.inputs[row])} if design.image_shape else {}
        if len(patterns):
            images |= {"recalled": recalled(vectors.outputs[row]), "target": patterns[label]}
        shown = {name: _png(image, design.image_shape) for name, image in images.items()}
        answered = design.classes[answer] if answer >= 0 else None
        found.append(Example(design.classes[label], answered, shown))
    return found


def _pixels(design: Design, phases: np.ndarray) -> np.ndarray:
    """NaN where a pixel has no pad."""
    pads = zip(design.inputs, phases, strict=True)
    values = {pad.feature: (phase - pad.offset) / pad.gain for pad, phase in pads}
    return np.array([values.get(feature, np.nan) for feature in design.features])


def _png(values: np.ndarray, shape: tuple[int, int] | None) -> str:
    grid = values.reshape(*(shape or (1, -1)), 1)
    colours = np.where(np.isnan(grid), _NO_PAD, 255 * grid.clip(0, 1))
    Image.fromarray(colours.round().astype(np.uint8)).save(file := io.BytesIO(), "png")
    return base64.b64encode(file.getvalue()).decode()
