"""A gradient through the circuit ODE, beside the published method at equal accuracy and threads.

    python benchmarks/onn_gradient.py

The published method steps dense matrices with RK4 at RC/4. Its own result at RC/16 is the
reference for both. Ours takes its usual step, or a finer one until its error is no larger.
"""

import time
from functools import partial

import numba
import torch

from circuitc.sim.onn.lanes import LANES
from circuitc.sim.onn.transient import STEPS_PER_PERIOD
from dense_ode import dense_gradient, error, fused_gradient, random_memory
from timing import print_header, print_row

THREADS = numba.config.NUMBA_NUM_THREADS
IMAGES, PERIODS = LANES * THREADS, 8
PUBLISHED_STEPS, REFERENCE_STEPS = 4, 16


def timed(gradient):
    """With the best of two runs, in milliseconds for an image and a period."""
    seconds = []
    for _ in range(2):
        start = time.perf_counter()
        result = gradient()
        seconds.append(time.perf_counter() - start)
    return result, 1e3 * min(seconds) / (IMAGES * PERIODS)


def compare(side, coupling):
    case = random_memory(side, coupling, IMAGES, PERIODS)
    reference = dense_gradient(case, REFERENCE_STEPS)
    theirs, slow = timed(partial(dense_gradient, case, PUBLISHED_STEPS))
    for steps in range(STEPS_PER_PERIOD, 8 * STEPS_PER_PERIOD, STEPS_PER_PERIOD // 4):
        ours, fast = timed(partial(fused_gradient, case, case.equations, steps))
        if error(ours, reference) <= error(theirs, reference):
            break
    print_row(
        f"{side}×{side}, {coupling}",
        f"{slow:.2f} ms, {error(theirs, reference):.1%}",
        f"{fast:.4f} ms, {error(ours, reference):.1%}",
        f"{slow / fast:.0f}x",
    )


if __name__ == "__main__":
    torch.set_num_threads(THREADS)
    print(f"{IMAGES} images, {PERIODS} periods, {THREADS} threads\n")
    print_header("Memory", "Published: time, error", "Ours: time, error", "Ratio")
    for side in (7, 14):
        for coupling in ("neighbors", "full"):
            compare(side, coupling)
