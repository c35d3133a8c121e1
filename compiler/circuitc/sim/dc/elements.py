"""Each element's share of Kirchhoff's current law, for a block of lanes.

`values` has a row for each conductance; then rows for the transistors' W/L, for their thresholds
and for their softnesses; then a row for each current source.
"""

import numpy as np
from numpy import float32 as f32

from circuitc.process.fastmath import kernel
from circuitc.process.transistor import Shape, drain_current
from circuitc.sim.dc.plan import Program


@kernel
def stamp_branches(program: Program, values: np.ndarray, matrix: np.ndarray) -> None:
    """Write the part of the Jacobian that no voltage changes."""
    branches, spare = program.branches, program.entries - 1
    matrix.fill(0)
    for branch in range(len(branches)):
        for corner in range(4):
            entry = branches[branch, 2 + corner]
            sign = f32(-1) if corner in (1, 2) else f32(1)
            if entry != spare:
                for lane in range(values.shape[1]):
                    matrix[entry, lane] += sign * values[branch, lane]


@kernel
def bias_channels(
    program: Program, shape: Shape, values: np.ndarray, volts: np.ndarray, points: np.ndarray
) -> None:
    """Write each transistor's Id, gm and gds per unit of W/L."""
    channels, count = program.channels, len(program.channels)
    for channel in range(count):
        drain, gate, source = channels[channel, 0], channels[channel, 1], channels[channel, 2]
        threshold = np.uint32(len(program.branches) + count + channel)
        softness = np.uint32(threshold + count)
        for lane in range(volts.shape[1]):
            overdrive = volts[gate, lane] - volts[source, lane] - values[threshold, lane]
            vds = volts[drain, lane] - volts[source, lane]
            points[channel, 0, lane], points[channel, 1, lane], points[channel, 2, lane] = (
                drain_current(f32(overdrive), f32(vds), f32(values[softness, lane]), shape)
            )


@kernel
def stamp_channels(
    program: Program, values: np.ndarray, points: np.ndarray, matrix: np.ndarray
) -> None:
    """Add the transistors to the Jacobian."""
    channels, spare = program.channels, program.entries - 1
    for channel in range(len(channels)):
        ratio = np.uint32(len(program.branches) + channel)
        for corner in range(6):
            entry, terminal = channels[channel, 3 + corner], corner % 3
            sign = f32(-1) if (corner >= 3) != (terminal == 2) else f32(1)
            gm, gds = sign * f32(terminal != 0), sign * f32(terminal != 1)
            if entry != spare:
                for lane in range(values.shape[1]):
                    slope = gm * points[channel, 1, lane] + gds * points[channel, 2, lane]
                    matrix[entry, lane] += values[ratio, lane] * slope


@kernel
def branch_flows(program: Program, values: np.ndarray, volts: np.ndarray, out: np.ndarray) -> None:
    """Write the current that leaves each node through the conductances."""
    branches = program.branches
    out.fill(0)
    for branch in range(len(branches)):
        a, b = branches[branch, 0], branches[branch, 1]
        for lane in range(volts.shape[1]):
            current = values[branch, lane] * (volts[a, lane] - volts[b, lane])
            out[a, lane] += current
            out[b, lane] -= current


@kernel
def other_flows(program: Program, values: np.ndarray, points: np.ndarray, out: np.ndarray) -> None:
    """Add the current that leaves each node through transistors and current sources."""
    channels, currents = program.channels, program.currents
    for channel in range(len(channels)):
        ratio = np.uint32(len(program.branches) + channel)
        drain, source = channels[channel, 0], channels[channel, 2]
        for lane in range(out.shape[1]):
            current = values[ratio, lane] * points[channel, 0, lane]
            out[drain, lane] += current
            out[source, lane] -= current
    for element in range(len(currents)):
        row = np.uint32(len(values) - len(currents) + element)
        a, b = currents[element, 0], currents[element, 1]
        for lane in range(out.shape[1]):
            out[a, lane] += values[row, lane]
            out[b, lane] -= values[row, lane]


@kernel
def pull_back(
    program: Program, values: np.ndarray, points: np.ndarray, weights: np.ndarray, out: np.ndarray
) -> None:
    """Write the derivative of Σ weight·flow by each node's voltage."""
    branch_flows(program, values, weights, out)  # conductances are symmetric
    channels = program.channels
    for channel in range(len(channels)):
        ratio = np.uint32(len(program.branches) + channel)
        drain, source = channels[channel, 0], channels[channel, 2]
        for slope in range(1, 3):
            node = channels[channel, 2 - slope]
            for lane in range(out.shape[1]):
                weight = weights[drain, lane] - weights[source, lane]
                pull = weight * values[ratio, lane] * points[channel, slope, lane]
                out[node, lane] += pull
                out[source, lane] -= pull
