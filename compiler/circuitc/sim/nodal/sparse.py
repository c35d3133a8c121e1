"""Sparse LU for a matrix in each lane, all of one pattern."""

import numpy as np

from circuitc.compute.jit import inlined
from circuitc.compute.lanes import accumulate, load, magnitude, most, store
from circuitc.sim.nodal.plan import Sparsity

_LEAST_PIVOT = 1e-14


@inlined
def factor(sparsity: Sparsity, matrix: np.ndarray) -> None:
    """In place, by Crout's method, leaving the reciprocal of each pivot.

    A negative pivot means positive feedback with a gain above one. Taking its size sends Newton's
    method away from that balance point, as the real circuit would go.
    """
    pivots, entries, products = sparsity
    first = np.uint32(0)
    for node in range(len(pivots)):
        own, beside = pivots[node, 0], pivots[node, 2]
        for entry in range(own, pivots[node, 3]):
            value, last = load(matrix, entry), entries[entry, 1]
            for at in range(first, last):
                value -= load(matrix, products[at, 0]) * load(matrix, products[at, 1])
            first = last
            if entry == own:
                value = 1 / most(magnitude(value), _LEAST_PIVOT)
            elif entry < beside:
                value *= load(matrix, own)
            store(matrix, entry, value)


@inlined
def substitute(
    sparsity: Sparsity, factors: np.ndarray, vector: np.ndarray, transposed: int
) -> None:
    """Solve L·U x = vector in place or, if `transposed` is 1, the transposed system."""
    pivots, entries, _ = sparsity
    for node in range(len(pivots)):
        value = load(vector, node)
        if transposed:
            value *= load(factors, pivots[node, 0])
            store(vector, node, value)
        for entry in range(pivots[node, 1 + transposed], pivots[node, 2 + transposed]):
            accumulate(vector, entries[entry, 0], 0 - load(factors, entry) * value)
    for node in range(len(pivots) - 1, -1, -1):
        value = load(vector, node)
        for entry in range(pivots[node, 2 - transposed], pivots[node, 3 - transposed]):
            value -= load(factors, entry) * load(vector, entries[entry, 0])
        store(vector, node, value if transposed else value * load(factors, pivots[node, 0]))
