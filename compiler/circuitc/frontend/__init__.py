"""Training: from a task and its rows to a draft of the circuit."""

from pathlib import Path

from circuitc.data import Dataset
from circuitc.kit import Kit
from circuitc.middle import Trained
from circuitc.progress import Progress
from circuitc.spec.onn import Onn
from circuitc.spec.task import Task


def synthesize(
    task: Task, kit: Kit, dataset: Dataset, progress: Progress, scratch: Path
) -> Trained:
    """A long training keeps its checkpoints in `scratch`."""
    # The ONN front end needs torch, whose import takes longer than a small pNN's whole training.
    if isinstance(task.network, Onn):
        from circuitc.frontend import onn

        return onn.synthesize(task, kit, dataset, progress, scratch)
    from circuitc.frontend import pnn

    return pnn.synthesize(task, kit, dataset, progress)
