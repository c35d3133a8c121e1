"""Trains a network of ring oscillators: quickly on a phase model, then on the circuit itself."""

from pathlib import Path

import numpy as np
from torch import nn

from circuitc.circuit.design import Design, Output, columns_of, drive
from circuitc.circuit.names import design_name
from circuitc.circuit.oscillation import Clock, Oscillation
from circuitc.circuit.vectors import evenly
from circuitc.data.dataset import Dataset
from circuitc.frontend.onn.circuit_model import CircuitModel, GuidedModel
from circuitc.frontend.onn.lower import REFERENCE_PORT, input_ports, lower, output_ports
from circuitc.frontend.onn.network import CLOCK, Network
from circuitc.frontend.onn.objective import Classify, Recall
from circuitc.frontend.onn.phase_model import PhaseModel
from circuitc.frontend.onn.problem import Problem, pose
from circuitc.frontend.onn.training import Learner, Model, Stage, fit
from circuitc.frontend.onn.weights import Weights
from circuitc.frontend.threads import one_torch_thread
from circuitc.kit import Kit
from circuitc.middle import Trained
from circuitc.progress import Progress
from circuitc.protocols import protocol_of
from circuitc.spec.task import Task

_VALIDATION_ROWS = 256


def synthesize(
    task: Task, kit: Kit, dataset: Dataset, progress: Progress, scratch: Path
) -> Trained:
    problem = pose(task, kit, dataset)
    with one_torch_thread():
        learner = untrained(problem)
        for number, stage in enumerate(stages(problem)):
            fit(learner, stage, problem.train, task.seed, progress, scratch / f"{number}.npz")
        trained = as_trained(problem, learner)
    return trained.noting(validation=validation(problem, trained.printable()))


def validation(problem: Problem, design: Design) -> dict[str, float]:
    """Figures on the validation rows, so that a sweep can choose without the test rows."""
    rows = problem.dataset.validation
    kept = evenly(len(rows.labels), _VALIDATION_ROWS)
    phases = drive(design.inputs, rows.values[kept][:, columns_of(design.inputs, problem.inputs)])
    return protocol_of(design).validate(phases, rows.labels[kept])


def untrained(problem: Problem) -> Learner:
    rng, recipe = np.random.default_rng(problem.task.seed), problem.recipe
    weights = Weights(problem, rng)
    objective: nn.Module
    if problem.patterns is None:
        hidden = recipe.hidden if problem.architecture == "head" else 0
        objective = Classify(len(problem.dataset.classes), hidden, rng)
    else:
        objective = Recall(problem.patterns)
        if problem.settings.rule == "hebbian":
            weights.follow_hebb(problem.patterns)
    return Learner(weights, objective)


def stages(problem: Problem) -> list[Stage]:
    recipe, response = problem.recipe, problem.response
    kit, conditions = problem.kit, problem.conditions

    def phases(network: Network) -> PhaseModel:
        return PhaseModel(network, response, conditions, recipe)

    def tuner(network: Network) -> Model:
        circuit = CircuitModel(network, kit, conditions, response.frequency, recipe)
        return GuidedModel(circuit, phases(network)) if recipe.guided else circuit

    limits = (recipe.resistors or len(problem.network.sources), problem.most_input_rings)
    shape = problem.dataset.image_shape
    training = (recipe.steps, recipe.batch, recipe.learning_rate, shape)
    tuning = (recipe.tuning_steps, recipe.tuning_batch, recipe.tuning_learning_rate, shape)
    return [
        Stage("Training on phases", phases, *training, *limits),
        Stage("Tuning on the circuit", tuner, *tuning),
    ]


def as_trained(problem: Problem, learner: Learner) -> Trained:
    """The draft, with the drives and the readout that go with it."""
    task, objective = problem.task, learner.objective
    network = learner.weights.as_network().with_settable_drives(problem.ring.max_drive)
    draft = lower(network, problem.kit, design_name(task.name))
    inputs, clocks = [], []
    for ring, port in zip(network.driven, input_ports(network), strict=True):
        amplitude, phase = abs(network.drives[ring]), np.angle(network.drives[ring])
        if (feature := network.features[ring]) == CLOCK:
            clocks.append(Clock(port=port, amplitude=amplitude, phase=phase))
            continue
        pad = problem.inputs[feature]
        turned = {key: float(getattr(pad, key) + phase) for key in ("offset", "min", "max")}
        inputs.append(
            pad.model_copy(update={"port": port, "amplitude": float(amplitude), **turned})
        )

    ports, classes = output_ports(network), problem.dataset.classes
    names_classes = problem.architecture in ("feedforward", "winner_take_all", "layered")
    names = classes if names_classes else [None] * len(ports)
    oscillation = Oscillation(
        architecture=problem.architecture,
        frequency=float(f"{problem.response.frequency:.5g}"),
        periods=problem.recipe.periods,
        reference=REFERENCE_PORT,
        clocks=tuple(clocks),
        margin=np.radians(problem.ring.phase_margin),
        patterns=() if problem.patterns is None else problem.patterns.tolist(),
        head=objective.head() if isinstance(objective, Classify) else (),
    )
    design = Design(
        **problem.dataset.description(),
        name=task.name,
        network="onn",
        inputs=tuple(inputs),
        outputs=tuple(Output(port=p, class_=name) for p, name in zip(ports, names, strict=True)),
        oscillation=oscillation,
        conditions=problem.conditions,
        require=task.require,
        seed=task.seed,
        circuit=draft.circuit,
        kit=problem.kit,
    )
    return Trained(design, draft.freedoms)
