"""A gradient through the circuit ODE, beside the published method at equal accuracy and threads.

    python benchmarks/onn_gradient.py

Ours takes its usual step. The published method steps dense matrices with RK4 at RC/4, or at the
finest step that still leaves its error above ours. Errors are against ours at a sixteenth of its
step, which the tests hold to torchdiffeq.
"""

import time
from functools import partial

import numba
import torch

from circuitc.compute.lanes import LANES
from circuitc.sim.rings.transient import STEPS_PER_PERIOD
from dense_ode import dense_gradient, error, fused_gradient, random_memory
from timing import print_header, print_row

THREADS = numba.config.NUMBA_NUM_THREADS
IMAGES, PERIODS = LANES * THREADS, 16
PUBLISHED_STEPS, FINER_STEPS = 4, (4.5, 5, 5.5, 6)
NETWORKS = {
    "neighbours": ("neighbors", None),
    "full, pruned": ("full", 2000),
    "full": ("full", None),
}


def milliseconds(gradient):
    """For an image and a period, in the best of three runs."""
    seconds = []
    for _ in range(3):
        start = time.perf_counter()
        gradient()
        seconds.append(time.perf_counter() - start)
    return 1e3 * min(seconds) / (IMAGES * PERIODS)


def compare(side, name):
    coupling, resistors = NETWORKS[name]
    case = random_memory(side, coupling, IMAGES, PERIODS, resistors)
    reference = fused_gradient(case, 16 * STEPS_PER_PERIOD)
    ours = error(fused_gradient(case, STEPS_PER_PERIOD), reference)
    steps, theirs = PUBLISHED_STEPS, error(dense_gradient(case, PUBLISHED_STEPS), reference)
    for finer in FINER_STEPS:
        if (refined := error(dense_gradient(case, finer), reference)) < ours:
            break
        steps, theirs = finer, refined
    slow = milliseconds(partial(dense_gradient, case, steps))
    fast = milliseconds(partial(fused_gradient, case, STEPS_PER_PERIOD))
    print_row(
        f"{side}×{side}, {name}",
        f"{sum(part.role == 'coupling' for part in case.circuit.parts):,}",
        f"RC/{steps}, {slow:.1f} ms, {theirs:.1%}",
        f"{fast:.3f} ms, {ours:.1%}",
        f"{slow / fast:.0f}x",
    )


if __name__ == "__main__":
    torch.set_num_threads(THREADS)
    print(f"{IMAGES} images, {PERIODS} periods, {THREADS} threads\n")
    print_header(
        "Memory", "Resistors", "Published: step, time, error", "Ours: time, error", "Ratio"
    )
    for side in (7, 14):
        for name in NETWORKS:
            compare(side, name)
