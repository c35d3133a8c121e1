"""The nodal solver: many circuits of one topology, in many prints and on many rows at once.

Training, Monte Carlo, settling and the check after layout all run on it.
"""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from circuitc.compute.lanes import empty, zeros
from circuitc.compute.threads import cores, on_all_cores
from circuitc.sim.nodal.newton import Work, adjoint_jobs, solve_jobs
from circuitc.sim.nodal.plan import Plan
from circuitc.sim.nodal.schedule import OPERATING_POINT, Schedule

_WORK_FOR_A_THREAD = 100_000
"""In operations on a block of lanes. Less is done before another thread has started."""


class Effort(NamedTuple):
    tolerance: float = 1e-5
    """Volts: the length of the last Newton step."""
    iterations: int = 200


THOROUGH = Effort()


@dataclass(frozen=True)
class Solution:
    readings: np.ndarray
    """[circuit, block, reading, row, lane]"""
    start: np.ndarray

    @property
    def volts(self) -> np.ndarray:
        """With a row for each probe."""
        return self.readings[..., :-2, :]

    @property
    def watts(self) -> np.ndarray:
        """What all sources give. This and `solved` have no axis of rows."""
        return self.readings[..., -2, :]

    @property
    def solved(self) -> np.ndarray:
        return self.readings[..., -1, :] == 0


@dataclass(frozen=True)
class Equations:
    """A lane's coefficients are the product of `scale` and `factors`."""

    plan: Plan
    scale: np.ndarray
    """[circuit, coefficient]"""
    factors: np.ndarray
    """[block, coefficient, lane]. Its precision is the solver's."""
    longest_step: float
    """Of a node in one Newton iteration, in volts."""
    schedule: Schedule = OPERATING_POINT

    def solve(
        self,
        inputs: np.ndarray,
        probes: np.ndarray | None = None,
        start: np.ndarray | None = None,
        effort: Effort = THOROUGH,
    ) -> Solution:
        """For volts [circuit, block, sample, input, lane]. An axis of length one serves all.

        `probes` are all nodes, unless given. `start` [circuit, block, node, lane] is a transient's
        initial state, or a guess at an operating point; by default 0 V.
        """
        nodes, dtype = len(self.plan.nodes), self.factors.dtype
        probes = np.arange(nodes) if probes is None else probes
        start = zeros(1, 1, nodes, dtype=dtype) if start is None else self._typed(start)
        circuits, blocks = (
            max(len(self.scale), len(inputs)),
            max(len(self.factors), inputs.shape[1]),
        )
        count = int(self.schedule.rows[-1, 1]) + 1
        readings = empty(circuits, blocks, count, len(probes) + 2, dtype=dtype)
        limits = (*effort, self.longest_step)
        self._run(solve_jobs, readings, start, self._typed(inputs), probes, limits, readings)
        return Solution(readings, start)

    def backward(self, solution: Solution, gradient: Solution) -> tuple[np.ndarray, np.ndarray]:
        """A loss's gradient by `scale`, and by the inputs [circuit, block, stage, input, lane].

        The solution must have every node at every stage. `gradient`, which is used up, has the
        derivatives by its volts and watts. The gradient by a law's parameters is left at zero.
        """
        states = solution.readings
        assert states.shape[2:4] == (len(self.schedule.stages), len(self.plan.nodes) + 2)
        by_block = np.empty((*states.shape[:2], self.scale.shape[1]), states.dtype)
        self._run(adjoint_jobs, states, solution.start, states, gradient.readings, by_block)
        return by_block.sum(axis=1), gradient.volts[..., self.plan.inputs, :]

    def _typed(self, array: np.ndarray) -> np.ndarray:
        return np.ascontiguousarray(array, self.factors.dtype)

    def _run(self, kernel: Callable[..., None], jobs: np.ndarray, *arguments: Any) -> None:
        plan, count = self.plan, jobs.shape[0] * jobs.shape[1]
        tables = (plan.conductances, plan.capacitances, plan.channels, plan.sparsity)
        common = (self.schedule, self._typed(self.scale), self.factors, *arguments)
        work = count * len(self.schedule.stages) * plan.operations
        shares = max(1, min(count, cores(), work // _WORK_FOR_A_THREAD))
        ranges = [(count * i // shares, count * (i + 1) // shares) for i in range(shares)]
        on_all_cores(lambda share: kernel(share, *tables, self._work(), *common), ranges)

    def _work(self) -> Work:
        plan, nodes, values = self.plan, len(self.plan.nodes), self.scale.shape[1]
        entries = len(plan.sparsity.columns) + 1
        sizes = (values, max(entries, values), entries, 3 * len(plan.channels.rows), 7 * nodes)
        free, arrays = empty(sum(sizes), dtype=self.factors.dtype), []
        for size in sizes:
            arrays.append(free[:size])
            free = free[size:]
        by_node = arrays.pop().reshape(7, nodes, -1)
        return Work(arrays[0], arrays[1], arrays[2], arrays[3], by_node[0], by_node[1:])
