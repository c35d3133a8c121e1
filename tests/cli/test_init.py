import json
from pathlib import Path

import jsonschema
import pytest
import yaml
from typer.testing import CliRunner

from circuitc.cli import app
from circuitc.data import load_dataset
from circuitc.errors import InputError
from circuitc.spec.task import load_task
from tables import KIT, sample


@pytest.fixture(autouse=True)
def _in_empty_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def init(*arguments):
    return CliRunner().invoke(app, ["init", *arguments], catch_exceptions=False)


@pytest.mark.parametrize("label", ["state", "no", "null", "a: b # c", "two\nlines", "0", "größe"])
def test_the_task_loads_its_table_whatever_the_names(label):
    sample().rename(columns={"state": label}).to_csv("my #1.csv", index=False)
    assert init("my #1.csv", "-o", "tasks/one.yaml").exit_code == 0
    dataset = load_dataset(load_task(Path("tasks/one.yaml")), KIT)
    assert (dataset.label, dataset.classes) == (label, ("bad", "good"))


def test_a_label_in_front_is_found_and_the_commented_keys_are_valid():
    sample()[["state", "temp", "mass"]].to_csv("t.data", index=False, header=False)
    init("t.data")
    text = Path("task.yaml").read_text()
    for key in (
        "ignore:",
        "features:",
        "classes: [",
        "require:",
        "  accuracy",
        "  yield",
        "  area",
    ):
        text = text.replace(f"# {key}", key)
    Path("task.yaml").write_text(text)
    task = load_task(Path("task.yaml"))
    assert (load_dataset(task, KIT).features, task.require.yield_) == (("x1",), 0.95)
    jsonschema.validate(yaml.safe_load(text), json.loads(Path("circuitc.schema.json").read_text()))


def test_nothing_is_overwritten_or_left_behind():
    sample().to_csv("t.csv")
    with pytest.raises(InputError, match=r'^t.csv has no column .*did you mean "state"'):
        init("t.csv", "--label", "stat")
    assert not Path("task.yaml").exists()
    Path("task.yaml").write_text("mine")
    for arguments in ([], ["-o", "t.csv", "--force"]):
        with pytest.raises(InputError, match="already exists"):
            init("t.csv", *arguments)
    assert Path("task.yaml").read_text() == "mine"


def test_each_guess_that_a_compile_would_ask_for_is_written_into_the_task():
    frame = sample().assign(sweep=[0.5 * row for row in range(60)], device=["a", "b"] * 30)
    frame.assign(temp=frame.temp.mask(frame.temp < 0, "<LOD")).to_csv("t.csv", index=False)
    init("t.csv", "--label", "state")
    task = load_task(Path("task.yaml"))
    assert (task.data.missing, task.data.keep, task.data.group) == (("<LOD",), ("sweep",), ())
    assert load_dataset(task, KIT).features == ("temp", "mass", "lid", "sweep")


@pytest.mark.parametrize("arguments", [[], ["--label", "target"]])
def test_a_quantity_is_called_one(arguments):
    sample().rename(columns={"mass": "target"}).to_csv("t.csv", index=False)
    with pytest.raises(InputError, match="'target' is a quantity"):
        init("t.csv", *arguments)
