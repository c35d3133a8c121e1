"""The transient solver for networks of ring oscillators."""

import numpy as np

from circuitc.circuit.design import Design
from circuitc.sim.onn.bench import PhaseBench, PhaseReading
from circuitc.sim.onn.readout import decide

__all__ = ["PhaseBench", "PhaseReading", "decide", "respond"]


def respond(design: Design, drive: np.ndarray) -> np.ndarray:
    """The nominal circuit's output phases from its first power-up, for rows of input phases."""
    return PhaseBench(design).measure(drive).phases
