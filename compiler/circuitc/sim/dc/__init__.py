"""The DC solver: many circuits of one topology, each at many operating points, on all cores.

Training, Monte Carlo, the settling transient and the check after layout all run on it.
"""

from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from functools import cache
from typing import Any, NamedTuple

import numba
import numpy as np

from circuitc.process.transistor import Shape
from circuitc.sim.dc.newton import adjoint_jobs, solve_jobs
from circuitc.sim.dc.plan import Plan

LANES = 64


class Effort(NamedTuple):
    tolerance: float = 1e-5
    """Volts: the length of the last Newton step."""
    iterations: int = 200
    stragglers: int = 0
    """Lanes in each block that may stay unsolved, so that the rest need not wait."""


_THOROUGH = Effort()


def in_blocks(array: np.ndarray) -> np.ndarray:
    """[..., row, lane] as [..., block, row, lane]; the last block is filled by repeating lanes."""
    count = array.shape[-1]
    filled = (
        array if count % LANES == 0 else array[..., np.arange(-(-count // LANES) * LANES) % count]
    )
    blocks = filled.reshape(*array.shape[:-1], filled.shape[-1] // LANES, LANES)
    return np.ascontiguousarray(blocks.swapaxes(-2, -3))


def from_blocks(array: np.ndarray, count: int) -> np.ndarray:
    """The inverse of `in_blocks`."""
    rows = array.swapaxes(-2, -3)
    return rows.reshape(*rows.shape[:-2], rows.shape[-2] * LANES)[..., :count]


@dataclass(frozen=True)
class Solution:
    """Indexed by circuit, block, row and lane."""

    volts: np.ndarray
    supplied: np.ndarray
    """The current out of each source."""
    solved: np.ndarray


@dataclass(frozen=True)
class Equations:
    """A lane's element values are `by_circuit` times `by_lane`; `elements` gives their order."""

    plan: Plan
    shape: Shape
    by_circuit: np.ndarray
    """[circuit, value]. Its precision is the solver's."""
    by_lane: np.ndarray
    """[block, value, lane]"""

    def solve(
        self, sources: np.ndarray, start: np.ndarray | float = 0.0, effort: Effort = _THOROUGH
    ) -> Solution:
        """Find the operating points for source voltages indexed [circuit, block, source, lane]."""
        jobs, unknowns = (len(self.by_circuit), len(self.by_lane)), self.plan.program.unknowns
        volts = np.empty((*jobs, len(self.plan.nodes), LANES), self.by_circuit.dtype)
        volts[:, :, :unknowns], volts[:, :, unknowns:] = start, sources
        supplied, solved = np.empty_like(volts[:, :, unknowns:]), np.empty((*jobs, LANES), bool)
        self._on_all_cores(solve_jobs, volts, supplied, solved, *effort)
        return Solution(volts, supplied, solved)

    def differentiate(
        self, volts: np.ndarray, gradient: np.ndarray
    ) -> tuple[np.ndarray, np.ndarray]:
        """A loss's derivatives by `by_circuit` and by the source voltages.

        `gradient`, which is used up, has the derivatives by each unknown node's voltage and by each
        source's current.
        """
        by_value = np.zeros((*volts.shape[:2], self.by_circuit.shape[1]), volts.dtype)
        self._on_all_cores(adjoint_jobs, volts, gradient, by_value)
        return by_value.sum(axis=1), gradient[:, :, self.plan.program.unknowns :]

    def _on_all_cores(self, kernel: Callable[..., Any], *arguments: Any) -> None:
        count = len(self.by_circuit) * len(self.by_lane)
        cores = max(1, min(count, _cores()))
        shares = [np.arange(core, count, cores) for core in range(cores)]
        common = (self.plan.program, self.shape, self.by_circuit, self.by_lane, *arguments)
        others = [_threads().submit(kernel, share, *common) for share in shares[1:]]
        kernel(shares[0], *common)
        for other in others:
            other.result()


def _cores() -> int:
    return numba.config.NUMBA_NUM_THREADS  # type: ignore[attr-defined]


@cache
def _threads() -> ThreadPoolExecutor:
    return ThreadPoolExecutor(_cores(), thread_name_prefix="circuitc-dc")
