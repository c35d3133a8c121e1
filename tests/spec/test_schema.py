import json
from pathlib import Path

import pytest
import yaml
from jsonschema import Draft202012Validator

from circuitc.spec.schema import task_schema

EXAMPLES = Path(__file__).parents[2] / "examples"
SCHEMA = json.loads(task_schema())
LEAST = {"data": {"source": "t.csv", "label": -1, "ignore": "id"}, "network": {"type": "pnn"}}


def test_the_schema_is_valid_and_accepts_the_examples():
    Draft202012Validator.check_schema(SCHEMA)
    for task in [LEAST, *(yaml.safe_load(path.read_bytes()) for path in EXAMPLES.glob("*.yaml"))]:
        Draft202012Validator(SCHEMA).validate(task)


@pytest.mark.parametrize(
    "change",
    [
        {"network": {"type": "pnn", "hiden": [3]}},
        {"network": {"type": "cnn"}},
        {"data": {"label": "y"}},
        {"data": {"source": "t.csv", "classes": ["only"]}},
        {"require": {"accuracy": 90}},
    ],
)
def test_it_flags_what_the_compiler_would_refuse(change):
    assert not Draft202012Validator(SCHEMA).is_valid(LEAST | change)
