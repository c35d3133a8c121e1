"""Chooses among topologies and restarts, on validation rows."""

from dataclasses import replace
from itertools import pairwise

import numpy as np

from circuitc.errors import InputError
from circuitc.frontend.pnn.problem import Problem
from circuitc.frontend.pnn.train import Finalist, train
from circuitc.process.area import circuit_area, require_room, resistor_area
from circuitc.progress import Progress
from circuitc.spec.pnn import MAX_NEURONS

MAX_WEIGHTS = 5000
_PAPER_HIDDEN = (3,)
_TRIES_FOR_LIMITS = 3


def smallest_hidden(problem: Problem) -> tuple[int, ...]:
    if problem.network.hidden != "auto":
        return problem.network.hidden
    return _PAPER_HIDDEN if problem.network.method == "paper" else ()


def _wider(problem: Problem) -> list[tuple[int, ...]]:
    """What `hidden: auto` tries after a plain crossbar, until validation shows a loss."""
    first = len(problem.dataset.classes) + 2
    widths = [first, 2 * first] if problem.network.hidden == "auto" else []
    return [
        (width,) for width in widths if width <= MAX_NEURONS and not _obstacle(problem, (width,))
    ]


def require_feasible(problem: Problem) -> None:
    """Refuse, before any training, a network or an area limit that cannot be printed."""
    if obstacle := _obstacle(problem, smallest_hidden(problem)):
        raise problem.task.error("network.hidden", obstacle)
    # One input, the outputs and ground.
    pads_alone = circuit_area(problem.kit, 0.0, len(problem.dataset.classes) + 2)
    if (problem.task.require.area or np.inf) < pads_alone / 2:
        message = f"the pads alone take about {pads_alone * 1e6:.0f} mm²; allow more"
        raise problem.task.error("require.area", message)


def best_finalist(problem: Problem, progress: Progress) -> Finalist:
    best = _best_of(problem, smallest_hidden(problem), progress)
    for hidden in _wider(problem):
        wider = _best_of(problem, hidden, progress)
        if _rank(wider) >= _rank(best._replace(score=best.score + _doubt(best))):
            break
        best = wider
    hidden = tuple(best.candidate.topology.hidden)
    for _ in range(_TRIES_FOR_LIMITS):
        if best.candidate.excess:
            missed = best.candidate.limited_costs > problem.limits
            problem = replace(problem, recipe=problem.recipe.for_limits(missed))
            best = min(best, _best_of(problem, hidden, progress, " for the limits"), key=_rank)
    if best.candidate.shortfall:
        harder = replace(problem, recipe=problem.recipe.for_accuracy())
        best = min(best, _best_of(harder, hidden, progress, " for accuracy"), key=_rank)
    return best


def _doubt(finalist: Finalist) -> float:
    """Half a standard error. Where few rows cannot tell, the wider network is more often right."""
    candidate = finalist.candidate
    right, rows = candidate.validation["accuracy"], len(candidate.problem.dataset.validation.labels)
    return float(np.sqrt(right * (1 - right) / rows)) / 2


def _best_of(
    problem: Problem, hidden: tuple[int, ...], progress: Progress, aim: str = ""
) -> Finalist:
    label = f"Training {'-'.join(map(str, _sizes(problem, hidden)))}{aim}"
    topology = problem.topology(hidden)
    finalists = train(problem, topology, lambda done: progress(label, done, problem.recipe.steps))
    return min(finalists, key=_rank)


def _rank(finalist: Finalist) -> tuple[bool, float, float, float]:
    """A sound circuit first, then one that meets the requirements, then the best on validation."""
    candidate = finalist.candidate
    return not candidate.is_sound, candidate.excess, candidate.shortfall, finalist.score


def _sizes(problem: Problem, hidden: tuple[int, ...]) -> tuple[int, ...]:
    return len(problem.dataset.inputs), *hidden, len(problem.dataset.classes)


def _obstacle(problem: Problem, hidden: tuple[int, ...]) -> str | None:
    """Why a network of this size cannot be built."""
    kit, sizes = problem.kit, _sizes(problem, hidden)
    weights = sum(signals * columns for signals, columns in pairwise(sizes))
    if weights > MAX_WEIGHTS:
        return f"needs {weights:,} weights, past the limit of {MAX_WEIGHTS:,}; make it smaller"
    assert kit.crossbar
    ends, pads = kit.crossbar.resistance, sizes[0] + sizes[-1] + len(kit.rails)
    typical = resistor_area(kit, float(np.sqrt(np.prod(ends))), kit.ink_for(ends))
    try:
        require_room(kit, circuit_area(kit, weights * typical, pads), pads)
    except InputError as error:
        return str(error)
    return None
