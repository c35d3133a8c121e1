"""Chooses among topologies and restarts, without the test rows."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import pairwise

import numpy as np

from circuitc.errors import InputError
from circuitc.frontend.pnn.problem import Problem
from circuitc.frontend.pnn.screening import Screening, pooled, screen
from circuitc.frontend.pnn.topology import Topology
from circuitc.frontend.pnn.train import Finalist, train
from circuitc.process.area import circuit_area, require_room, resistor_area
from circuitc.progress import Progress
from circuitc.spec.pnn import MAX_NEURONS

MAX_WEIGHTS = 5000
_PAPER_HIDDEN = (3,)
_TRIES_FOR_LIMITS = 3
_ROWS_FOR_A_WEIGHT = 3


def smallest_hidden(problem: Problem) -> tuple[int, ...]:
    if problem.network.hidden != "auto":
        return problem.network.hidden
    return _PAPER_HIDDEN if problem.network.method == "paper" else ()


def _wider(problem: Problem) -> list[tuple[int, ...]]:
    """What `hidden: auto` tries after a plain crossbar: the second only with rows to fit it."""
    narrow, rows = len(problem.dataset.classes) + 3, len(problem.dataset.train.labels)
    widths = [narrow]
    if _ROWS_FOR_A_WEIGHT * _weights(problem, (2 * narrow,)) <= rows:
        widths.append(2 * narrow)
    return [(n,) for n in widths if n <= MAX_NEURONS and not _obstacle(problem, (n,))]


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
    if problem.network.hidden == "auto":
        return _best_of_any_width(replace(problem, dataset=pooled(problem.dataset)), progress)
    hidden = smallest_hidden(problem)
    if not problem.network.restarts:
        problem = replace(problem, recipe=problem.recipe.for_size(_weights(problem, hidden)))
    first = _best_of(problem, problem.topology(hidden), progress)
    return _meeting_requirements(problem, first, progress)


def _best_of_any_width(problem: Problem, progress: Progress) -> Finalist:
    """Cross-validation chooses the width, and the networks of its folds train on with all rows."""
    screenings = [
        screen(
            problem, problem.topology(hidden), partial(progress, _label("Trying", problem, hidden))
        )
        for hidden in ((), *_wider(problem))
    ]
    scores = [
        each.score + (0 if each.topology.hidden else _doubt(problem, each)) for each in screenings
    ]
    finalists = []
    # A network that cannot meet the limits gives way to the next narrower one.
    for chosen in screenings[int(np.argmin(scores)) :: -1]:
        own = replace(problem, optimism=chosen.optimism)
        refit = replace(own, recipe=own.recipe.for_refit())
        first = _best_of(refit, chosen.topology, progress, start=chosen.rows)
        finalists.append(_meeting_requirements(own, first, progress))
        if finalists[-1].candidate.is_sound and not finalists[-1].candidate.excess:
            break
    return min(finalists, key=_rank)


def _doubt(problem: Problem, screening: Screening) -> float:
    """Half a standard error. Where few rows cannot tell, a hidden layer is more often right."""
    right, rows = min(screening.accuracy, 1), len(problem.dataset.train.labels)
    return float(np.sqrt(right * (1 - right) / rows)) / 2


def _meeting_requirements(problem: Problem, best: Finalist, progress: Progress) -> Finalist:
    """Trains again, for as long as the best so far misses a limit or its accuracy."""
    topology = best.candidate.topology
    for _ in range(_TRIES_FOR_LIMITS):
        if best.candidate.excess:
            missed = best.candidate.limited_costs > problem.limits
            problem = replace(problem, recipe=problem.recipe.for_limits(missed))
            best = min(best, _best_of(problem, topology, progress, " for the limits"), key=_rank)
    if best.candidate.shortfall:
        harder = replace(problem, recipe=problem.recipe.for_accuracy())
        best = min(best, _best_of(harder, topology, progress, " for accuracy"), key=_rank)
    return best


def _best_of(
    problem: Problem,
    topology: Topology,
    progress: Progress,
    aim: str = "",
    start: np.ndarray | None = None,
) -> Finalist:
    report = partial(progress, _label("Training", problem, topology.hidden) + aim)
    finalists = sorted(train(problem, topology, report, start), key=lambda each: each.score)
    # Ranking simulates each circuit, which a best one without a flaw makes needless.
    return min(finalists, key=_rank) if any(_rank(finalists[0])[:-1]) else finalists[0]


def _label(verb: str, problem: Problem, hidden: Sequence[int]) -> str:
    return f"{verb} {'-'.join(map(str, _sizes(problem, hidden)))}"


def _rank(finalist: Finalist) -> tuple[bool, float, float, float]:
    """A sound circuit first, then one that meets the requirements, then the best on validation."""
    candidate = finalist.candidate
    return not candidate.is_sound, candidate.excess, candidate.shortfall, finalist.score


def _sizes(problem: Problem, hidden: Sequence[int]) -> tuple[int, ...]:
    return len(problem.dataset.inputs), *hidden, len(problem.dataset.classes)


def _weights(problem: Problem, hidden: Sequence[int]) -> int:
    return sum(signals * columns for signals, columns in pairwise(_sizes(problem, hidden)))


def _obstacle(problem: Problem, hidden: tuple[int, ...]) -> str | None:
    """Why a network of this size cannot be built."""
    kit, sizes, weights = problem.kit, _sizes(problem, hidden), _weights(problem, hidden)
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
