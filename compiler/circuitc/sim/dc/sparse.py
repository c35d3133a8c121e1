"""Sparse LU for many matrices of one pattern. Each array's last axis runs over the matrices."""

import numpy as np
from numpy import float32 as f32

from circuitc.process.fastmath import kernel
from circuitc.sim.dc.plan import Program

_LEAST_PIVOT = f32(1e-14)


@kernel
def factor(program: Program, matrix: np.ndarray) -> None:
    """In place, leaving the reciprocal of each pivot.

    A negative pivot means positive feedback with a gain above one. Taking its size sends Newton's
    method away from that balance point, as the real circuit would go.
    """
    lower, updates, ends = program.lower, program.updates, program.ends
    below = update = 0
    for pivot in range(program.unknowns):
        for lane in range(matrix.shape[1]):
            matrix[pivot, lane] = f32(1) / max(abs(matrix[pivot, lane]), _LEAST_PIVOT)
        for row in range(below, ends[pivot, 0]):
            entry = lower[row, 0]
            for lane in range(matrix.shape[1]):
                matrix[entry, lane] *= matrix[pivot, lane]
        for row in range(update, ends[pivot, 1]):
            target, left, right = updates[row, 0], updates[row, 1], updates[row, 2]
            for lane in range(matrix.shape[1]):
                matrix[target, lane] -= matrix[left, lane] * matrix[right, lane]
        below, update = ends[pivot, 0], ends[pivot, 1]
    upper = program.upper
    for row in range(len(upper)):
        entry, pivot_row = upper[row, 0], upper[row, 1]
        for lane in range(matrix.shape[1]):
            matrix[entry, lane] *= matrix[pivot_row, lane]


@kernel
def substitute(program: Program, factors: np.ndarray, vector: np.ndarray, transposed: bool) -> None:
    """Solve L·D·U x = vector, or its transpose, in place."""
    first, second = (program.upper, program.lower) if transposed else (program.lower, program.upper)
    row, column = (2, 1) if transposed else (1, 2)
    lanes = vector.shape[1]
    for step in range(len(first)):
        entry, i, j = first[step, 0], first[step, row], first[step, column]
        for lane in range(lanes):
            vector[i, lane] -= factors[entry, lane] * vector[j, lane]
    for node in range(program.unknowns):
        for lane in range(lanes):
            vector[node, lane] *= factors[node, lane]
    for step in range(len(second) - 1, -1, -1):
        entry, i, j = second[step, 0], second[step, row], second[step, column]
        for lane in range(lanes):
            vector[i, lane] -= factors[entry, lane] * vector[j, lane]
