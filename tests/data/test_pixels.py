import functools
import inspect

import numpy as np
import pandas as pd
import pytest
import sklearn.datasets
from PIL import Image
from sklearn.utils._param_validation import validate_params

from circuitc.circuit.design import Design
from circuitc.data import read_inputs, read_labelled
from circuitc.errors import InputError
from tables import load

PICTURES = np.random.default_rng(0).integers(0, 256, (20, 4, 4), dtype=np.uint8)
PICTURES[:, :2, :2] = 0
POOLED = PICTURES.reshape(20, 2, 2, 2, 2).mean(axis=(2, 4)).reshape(20, 4)[:, 1:] / 255


@pytest.fixture(scope="module")
def folder(tmp_path_factory):
    root = tmp_path_factory.mktemp("pictures")
    for at, picture in enumerate(PICTURES):
        (root / "ab"[at // 10]).mkdir(exist_ok=True)
        Image.fromarray(picture).save(root / "ab"[at // 10] / f"{at:02}.png")
    return root


@pytest.fixture(scope="module")
def design(folder):
    dataset = load(folder, label=None, resize=2)
    return Design.model_construct(inputs=dataset.inputs, **dataset.description())


def test_pixels_share_one_scale_and_blank_ones_get_no_pad(folder):
    dataset = load(folder, label=None, resize=2, test=folder)
    assert [(pad.gain, pad.offset) for pad in dataset.inputs] == [(1, 0)] * 3
    assert dataset.test.values == pytest.approx(POOLED, abs=1e-6)
    assert (len(dataset.train.labels), len(dataset.validation.labels)) == (16, 4)


def test_new_images_come_as_files_folders_or_arrays(folder, design):
    assert read_inputs(design, folder / "a" / "03.png") == pytest.approx(POOLED[3:4], abs=1e-6)
    assert read_inputs(design, folder / "b") == pytest.approx(POOLED[10:], abs=1e-6)
    assert read_labelled(design, folder).labels.tolist() == [0] * 10 + [1] * 10
    for array in (PICTURES, PICTURES.reshape(20, 16), PICTURES / 255):
        assert read_inputs(design, array) == pytest.approx(POOLED, rel=0.005)
    with pytest.raises(InputError, match="5 columns are not the pixels"):
        read_inputs(design, np.zeros((1, 5)))


def test_dark_rows_keep_the_scale_of_training(design):
    dark = PICTURES // 16
    assert read_inputs(design, dark) == pytest.approx(read_inputs(design, dark / 255))
    with pytest.raises(InputError, match="white was 255"):
        read_inputs(design, PICTURES * 2.0)


def test_an_openml_set_is_a_table_or_with_resize_images(monkeypatch):
    real = sklearn.datasets.fetch_openml

    @functools.wraps(real)
    def served(*arguments, **keywords):
        return fetch(**inspect.signature(real).bind(*arguments, **keywords).arguments)

    def fetch(data_id, **_):
        if data_id != 554:
            raise OSError("no such set")
        return pd.DataFrame(PICTURES.reshape(20, 16)), pd.Series(["a", "b"] * 10, name="class")

    # scikit-learn's own checks of the arguments stay in front of the mock.
    validated = validate_params(real._skl_parameter_constraints, prefer_skip_nested_validation=True)
    monkeypatch.setattr(sklearn.datasets, "fetch_openml", validated(served))
    assert load("openml:554", label=None).label == "class"
    assert load("openml:554", label=None, resize=2).image_shape == (2, 2)
    with pytest.raises(InputError, match="cannot fetch '1'"):
        load("openml:1", label=None)


def test_transparent_and_floating_point_pictures_read_as_they_look(tmp_path, design):
    ink = np.zeros((4, 4, 4), np.uint8)
    ink[..., 3] = 255 - PICTURES[0]
    Image.fromarray(ink).save(tmp_path / "ink.png")
    Image.fromarray(PICTURES[0] / np.float32(255)).save(tmp_path / "unit.tif")
    assert read_inputs(design, tmp_path) == pytest.approx(POOLED[[0, 0]], abs=1e-6)
    ink[..., :3] = 255
    Image.fromarray(ink).save(tmp_path / "white.png")
    Image.fromarray(PICTURES[0] * np.float32(9)).save(tmp_path / "wide.tif")
    for name, message in {"white.png": "transparent", "wide.tif": "scale them to 0..1"}.items():
        with pytest.raises(InputError, match=message):
            read_inputs(design, tmp_path / name)
