"""Sparse LU for a matrix in each lane, all of one pattern."""

import numpy as np

from circuitc.compute.jit import inlined
from circuitc.compute.lanes import accumulate, load, magnitude, most, store
from circuitc.sim.nodal.plan import Sparsity

_LEAST_PIVOT = 1e-14


@inlined
def factor(sparsity: Sparsity, matrix: np.ndarray, row: np.ndarray) -> None:
    """In place and row by row, leaving the reciprocal of each pivot. `row` is scratch space.

    A negative pivot means positive feedback with a gain above one. Taking its size sends Newton's
    method away from that balance point, as the real circuit would go.
    """
    starts, diagonal, columns = sparsity
    for node in range(len(diagonal)):
        for entry in range(starts[node], starts[node + 1]):
            store(row, columns[entry], load(matrix, entry))
        for entry in range(starts[node], diagonal[node]):
            pivot = columns[entry]
            share = load(row, pivot) * load(matrix, diagonal[pivot])
            store(matrix, entry, share)
            for upper in range(_after(diagonal[pivot]), starts[pivot + 1]):
                store(row, columns[upper], load(row, columns[upper]) - share * load(matrix, upper))
        store(matrix, diagonal[node], 1 / most(magnitude(load(row, node)), _LEAST_PIVOT))
        for entry in range(_after(diagonal[node]), starts[node + 1]):
            store(matrix, entry, load(row, columns[entry]))


@inlined
def substitute(sparsity: Sparsity, factors: np.ndarray, vector: np.ndarray) -> None:
    """Solve L·U x = vector, in place."""
    starts, diagonal, columns = sparsity
    for node in range(len(diagonal)):
        value = load(vector, node)
        for entry in range(starts[node], diagonal[node]):
            value -= load(factors, entry) * load(vector, columns[entry])
        store(vector, node, value)
    for node in range(len(diagonal) - 1, -1, -1):
        value = load(vector, node)
        for entry in range(_after(diagonal[node]), starts[node + 1]):
            value -= load(factors, entry) * load(vector, columns[entry])
        store(vector, node, value * load(factors, diagonal[node]))


@inlined
def substitute_transposed(sparsity: Sparsity, factors: np.ndarray, vector: np.ndarray) -> None:
    """Solve (L·U)ᵀ x = vector, in place."""
    starts, diagonal, columns = sparsity
    for node in range(len(diagonal)):
        value = load(vector, node) * load(factors, diagonal[node])
        store(vector, node, value)
        for entry in range(_after(diagonal[node]), starts[node + 1]):
            accumulate(vector, columns[entry], 0 - load(factors, entry) * value)
    for node in range(len(diagonal) - 1, -1, -1):
        value = load(vector, node)
        for entry in range(starts[node], diagonal[node]):
            accumulate(vector, columns[entry], 0 - load(factors, entry) * value)


@inlined
def _after(entry: np.uint32) -> np.uint32:
    """Still unsigned, which spares the loops a test for a negative index."""
    return np.uint32(entry + 1)
