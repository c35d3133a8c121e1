"""How a row drives the pads and how outputs are read: in the solver, in ngspice and in the lab.

This is the one place that picks a design's protocol and goal.
"""

from collections.abc import Iterator
from functools import partial

import numpy as np

from circuitc.circuit.design import Design
from circuitc.goals.classes import Classes
from circuitc.protocols.base import Protocol
from circuitc.protocols.levels import SteadyLevels


def protocol_of(design: Design) -> Protocol:
    """With its goal. Keep the result, since it caches the circuit's equations."""
    if not (oscillation := design.oscillation):
        return steady_levels(design)
    # The ring solver is slow to import.
    from circuitc.goals.recall import Recall
    from circuitc.protocols.phases import LockedPhases, readout

    if oscillation.head:
        goal = Classes(design, 0, partial(readout.head_logits, oscillation.head))
    elif oscillation.patterns:
        stored = oscillation.patterns
        goal = Recall(design, oscillation.margin, readout.distance, stored=stored, full_scale=np.pi)
    else:
        goal = Classes(design, oscillation.margin, readout.nearness)
    return LockedPhases(design, goal, oscillation)


def steady_levels(design: Design) -> SteadyLevels:
    return SteadyLevels(design, Classes(design, design.margin))


def inconsistencies(design: Design) -> Iterator[str]:
    """Keys of a stored design that do not fit its protocol."""
    if (design.network == "onn") != bool(design.oscillation):
        yield f"network: is {design.network}, but an ONN, and only an ONN, has `oscillation`"
    yield from protocol_of(design).inconsistencies()
