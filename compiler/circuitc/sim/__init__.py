"""Solvers for the component graph, Monte Carlo, and the ngspice runner."""

from importlib import import_module
from typing import Protocol, cast

import numpy as np

from circuitc.circuit.design import Design


class Simulator(Protocol):
    """What `sim.pnn` and `sim.onn` both offer."""

    def respond(self, design: Design, drive: np.ndarray) -> np.ndarray:
        """The nominal outputs for each row of volts or phases."""

    def decide(self, design: Design, outputs: np.ndarray) -> np.ndarray:
        """The class of each row of outputs, or -1 where none leads by the margin."""


def simulator(design: Design) -> Simulator:
    return cast(Simulator, import_module(f"circuitc.sim.{design.network}"))
