"""The transient solver for networks of ring oscillators."""

import numpy as np

from circuitc.circuit.design import Design
from circuitc.sim.onn.bench import Bench
from circuitc.sim.onn.readout import decide

__all__ = ["Bench", "decide", "respond"]


def respond(design: Design, drive: np.ndarray) -> np.ndarray:
    """The nominal circuit's output phases, for each row of input phases."""
    return Bench(design).measure(drive).phases
