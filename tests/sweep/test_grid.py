from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st

from circuitc.errors import InputError
from circuitc.spec.document import Document
from circuitc.sweep.grid import expand, parse_axes
from circuitc.sweep.results import Outcome, pareto_front, results_csv

TASK = Document({"data": {"source": "t.csv"}, "network": {"type": "pnn"}, "seed": "7"}, Path("t"))


def test_the_grid_holds_every_combination_on_one_split():
    axes = parse_axes(["network.hidden=[3],[8, 4],auto", "require.power = 50 µW, null"])
    tasks = [point.task for point in expand(TASK, axes, seeds=2)]
    assert {(task.network.hidden, task.require.power, task.seed) for task in tasks} == {
        (hidden, power, seed)
        for hidden in ((3,), (8, 4), "auto")
        for power in (50e-6, None)
        for seed in (7, 8)
    }
    assert {task.data.seed for task in tasks} == {7}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        (["network.hiden=3"], '--vary: network.hiden: unknown key; did you mean "hidden"'),
        (["require.power=1 mW,lots"], '--vary: require.power: cannot read "lots"'),
        (["network.hidden"], "write it like"),
        (["network.hidden=[3"], "write it like"),
        (["seed.x=1"], "has no keys inside"),
        (["seed=1", "seed=2"], "given twice"),
        ([f"{key}={'1,' * 101}" for key in "ab"], "10,201 points, and the limit"),
    ],
)
def test_a_slip_is_refused_before_any_training(options, message):
    with pytest.raises(InputError, match=message):
        expand(TASK, parse_axes(options))


def outcome(accuracy, power, area, test=0.0):
    validation = {"accuracy": accuracy, "power_w": power}
    figures = {"training": {"validation": validation}, "area_mm2": area, "accuracy": {"mean": test}}
    return Outcome({"name": "=1+1"}, "point", figures | {"checks": {}, "passed": True})


@given(st.lists(st.tuples(*[st.integers(0, 3)] * 4), min_size=1, max_size=12))
def test_the_front_is_what_nothing_beats_on_validation_rows(points):
    def beats(a, b):
        return a[:3] != b[:3] and a[0] >= b[0] and a[1] <= b[1] and a[2] <= b[2]

    unbeaten = [not any(beats(other, point) for other in points) for point in points]
    outcomes = [*(outcome(*point) for point in points), Outcome({}, "lost", None, "error")]
    assert pareto_front(outcomes).tolist() == [*unbeaten, False]


def test_settings_stay_text_in_a_spreadsheet():
    assert results_csv([outcome(1, 1, None)]).splitlines()[1].startswith("'=1+1,1,1,,")
