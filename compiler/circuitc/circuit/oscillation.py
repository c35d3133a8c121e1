"""What a ring-oscillator design needs beyond its circuit: how to drive it and how to read it."""

from collections.abc import Container
from typing import Annotated, Self

from pydantic import Field

from circuitc.circuit.description import Drive
from circuitc.devices import Identifier, Value
from circuitc.spec.onn import Architecture
from circuitc.spec.settings import Settings

HEAD = "head.json"
WINDOW = 4
"""The last periods, over which phases are read."""
MIN_PERIODS = 2 * WINDOW
MAX_PERIODS = 5000

Matrix = tuple[tuple[float, ...], ...]


class Clock(Settings):
    """A sine current whose phase is the same for every image."""

    port: Identifier
    amplitude: Value
    phase: float


class HeadLayer(Settings):
    """One layer of a digital head, with a row of weights for each neuron."""

    weights: Matrix
    biases: tuple[float, ...]


class Oscillation(Drive):
    architecture: Architecture
    frequency: Value
    """Of every input current."""
    periods: Annotated[int, Field(ge=MIN_PERIODS, le=MAX_PERIODS)]
    """From power-up to the end of the readout."""
    reference: Identifier
    """The output that all phases are measured against."""
    clocks: tuple[Clock, ...]
    margin: float
    """How far the right output must lead, in radians."""
    patterns: Matrix = ()
    """What a memory should recall for each class."""
    head: tuple[HeadLayer, ...] = ()
    """Off the circuit: layers with ReLU between them, fed the cosine of each output's phase."""
    images: Annotated[int, Field(ge=1)] = 1000
    ngspice_images: Annotated[int, Field(ge=1, le=1000)] = 3

    def on_ports(self, ports: Container[str]) -> Self:
        return self.model_copy(update={"clocks": tuple(c for c in self.clocks if c.port in ports)})

    @property
    def head_size(self) -> int:
        return sum(sum(map(len, layer.weights)) + len(layer.biases) for layer in self.head)

    def reads(self, outputs: int, classes: int) -> bool:
        """Whether the readout turns so many phases into one score for each class."""
        for layer in self.head:
            if [len(row) for row in layer.weights] != [outputs] * len(layer.biases):
                return False
            outputs = len(layer.biases)
        if self.patterns and not self.head:
            return [len(pattern) for pattern in self.patterns] == [outputs] * classes
        return outputs == classes or (outputs, classes, self.head) == (1, 2, ())
