"""Sparse LU for a matrix in each lane, all of one pattern."""

import numpy as np

from circuitc.compute.jit import inlined
from circuitc.compute.lanes import Lanes, accumulate, load, magnitude, most, store
from circuitc.sim.nodal.plan import Sparsity

_LEAST_PIVOT = 1e-14


@inlined
def _product(products: np.ndarray, at: int, matrix: np.ndarray) -> Lanes:
    return load(matrix, products[np.uintp(at), 0]) * load(matrix, products[np.uintp(at), 1])


@inlined
def factor(sparsity: Sparsity, matrix: np.ndarray) -> None:
    """In place, by Crout's method, leaving the reciprocal of each pivot.

    A negative pivot means positive feedback with a gain above one. Taking its size sends Newton's
    method away from that balance point, as the real circuit would go.
    """
    pivots, entries, products = sparsity
    at = 0
    for node in range(len(pivots)):
        own, beside = pivots[node, 0], pivots[node, 2]
        for entry in range(own, pivots[node, 3]):
            value, last = load(matrix, entries[entry, 1]), np.intp(entries[entry, 2])
            while at + 4 <= last:  # these products need not wait for each other
                early = _product(products, at, matrix) + _product(products, at + 1, matrix)
                late = _product(products, at + 2, matrix) + _product(products, at + 3, matrix)
                value, at = value - (early + late), at + 4
            while at < last:
                value, at = value - _product(products, at, matrix), at + 1
            if entry == own:
                value = 1 / most(magnitude(value), _LEAST_PIVOT)
            elif entry < beside:
                value *= load(matrix, node)
            store(matrix, entries[entry, 1], value)


@inlined
def substitute(
    sparsity: Sparsity, factors: np.ndarray, vector: np.ndarray, transposed: int
) -> None:
    """Solve L·U x = vector in place or, if `transposed` is 1, the transposed system."""
    pivots, entries, _ = sparsity
    for node in range(len(pivots)):
        value = load(vector, node)
        if transposed:
            value *= load(factors, node)
            store(vector, node, value)
        for entry in range(pivots[node, 1 + transposed], pivots[node, 2 + transposed]):
            accumulate(vector, entries[entry, 0], 0 - load(factors, entries[entry, 1]) * value)
    for node in range(len(pivots) - 1, -1, -1):
        value = load(vector, node)
        for entry in range(pivots[node, 2 - transposed], pivots[node, 3 - transposed]):
            value -= load(factors, entries[entry, 1]) * load(vector, entries[entry, 0])
        store(vector, node, value if transposed else value * load(factors, node))
