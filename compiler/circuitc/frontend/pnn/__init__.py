"""Trains a printed neural network on the circuit's own equations."""

from dataclasses import replace

from circuitc.data.dataset import Dataset
from circuitc.errors import suggest
from circuitc.frontend.pnn.candidate import Candidate
from circuitc.frontend.pnn.problem import Problem
from circuitc.frontend.pnn.recipe import Recipe
from circuitc.frontend.pnn.search import best_finalist, require_feasible, smallest_hidden
from circuitc.frontend.pnn.sizing import first_sizing
from circuitc.frontend.pnn.topology import NamedCell
from circuitc.kit import Kit
from circuitc.middle import Trained
from circuitc.process.conditions import resolve
from circuitc.progress import Progress
from circuitc.protocols import steady_levels
from circuitc.spec.pnn import Pnn
from circuitc.spec.task import Task


def synthesize(task: Task, kit: Kit, dataset: Dataset, progress: Progress) -> Trained:
    problem = pose(task, kit, dataset)
    require_feasible(problem)
    if problem.network.method == "paper":
        return _as_published(problem, progress)
    finalist = best_finalist(problem, progress)
    return _recorded(finalist.candidate, finalist.before_grid, {})


def _as_published(problem: Problem, progress: Progress) -> Trained:
    from circuitc.frontend.pnn import paper

    topology = problem.topology(smallest_hidden(problem), activate_outputs=True)
    given = (problem.task, problem.kit, problem.dataset, topology, problem.conditions)
    values, notes = paper.train(*given, progress)
    candidate = Candidate(problem, topology, values, problem.dataset.inputs)
    return _recorded(candidate, candidate, notes)


def pose(task: Task, kit: Kit, dataset: Dataset) -> Problem:
    network = task.network
    assert isinstance(network, Pnn)
    if not (kit.crossbar and kit.geometry):
        raise task.error("pdk", f"the kit {kit.name} has no crossbar for a pNN; use egt")

    def cell(job: str) -> NamedCell:
        name = getattr(network, job) or getattr(kit.crossbar, job)
        if name not in kit.cells:
            raise task.error(
                f"network.{job}", f"no such cell in the kit; {suggest(name, kit.cells)}"
            )
        whole = kit.cells[name]
        return NamedCell(name, whole.as_negation(set(kit.rails)) if job == "negation" else whole)

    effort = network.model_dump(include={"steps", "restarts"}, exclude_none=True)
    activation, negation, recipe = cell("activation"), cell("negation"), replace(Recipe(), **effort)
    swing = min(pad.min for pad in dataset.inputs), max(pad.max for pad in dataset.inputs)
    sizings = (
        first_sizing(kit, negation.cell, swing, trip=0.5, slope=1),
        first_sizing(kit, activation.cell, swing, recipe.first_trip, recipe.first_slope),
    )
    if not sizings[0].inverts:
        remedy = "choose another, or name its `inverted` net in the kit"
        raise task.error(
            "network.negation", f'the cell "{negation.name}" does not invert; {remedy}'
        )
    conditions = resolve(task, kit)
    return Problem(
        task, network, kit, dataset, conditions, swing, activation, negation, sizings, recipe
    )


def _recorded(final: Candidate, trained: Candidate, notes: dict) -> Trained:
    """The design, with the test accuracy that it had before it met the print grid."""
    test, unquantized = final.problem.dataset.test, trained.unquantized
    protocol = steady_levels(unquantized)
    outputs = protocol.respond(trained.volts(unquantized, test)).outputs
    notes = {
        "accuracy": protocol.goal.mean_score(outputs, test.labels),
        "validation": final.validation,
        "hidden": final.topology.hidden,
    } | notes
    return final.trained.noting(**notes)
