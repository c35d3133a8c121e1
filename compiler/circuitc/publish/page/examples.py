"""The test images that the page shows, each with the circuit's answer."""

import base64
import io
from dataclasses import dataclass

import numpy as np

from circuitc.circuit.design import Design
from circuitc.circuit.vectors import Vectors
from circuitc.protocols.base import Protocol

_MOST_IMAGES = 10
_NO_PAD = (70, 100, 150)


@dataclass(frozen=True)
class Example:
    label: str
    answer: str | None
    images: dict[str, str]
    """PNG files in base64, by what they show."""


def examples(protocol: Protocol, vectors: Vectors) -> list[Example]:
    """The first test images of each class in turn, whether or not they come out right."""
    design, goal = protocol.design, protocol.goal
    if not (design.image_shape or goal.images(vectors.outputs[0], vectors.labels[0])):
        return []
    turns = np.zeros(len(vectors.labels), int)
    for label in range(len(design.classes)):
        turns[vectors.labels == label] = np.arange(np.sum(vectors.labels == label))
    rows = np.lexsort((vectors.labels, turns))[:_MOST_IMAGES]
    found = []
    answers = protocol.respond(vectors.inputs[rows]).answers
    for row, answer in zip(rows, answers, strict=True):
        label = vectors.labels[row]
        images = {"input": _pixels(design, vectors.inputs[row])} if design.image_shape else {}
        images |= goal.images(vectors.outputs[row], label)
        shown = {name: _png(image, design.image_shape) for name, image in images.items()}
        answered = design.classes[answer] if answer >= 0 else None
        found.append(Example(design.classes[label], answered, shown))
    return found


def _pixels(design: Design, signals: np.ndarray) -> np.ndarray:
    """NaN where a pixel has no pad."""
    pads = zip(design.inputs, signals, strict=True)
    values = {pad.feature: (signal - pad.offset) / pad.gain for pad, signal in pads}
    return np.array([values.get(feature, np.nan) for feature in design.features])


def _png(values: np.ndarray, shape: tuple[int, int] | None) -> str:
    from PIL import Image

    grid = values.reshape(*(shape or (1, -1)), 1)
    colours = np.where(np.isnan(grid), _NO_PAD, 255 * grid.clip(0, 1))
    Image.fromarray(colours.round().astype(np.uint8)).save(file := io.BytesIO(), "png")
    return base64.b64encode(file.getvalue()).decode()
