import pickle
from pathlib import Path

import numpy as np
import pytest
import torch

from circuitc.errors import InputError
from circuitc.kit import kit_folder, load_kit
from circuitc.kit.sizing import SizingSpace
from circuitc.kit.surrogate import Subject, Surrogate, load_surrogate, surrogate_file

EGT = kit_folder("egt")


def test_sobol_sizings_keep_to_the_ranges_and_inequalities_of_the_paper(kit):
    r5, r2, r1, r4, r3, width, length = SizingSpace.of(kit.cells["divider"]).sobol(1000).T
    assert len(r1) == 1000 and (r1 > r2).all() and (r3 > r4).all()
    for values, least, most in [(r5, 1e4, 5e5), (width, 2e-4, 8e-4), (length, 1e-5, 7e-5)]:
        assert least <= values.min() < 1.02 * least and 0.98 * most < values.max() <= most


def test_torch_and_numpy_give_the_same_shapes(kit):
    surrogate = load_surrogate(Subject(kit, "divider"), EGT)
    sizings = SizingSpace.of(kit.cells["divider"]).sobol(20)
    by_torch = surrogate.shapes(torch.tensor(sizings).float(), torch).numpy()
    assert by_torch == pytest.approx(surrogate.shapes(sizings), rel=1e-3, abs=1e-4)


def test_writing_gives_back_the_same_bytes(kit):
    subject = Subject(kit, "divider")
    assert surrogate_file(load_surrogate(subject, EGT), subject) == subject.path(EGT).read_bytes()


def test_a_surrogate_is_tied_to_its_transistor_rails_and_ranges(kit):
    parts = kit.cells["divider"].parts
    wider = {"parts": parts | {"load": parts["load"].model_copy(update={"ohms": (1e4, 6e5)})}}
    for update in [
        {"transistor": kit.transistor.model_copy(update={"threshold": 0.2})},
        {"transistor": kit.transistor.model_copy(update={"polarity": "p"})},
        {"rails": kit.rails | {"vneg": -2.0}},
        {"cells": {"divider": kit.cells["divider"].model_copy(update=wider)}},
    ]:
        with pytest.raises(InputError, match=r"made for another.*circuitc characterize divider"):
            load_surrogate(Subject(kit.model_copy(update=update), "divider"), EGT)


def test_what_leaves_the_curves_alone_leaves_the_digest_alone(kit):
    slower = kit.transistor.model_copy(update={"gate_capacitance": 2.0})
    other = kit.model_copy(update={"name": "lab", "transistor": slower})
    assert Subject(other, "divider").digests == Subject(kit, "divider").digests


def test_a_missing_surrogate_names_the_command_that_makes_it(kit, tmp_path):
    with pytest.raises(InputError, match=r"characterize ptanh --pdk \S+ --negation"):
        load_surrogate(Subject(kit, "ptanh", negation=True), tmp_path)


def test_a_damaged_file_is_refused_and_no_pickle_is_loaded(kit, tmp_path):
    subject = Subject(kit, "divider")
    path, (first, *rest) = subject.path(tmp_path), load_surrogate(subject, EGT).layers
    path.parent.mkdir()
    broken = [(first,), tuple(rest), (), ((first[0] * np.nan, first[1]), *rest)]
    contents = [
        b"",
        pickle.dumps({"digest": subject.digests[0]}),
        subject.path(EGT).read_bytes()[:900],
    ]
    for content in [*contents, *(surrogate_file(Surrogate(one), subject) for one in broken)]:
        path.write_bytes(content)
        with pytest.raises(InputError, match="not a surrogate"):
            load_surrogate(subject, tmp_path)


def test_surrogates_of_format_1_still_serve_their_kit():
    folder = Path(__file__).parent.parent / "stored/format_1/kit"
    for name, negation, digest in [
        ("divider", False, "6a798e415d36d7ceb8f6b4db3d9775f33d1fc737d01bdc7071e7eef7c90c469a"),
        ("inverter", False, "6288748015cf2d2c6275d799d684d27426aa944af9d12c53d56fadcfaa314f57"),
        ("ptanh", False, "c76f23cef173f9e50cdc4b8e3083783b5c9e38e42c5911c4c5ee0abe9cade495"),
        ("ptanh", True, "a01d4f3bd271dd246fa2198d96157e57a985e855b440e4d7604804d811cb04d2"),
    ]:
        assert digest in Subject(load_kit(folder), name, negation).digests
