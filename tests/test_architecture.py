"""Rules of docs/architecture.md that import-linter cannot see."""

import re
from pathlib import Path

import pytest

ROOT = Path(__file__).parent.parent
PACKAGE = ROOT / "compiler/circuitc"
SOURCES = sorted([*PACKAGE.rglob("*.py"), *(ROOT / "templates").rglob("*.j2")])

ASKS_THE_KIND = re.compile(
    r"""
      design\.(network|oscillation)\b | report(\.network\b|\[.network.\])
    | network\.type\s*(==|!=|in\b)
    | (==|!=|\bin)\s*[(\[]?["'][po]nn["'] | \bis_[po]nn\b
    | isinstance\(.*\b(Onn|Pnn|Oscillation|SteadyLevels|LockedPhases|Classes|Recall)\b
    | (protocol|goal)\.name\s*(==|!=|in\b)
    """,
    re.VERBOSE,
)
MAY_ASK = ("spec/", "frontend/", "protocols/__init__.py", "signoff/format_1.py")


def lines_matching(pattern, paths):
    return [
        f"{path.relative_to(ROOT)}:{number}: {line.strip()}"
        for path in paths
        for number, line in enumerate(path.read_text(encoding="utf-8").splitlines(), 1)
        if re.search(pattern, line)
    ]


def outside(*prefixes):
    allowed = tuple((PACKAGE / prefix).as_posix() for prefix in prefixes)
    return [path for path in SOURCES if not path.as_posix().startswith(allowed)]


@pytest.mark.parametrize(
    "line",
    [
        'if design.network == "pnn":',
        "x = 1 if self.design.oscillation else 2",
        "isinstance(task.network, Onn)",
        'if task.network.type == "onn":',
        "{% if is_pnn %}",
        '{% if protocol.name == "levels" %}',
    ],
)
def test_the_rule_sees_a_branch(line):
    assert ASKS_THE_KIND.search(line)


def test_only_the_task_training_and_protocol_of_ask_for_the_kind_of_network():
    assert lines_matching(ASKS_THE_KIND, outside(*MAY_ASK)) == []


def test_no_module_is_imported_by_a_computed_name():
    assert lines_matching(r"import_module|__import__", SOURCES) == []


def test_threads_fan_out_in_one_place():
    assert lines_matching(r"ThreadPool", outside("compute/threads.py")) == []


@pytest.mark.parametrize("name", ["Reading", "Bench", "Layer", "Device"])
def test_a_name_means_one_class(name):
    assert len(lines_matching(rf"^class {name}\b", SOURCES)) == 1
