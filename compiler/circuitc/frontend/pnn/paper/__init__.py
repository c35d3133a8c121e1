"""The published training method: through a surrogate of each cell, with no loading."""

from collections.abc import Iterator
from itertools import islice
from typing import Any

import numpy as np
import torch

from circuitc.circuit.design import drive
from circuitc.data.dataset import Dataset, Rows
from circuitc.frontend.pnn.paper.cells import Cells
from circuitc.frontend.pnn.paper.fit import Best, Examples, epochs
from circuitc.frontend.pnn.paper.model import Model, Tensors
from circuitc.frontend.pnn.topology import Topology
from circuitc.kit import Kit, kit_folder
from circuitc.kit.sizing import SizingSpace
from circuitc.kit.surrogate import Subject, load_surrogate
from circuitc.process.conditions import Conditions
from circuitc.progress import Progress
from circuitc.spec.pnn import Pnn
from circuitc.spec.task import Task

RESTARTS = 10
MOST_EPOCHS = 20_000
TEST_DRAWS = 100
_MOST_NUMBERS = 100_000_000


def train(
    task: Task,
    kit: Kit,
    dataset: Dataset,
    topology: Topology,
    conditions: Conditions,
    progress: Progress,
) -> tuple[np.ndarray, dict[str, Any]]:
    """The restart with the least validation loss, and what its surrogate believes of it."""
    model = model_of(task, kit, topology)
    parameters, count = best_restart(task, dataset, model, conditions.tolerance, progress)
    nominal = believed_accuracy(task, dataset, model, parameters, 0)
    printed = believed_accuracy(task, dataset, model, parameters, conditions.tolerance)
    return model.values(parameters), {
        "believed": float(nominal[0]),
        "believed_mean": float(printed.mean()),
        "believed_std": float(printed.std()),
        "epochs": count,
    }


def best_restart(
    task: Task, dataset: Dataset, model: Model, tolerance: float, progress: Progress
) -> tuple[Tensors, int]:
    """Its parameters, and how many epochs the longest restart ran."""
    assert isinstance(task.network, Pnn)
    most = task.network.steps or MOST_EPOCHS
    for count, best in enumerate(islice(training_run(task, dataset, model, tolerance), most), 1):
        end = int(best.epoch.max()) + task.network.paper.patience + 1
        progress("Training through the surrogate", count, min(end, most))
    return best.winner, count


def model_of(task: Task, kit: Kit, topology: Topology) -> Model:
    network, crossbar = task.network, kit.crossbar
    assert isinstance(network, Pnn) and crossbar

    def cells(subject: Subject, counts: list[int]) -> Cells:
        surrogate = load_surrogate(subject, kit_folder(task.pdk, task.folder))
        return Cells(SizingSpace.of(subject.cell), surrogate, counts, network.paper.sharing)

    negation = Subject(kit, network.negation or crossbar.negation, negation=True)
    activation = Subject(kit, network.activation or crossbar.activation)
    return Model(
        topology,
        cells(negation, [len(layer.negations) for layer in topology.layers]),
        cells(activation, [len(layer.high) for layer in topology.layers]),
        (kit.rails[crossbar.high], kit.rails[crossbar.low]),
    )


def training_run(task: Task, dataset: Dataset, model: Model, tolerance: float) -> Iterator[Best]:
    network = task.network
    assert isinstance(network, Pnn)
    switches, restarts = network.paper, network.restarts or RESTARTS
    signals = sum(model.negations.counts) + sum(model.activations.counts)
    numbers = restarts * switches.draws * signals * min(switches.rows, len(dataset.train.labels))
    if numbers > _MOST_NUMBERS:
        raise task.error(
            "network.method",
            f"restarts × draws × rows × cells is {numbers:,}, and the limit is {_MOST_NUMBERS:,}; "
            "lower network.paper.rows, network.paper.draws or network.restarts",
        )
    training, validation = (
        _examples(dataset, rows, network.balance) for rows in (dataset.train, dataset.validation)
    )
    generator = torch.Generator().manual_seed(task.seed)
    return epochs(model, training, validation, switches, tolerance, restarts, generator)


def believed_accuracy(
    task: Task, dataset: Dataset, model: Model, parameters: Tensors, tolerance: float
) -> np.ndarray:
    """Of each printed instance on the test rows, in the paper's model, with the task's margin."""
    assert isinstance(task.network, Pnn)
    volts, labels, _ = _examples(dataset, dataset.test, balance=False)
    factors = model.draw(TEST_DRAWS, tolerance, torch.Generator().manual_seed(task.seed + 1))
    right = []
    for inputs, truth in zip(volts.split(1024, dim=1), labels.split(1024), strict=True):
        top, classes = model.outputs(parameters, factors, inputs)[0].topk(2, dim=1)
        right.append((classes[:, 0] == truth) & (top[:, 0] - top[:, 1] >= task.network.margin))
    return torch.cat(right, dim=1).numpy().mean(axis=1)


def _examples(dataset: Dataset, rows: Rows, balance: bool) -> Examples:
    volts = np.ascontiguousarray(drive(dataset.inputs, rows.values).T)
    weights = 1 / np.bincount(rows.labels)[rows.labels] if balance else np.ones(len(rows.labels))
    return Examples(
        torch.tensor(volts).float(), torch.tensor(rows.labels), torch.tensor(weights).float()
    )
