import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

from circuitc.errors import InputError
from tables import load, same_rows, sample

ROWS = np.arange(120)


def log(labels, **columns):
    """A table whose one sensor tells each row's number."""
    noise = np.random.default_rng(0).random(len(labels))
    return pd.DataFrame({"v": np.arange(len(labels)) + 0.9 * noise, "state": labels, **columns})


def sets(dataset):
    return dataset.train, dataset.validation, dataset.test


def numbers(dataset):
    return [rows.values[:, 0].astype(int) for rows in sets(dataset)]


def apart(parts):
    return sum(len(set(part)) for part in parts) == len(set().union(*parts)) and all(
        map(len, parts)
    )


def test_a_seed_takes_the_first_rows_of_each_class_in_its_permutation():
    dataset = load(log(ROWS % 2), seed=3)
    shuffled = np.random.default_rng(3).permutation(120)
    expected = [shuffled[shuffled % 2 == label][12:24] for label in (0, 1)]
    assert numbers(dataset)[2].tolist() == sorted(np.concatenate(expected))
    assert [rows.groups for rows in sets(dataset)] == [None] * 3


@given(st.lists(st.integers(1, 9), min_size=21, max_size=30), st.integers(0, 99))
def test_copies_of_a_row_stay_on_one_side(repeats, seed):
    frame = sample(len(repeats))
    dataset = load(frame.loc[frame.index.repeat(repeats)].sample(frac=1, random_state=0), seed)
    assert apart([rows.values[:, 1] for rows in sets(dataset)])
    assert sum(len(rows.labels) for rows in sets(dataset)) == sum(repeats)
    for rows in sets(dataset):
        groups = np.arange(len(rows.labels)) if rows.groups is None else rows.groups
        assert np.array_equal(groups, pd.factorize(rows.values[:, 1])[0])


def test_a_truth_table_has_every_case_on_each_side():
    a, b = ROWS % 2, ROWS // 2 % 2
    dataset = load(pd.DataFrame({"a": a, "b": np.array(["lo", "hi"])[b], "state": a ^ b}))
    assert [len(np.unique(rows.values, axis=0)) for rows in sets(dataset)] == [4] * 3
    assert "24 of 24 test rows are copies of training rows" in dataset.notes


@pytest.mark.parametrize("labels", [ROWS // 60, ROWS % 3], ids=["one class each", "all classes"])
@pytest.mark.parametrize(
    ("name", "keys"),
    [
        ("subject", {}),
        ("BatchNo", {}),
        ("cow_id", {}),
        ("subject", {"features": "v"}),
        ("farm", {"group": "farm"}),
    ],
)
def test_a_group_stays_on_one_side_and_gets_no_pad(labels, name, keys):
    dataset = load(log(labels, **{name: ROWS // 12}), **keys)
    assert dataset.features == ("v",)
    assert apart([rows // 12 for rows in numbers(dataset)])
    for rows, at in zip(sets(dataset), numbers(dataset), strict=True):
        assert np.array_equal(rows.groups, pd.factorize(at // 12)[0])
        assert set(rows.labels) == set(labels)


def test_one_device_for_each_class_needs_the_task_to_decide():
    frame = log(ROWS // 60, device=ROWS // 60)
    with pytest.raises(InputError, match="'device' has 2 groups, too few"):
        load(frame)
    assert same_rows(load(frame, group=[]), load(log(ROWS // 60)))
    assert same_rows(load(log(ROWS // 60, class_id=ROWS // 60)), load(log(ROWS // 60)))


DAYS = pd.date_range("2025-01-05", periods=120)


@pytest.mark.parametrize("shuffled", [False, True])
@pytest.mark.parametrize(
    ("clock", "keys"),
    [
        ({"timestamp": ROWS * 10}, {}),
        ({"when": DAYS}, {}),
        ({"when": DAYS.strftime("%d/%m/%Y %H:%M")}, {}),
        ({"when": [f"{8 + row // 60}:{row % 60:02}:00" for row in ROWS]}, {}),
        ({"age": ROWS**2}, {"order": "age"}),
    ],
)
def test_a_log_is_split_in_order_of_time(clock, keys, shuffled):
    frame = log(ROWS // 4 % 2, **clock)
    dataset = load(frame.sample(frac=1, random_state=0) if shuffled else frame, **keys)
    assert dataset.features == ("v",)
    assert [sorted(rows) for rows in numbers(dataset)] == [
        list(s) for s in np.split(ROWS, [72, 96])
    ]
    assert np.bincount(dataset.test.groups).max() > 1


@pytest.mark.parametrize("clock", [ROWS, ROWS % 40], ids=["runs on", "restarts"])
def test_a_log_of_class_after_class_holds_out_the_end_of_each(clock):
    assert numbers(load(log(ROWS // 40, time=clock)))[2].tolist() == ROWS[ROWS % 40 >= 32].tolist()


def test_a_clock_that_often_restarts_marks_recordings():
    dataset = load(log(ROWS // 12 % 2, time=ROWS % 12 * 0.5))
    assert apart([rows // 12 for rows in numbers(dataset)])


def test_a_clock_that_jitters_marks_none():
    dataset = load(log(ROWS % 2, time=ROWS + 2 * (ROWS % 6 == 0)))
    assert numbers(dataset)[2].tolist() == ROWS[96:].tolist()


def test_copies_stay_together_in_a_log_too():
    frame = pd.concat([sample(30)] * 4).assign(time=ROWS).reset_index(drop=True)
    assert apart([rows.values[:, 1] for rows in sets(load(frame))])


def test_the_latest_groups_are_held_out():
    dataset = load(log(ROWS % 2, lot=ROWS // 12, day=ROWS), group="lot", order="day")
    assert numbers(dataset)[2].tolist() == ROWS[96:].tolist()


def test_a_given_file_has_its_own_groups_and_what_it_shares_is_noted(tmp_path):
    frame = log(ROWS % 2, subject=ROWS // 12)
    frame[96:].to_csv(tmp_path / "t.csv", index=False)
    dataset = load(frame[:102], validation=tmp_path / "t.csv", test=tmp_path / "t.csv")
    assert dataset.test.groups.tolist() == [0] * 12 + [1] * 12
    notes = "\n".join(dataset.notes)
    assert "12 of 24 test rows share their 'subject'" in notes
    assert "6 of 24 test rows are copies" in notes
