"""Times the least that the published protocol can take on iris, in plain batched torch.

    python benchmarks/paper_protocol.py [--epochs N]

With a patience of 5,000, each of its ten seeds runs at least 5,001 epochs of 20 draws. Here the
seeds and draws are one batch, and nothing else is timed: no surrogate, layout or sign-off.
"""

import argparse
import time
from collections import deque
from itertools import islice

from circuitc.frontend.pnn import paper, pose
from sets import loaded

LEAST_EPOCHS = 5001
NETWORK = {"type": "pnn", "method": "paper", "activation": "divider", "negation": "divider"}


def least_seconds(epochs=LEAST_EPOCHS, clock=time.perf_counter):
    """Every epoch does the same work, so fewer may be timed and scaled up."""
    settings = {"data": {"source": "sklearn:iris"}, "network": NETWORK, "conditions": "paper"}
    task, kit, dataset = loaded(settings)
    problem = pose(task, kit, dataset)
    model = paper.model_of(task, kit, problem.topology((3,), activate_outputs=True))
    run = paper.training_run(task, dataset, model, problem.conditions.tolerance)
    next(run)  # sets up
    start = clock()
    deque(islice(run, epochs), maxlen=0)
    return (clock() - start) * LEAST_EPOCHS / epochs


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--epochs", type=int, default=LEAST_EPOCHS)
    epochs = parser.parse_args().epochs
    print("| Epochs timed | Seconds for 10 seeds × 5,001 epochs × 20 draws |\n|---|---|")
    print(f"| {epochs:,} | {least_seconds(epochs):.1f} |")
