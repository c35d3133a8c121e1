import numpy as np
import pytest

from circuitc.circuit.description import Description
from circuitc.circuit.design import Design
from circuitc.data import far_from_training, read_inputs, read_labelled
from circuitc.errors import InputError
from tables import load, sample

FRAME = sample().assign(id=range(60))[["state", "id", "temp", "mass", "lid"]]
NEW = FRAME.head(5)
EXPECTED = np.column_stack([NEW["mass"], NEW["lid"] == "shut"])


@pytest.fixture(scope="module")
def design():
    """One that training has left with two of its four pads."""
    dataset = load(FRAME)
    return Design.model_construct(inputs=dataset.inputs[1::2], **dataset.description())


@pytest.mark.parametrize("header", [True, False])
@pytest.mark.parametrize("dropped", [[], ["state"], ["state", "id"]])
@pytest.mark.parametrize("count", [1, 5])
def test_rows_stand_as_in_training_with_or_without_label_and_header(
    tmp_path, design, header, dropped, count
):
    NEW.head(count).drop(columns=dropped).to_csv(tmp_path / "new.csv", index=False, header=header)
    assert read_inputs(design, tmp_path / "new.csv").tolist() == EXPECTED[:count].tolist()


def test_frames_need_only_the_columns_in_use_and_arrays_go_by_position(design):
    assert read_inputs(design, NEW[["lid", "mass"]]).tolist() == EXPECTED.tolist()
    assert (
        read_inputs(design, NEW[["temp", "mass", "lid"]].to_numpy()).tolist() == EXPECTED.tolist()
    )


def test_gaps_and_unknown_categories_are_filled_with_a_warning(design):
    with pytest.warns(UserWarning) as caught:
        values = read_inputs(design, {"mass": [np.nan], "lid": ["ajar"]})
    assert values.tolist() == [[design.inputs[0].fill, 0]]
    assert "1 in 'mass'" in str(caught[0].message) and "'ajar'" in str(caught[1].message)


def test_labels_come_from_their_column_or_beside_the_rows(design):
    for rows in (read_labelled(design, NEW), read_labelled(design, NEW.iloc[:, 2:], NEW["state"])):
        assert rows.labels.tolist() == [0, 1, 1, 0, 1]
        assert rows.values.tolist() == EXPECTED.tolist()


def test_rows_of_another_shape_are_refused(design):
    with pytest.raises(InputError, match="has no column 'mass'"):
        read_inputs(design, NEW[["temp", "lid"]])
    with pytest.raises(InputError, match="has 2 columns and no header; give 3 or 4 or 5"):
        read_inputs(design, np.zeros((3, 2)))


@pytest.mark.parametrize("stored", [{}, {"ranges": None}], ids=["today", "format 1"])
def test_readings_in_another_unit_are_far_from_training(design, stored):
    design = design.model_copy(update=stored)
    assert not far_from_training(design, read_inputs(design, FRAME)).any()
    with pytest.warns(UserWarning, match="rows:2: 'mass' is 4e.06, far outside .* clipped"):
        values = read_inputs(design, {"mass": [9500, 4e6], "lid": ["open", "shut"]})
    assert far_from_training(design, values).tolist() == [False, True]


@pytest.mark.parametrize("labels", [[False, True], [-1, 7], ["01", "2"], ["no", "yes"]])
def test_classes_come_back_in_the_type_of_the_labels(labels):
    dataset = load(sample().assign(state=labels * 30))
    values = Design.model_construct(**dataset.description()).class_values
    assert values.tolist() == labels and values.dtype == np.array(labels).dtype


def test_new_rows_are_read_with_the_keys_of_the_task(tmp_path):
    frame = sample().assign(mass=lambda rows: rows.mass.round() / 1000)[["mass", "state"]]
    frame.to_csv(tmp_path / "t.csv", sep=":", decimal=",", index=False)
    keys = {"separator": ":", "decimal": ",", "missing": ["leer µ"], "encoding": "cp850"}
    dataset = load(tmp_path / "t.csv", **keys)
    stored = Description(**dataset.description()).model_dump_json()
    design = Design.model_construct(
        inputs=dataset.inputs, **dict(Description.model_validate_json(stored))
    )
    (tmp_path / "new.csv").write_bytes("mass:n\n1,250:1\nleer µ:2\n-999:3\n".encode("cp850"))
    with pytest.warns(UserWarning, match="missing"):
        values = read_inputs(design, tmp_path / "new.csv")
    assert values[:, 0].tolist() == [1.25, *[dataset.inputs[0].fill] * 2]
