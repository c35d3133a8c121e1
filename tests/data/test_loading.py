import subprocess
import sys

import numpy as np
import pandas as pd
import pytest
import sklearn.datasets
from hypothesis import given
from hypothesis import strategies as st

from circuitc.circuit.design import drive
from circuitc.data.pads import usual_range
from circuitc.data.sources import BUNDLED, bundled
from circuitc.errors import InputError
from tables import load, same_rows, sample


def test_iris_is_split_in_proportion_and_spans_the_rails():
    dataset = load("sklearn:iris", label=None)
    assert dataset.classes == ("setosa", "versicolor", "virginica")
    for rows, count in ((dataset.train, 30), (dataset.validation, 10), (dataset.test, 10)):
        assert np.bincount(rows.labels).tolist() == [count] * 3
    volts = drive(dataset.inputs, dataset.train.values)
    assert volts.min(axis=0) == pytest.approx([0] * 4)
    assert volts.max(axis=0) == pytest.approx([1] * 4)


@pytest.mark.parametrize("name", BUNDLED)
def test_a_bundled_set_is_what_scikit_learn_loads(name):
    theirs = getattr(sklearn.datasets, f"load_{name}")()
    frame, labels = bundled(name)
    assert list(frame) == list(theirs.feature_names)
    assert np.array_equal(frame, theirs.data)
    assert np.array_equal(labels, theirs.target_names[theirs.target])


@given(st.lists(st.integers(1, 30), min_size=1, max_size=5), st.integers(0, 99))
def test_each_row_goes_to_one_set_in_file_order_and_each_class_trains(counts, seed):
    labels = np.repeat(np.arange(len(counts) + 1), [20, *counts])
    frame = pd.DataFrame({"row": np.arange(len(labels)), "state": labels})
    dataset = load(frame, seed, features=["row"])
    sets = [
        rows.values[:, 0].tolist() for rows in (dataset.train, dataset.validation, dataset.test)
    ]
    assert sorted(row for rows in sets for row in rows) == list(range(len(labels)))
    assert all(rows == sorted(rows) for rows in sets)
    assert set(dataset.train.labels) == set(labels)


def test_held_out_rows_have_no_say_in_the_scales():
    frame = sample()
    before = load(frame)
    held_out = ~frame["mass"].isin(before.train.values[:, 1])
    frame.loc[held_out, ["temp", "lid"]] = [1e6, "ajar"]
    after = load(frame)
    assert after.inputs == before.inputs
    assert not after.test.values[:, 2:].any()
    assert any("'ajar', which no training row has" in note for note in after.notes)
    assert after.digest() != before.digest() == load(sample()).digest()


def test_a_given_test_file_is_matched_by_name_and_kept_in_order(tmp_path):
    test = sample(9)
    test[["state", "lid", "mass", "temp"]].rename(columns=str.upper).to_csv(tmp_path / "test.csv")
    dataset = load(sample(), test=tmp_path / "test.csv")
    assert dataset.test.values[:, 0].tolist() == test["temp"].tolist()
    assert (len(dataset.train.labels), len(dataset.validation.labels)) == (45, 15)
    test.assign(state="new").to_csv(tmp_path / "test.csv")
    with pytest.raises(InputError, match=r"test.csv:2: class 'new' is not among the training"):
        load(sample(), test=tmp_path / "test.csv")


ROWS = np.arange(60)
SHUFFLED = np.random.default_rng(1).permutation(60)


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("n", ROWS + 1),
        ("n", SHUFFLED),
        ("t", ROWS * 0.25),
        ("Time (s)", ROWS % 20 * 1.5),
        ("timestamp", SHUFFLED % 7),
        ("subject", ROWS // 6),
        ("Device", [f"D{row % 5}" for row in ROWS]),
        ("PatientID", SHUFFLED // 5 * 977),
        ("n", [f"S-{row:03}" for row in SHUFFLED]),
        ("n", pd.Timestamp("2024-01-01") + pd.to_timedelta(SHUFFLED, "h")),
        ("n", [f"0{row % 3 + 1}.02.2024" for row in ROWS]),
        ("timestamp", 1.7e9 + SHUFFLED**2 * 1.5),
        ("n", 7.5),
        ("n", "lab"),
        ("n", np.nan),
    ],
)
def test_ids_clocks_and_constants_are_left_out_with_a_note(name, column):
    dataset = load(sample().assign(**{name: column}))
    assert dataset.features == ("temp", "mass", "lid")
    assert any(note.startswith(f"left out '{name}'") for note in dataset.notes)


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("Id", SHUFFLED**2 * 1e-7),
        ("Id_uA", SHUFFLED % 17),
        ("rise_time", SHUFFLED % 17 * 1.5),
        ("sorted", np.sqrt(ROWS)),
        ("co2_ppm", 400 + ROWS**2),
        ("R_ohm", 1.1e9 + ROWS**5),
        ("uv_index", SHUFFLED % 11),
        ("echo_micros", SHUFFLED**2),
        ("x1", SHUFFLED**2),
        ("NO", SHUFFLED % 23),
        ("device_temp", SHUFFLED % 9),
    ],
)
def test_measurements_that_resemble_them_are_kept(name, column):
    assert name in load(sample().assign(**{name: column})).features


@pytest.mark.parametrize(
    ("name", "column"),
    [
        ("v", ROWS * 0.25),
        ("v", 1.7e12 + SHUFFLED // 2 * 1000),
        ("v", SHUFFLED),
        ("T", 20 + ROWS * 0.5),
        ("time", SHUFFLED % 17 * 1.5),
        ("Id", SHUFFLED % 17),
    ],
)
def test_a_column_that_may_be_either_needs_the_task_to_decide(name, column):
    frame = sample().assign(**{name: column})
    with pytest.raises(InputError, match=f"column '{name}' .* data.keep .* data.ignore"):
        load(frame)
    assert name in load(frame, keep=name).features
    assert same_rows(load(frame, ignore=name), load(sample()))


@pytest.mark.parametrize(
    ("mark", "keys"), [(-999, {}), (-9999.9, {}), (9999, {}), (-200, {"missing": -200})]
)
def test_a_sentinel_reads_as_an_empty_cell(mark, keys):
    readings = pd.Series(np.sqrt(SHUFFLED))
    marked, empty = (sample().assign(v=readings.mask(ROWS % 7 == 0, v)) for v in (mark, np.nan))
    assert same_rows(load(marked, **keys), load(empty))
    assert load(marked, **keys).inputs == load(empty).inputs
    assert mark in load(marked, missing=[]).train.values


def test_another_far_value_that_recurs_needs_the_task_to_decide():
    with pytest.raises(InputError, match=r"often 65535; set data.missing to \[65535\]"):
        load(sample().assign(v=np.where(ROWS % 5, SHUFFLED, 65535)))
    assert 9999 in load(sample().assign(v=np.where(ROWS % 5, SHUFFLED * 160, 9999))).train.values


def test_many_codes_are_classes():
    assert len(load(sample(260).assign(state=np.arange(260) % 26 + 1)).classes) == 26


def test_numbers_become_categories_only_on_request():
    frame = sample().assign(code=pd.Categorical(SHUFFLED % 3))
    assert [pad.category for pad in load(frame).inputs[2:]] == ["open", "shut", None]
    assert [pad.category for pad in load(frame, categorical="code").inputs[4:]] == ["0", "1", "2"]


def test_missing_numbers_take_the_training_median():
    frame = sample().astype({"temp": object})
    frame.loc[:11, "temp"] = ["?", "NA", "", "inf", "#DIV/0!", None] * 2
    dataset = load(frame)
    temps, fill = dataset.train.values[:, 0], dataset.inputs[0].fill
    measured = temps[np.isin(dataset.train.values[:, 1], frame["mass"][12:])]
    assert fill == np.median(measured)
    assert (temps == fill).sum() >= len(temps) - len(measured) > 0
    assert any("12 in 'temp'" in note for note in dataset.notes)


@given(st.integers(10, 400), st.sampled_from([-9999, 1e6, 1e30]))
def test_a_wild_outlier_leaves_most_of_the_range_to_the_rest(count, wild):
    low, high = usual_range(np.append(np.linspace(2, 3, count), wild))
    assert low <= 2 and high >= 3 and high - low < 1.2


def test_a_rarely_active_sensor_keeps_its_range():
    assert usual_range(np.array([0.0] * 200 + [5, 6, 7, 9])) == (0, 9)


@pytest.mark.parametrize(
    "names",
    [["=1+1", "a,b"], ["-", "+"], ["01", "1.50"], ["A", "a"], ["None", "null"], ["K", "Na"]],
)
def test_class_names_keep_their_spelling(tmp_path, names):
    sample().assign(state=np.resize(names, 60)).to_csv(tmp_path / "t.csv", index=False)
    assert sorted(load(tmp_path / "t.csv").classes) == sorted(names)


def test_classes_choose_rows_and_order():
    dataset = load(sample().assign(state=ROWS % 3), classes=[2, 0])
    assert dataset.classes == ("2", "0")
    assert np.bincount(dataset.train.labels).tolist() == [12, 12]


def test_awkward_column_names_give_distinct_ports():
    names = ["Temp", "temp", "gnd", "0", "a b", "µ", "two\nlines"]
    frame = pd.DataFrame(np.random.default_rng(0).random((60, 7)), columns=names)
    dataset = load(frame.assign(state=ROWS % 2))
    assert dataset.features == tuple(names)
    assert len({pad.port for pad in dataset.inputs}) == 7


def test_volts_pass_unscaled():
    dataset = load(sample().assign(v=SHUFFLED**0.5 / 10), features="v", volts=True)
    assert (dataset.inputs[0].gain, dataset.inputs[0].offset) == (1, 0)


def test_arrays_load_like_frames():
    frame = sample().drop(columns="lid")
    arrays = load((frame[["temp", "mass"]].to_numpy(), frame["state"].tolist()), label=None)
    assert same_rows(arrays, load(frame))


@pytest.mark.parametrize(
    ("source", "data", "message"),
    [
        (sample(), {"label": "stat"}, 'data.label: .* did you mean "state"'),
        (sample(), {"label": 4}, "positions run from 0 to 3"),
        (sample(), {"label": None}, "data.label: missing"),
        (sample(), {"label": "temp"}, "'temp' is a quantity"),
        (sample().assign(state=ROWS**2 % 47), {}, "'state' is a quantity"),
        (sample().assign(state=[f"c{n}" for n in ROWS]), {}, "too few; check that it names"),
        (sample(65).assign(state=[f"c{n}" for n in range(65)]), {}, "classes, and the limit is 64"),
        (sample().assign(v=[f"T={n}.5" for n in ROWS]), {}, "texts like 'T=0.5'"),
        (sample(), {"order": "lid"}, "neither numbers nor times"),
        (sample(), {"classes": ["good", "ugly"]}, "no row has class 'ugly'"),
        (sample(), {"features": ["state"]}, "is the label"),
        (sample(), {"ignore": [0, 1, 2]}, "no column is left"),
        (sample(), {"volts": True}, "beyond 0 to 1 V"),
        (sample(), {"resize": 7}, "applies to images"),
        (sample().assign(state="one"), {}, "two or more are needed"),
        (sample(2000), {"categorical": [0, 1]}, "inputs, and the limit is 1,024"),
        ((np.zeros((5, 2)), [1, 2]), {}, "one label for each row"),
        (np.zeros(5), {}, "not a table"),
        ("sklearn:irsi", {}, 'did you mean "iris"'),
        ("nowhere.csv", {}, "data.source: nowhere.csv does not exist"),
    ],
)
def test_a_task_that_does_not_fit_its_table_is_refused(source, data, message):
    with pytest.raises(InputError, match=message):
        load(source, **data)


def test_reading_a_table_needs_no_heavy_library():
    code = "import sys, circuitc.data; print({'sklearn', 'torch'} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
