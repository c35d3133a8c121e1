"""Trains a printed neural network on the circuit's own equations."""

from dataclasses import replace
from pathlib import Path

from circuitc.circuit.design import Design
from circuitc.data.dataset import Dataset
from circuitc.errors import suggest
from circuitc.frontend.pnn.candidate import Candidate
from circuitc.frontend.pnn.problem import Problem
from circuitc.frontend.pnn.recipe import Recipe
from circuitc.frontend.pnn.search import best_finalist, require_feasible, smallest_hidden
from circuitc.frontend.threads import one_torch_thread
from circuitc.process.cells import Cell
from circuitc.process.conditions import resolve
from circuitc.process.kit import Kit
from circuitc.progress import Progress
from circuitc.sim import pnn as sim
from circuitc.spec.pnn import Pnn
from circuitc.spec.task import Task


def synthesize(task: Task, kit: Kit, dataset: Dataset, progress: Progress, scratch: Path) -> Design:
    problem = pose(task, kit, dataset)
    require_feasible(problem)
    if problem.network.method == "paper":
        return _as_published(problem, progress)
    with one_torch_thread():
        finalist = best_finalist(problem, progress)
    return _recorded(finalist.candidate, finalist.before_grid, {})


def _as_published(problem: Problem, progress: Progress) -> Design:
    from circuitc.frontend.pnn import paper

    topology = problem.topology(smallest_hidden(problem), activate_outputs=True)
    given = (problem.task, problem.kit, problem.dataset, topology, problem.conditions)
    network, notes = paper.train(*given, progress)
    candidate = Candidate(problem, network, problem.dataset.inputs)
    return _recorded(candidate, candidate, notes)


def pose(task: Task, kit: Kit, dataset: Dataset) -> Problem:
    network = task.network
    assert isinstance(network, Pnn)
    if not (kit.crossbar and kit.geometry):
        raise task.error("pdk", f"the kit {kit.name} has no crossbar for a pNN; use egt")

    def cell(job: str) -> Cell:
        name = getattr(network, job) or getattr(kit.crossbar, job)
        if name not in kit.cells:
            raise task.error(
                f"network.{job}", f"no such cell in the kit; {suggest(name, kit.cells)}"
            )
        return kit.cells[name]

    effort = network.model_dump(include={"steps", "restarts"}, exclude_none=True)
    cells, recipe = (cell("activation"), cell("negation")), replace(Recipe(), **effort)
    return Problem(task, network, kit, dataset, resolve(task, kit), *cells, recipe)


def _recorded(final: Candidate, trained: Candidate, notes: dict) -> Design:
    """The design, with the test accuracy that it had before it met the print grid."""
    test, unquantized = final.problem.dataset.test, trained.unquantized
    outputs = sim.respond(unquantized, trained.volts(unquantized, test))
    notes = {
        "accuracy": sim.accuracy(unquantized, outputs, test.labels),
        "validation": final.validation,
        "hidden": final.network.topology.hidden,
    } | notes
    return final.design.model_copy(update={"training": notes})
