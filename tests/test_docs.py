"""The manual's commands run, its links lead somewhere, and it names every key."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest

from circuitc.kit import Kit
from circuitc.spec.task import Task

ROOT = Path(__file__).parent.parent
PAGES = [ROOT / "README.md", *sorted(ROOT.glob("docs/*.md"))]


def text(page):
    return page.read_text(encoding="utf-8")


def blocks(page, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text(page), re.MULTILINE | re.DOTALL)


@pytest.fixture
def examples(tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", f"{Path(sys.executable).parent}{os.pathsep}{os.environ['PATH']}")
    monkeypatch.chdir(shutil.copytree(ROOT / "examples", tmp_path / "examples"))


@pytest.mark.parametrize("page", [p for p in PAGES if blocks(p, "sh")], ids=lambda page: page.stem)
def test_the_commands_run(page, examples):
    for block in blocks(page, "sh"):
        assert subprocess.run(["bash", "-euc", block]).returncode == 0, block


def test_the_python_example_runs(examples):
    [code] = blocks(ROOT / "docs/python.md", "python")
    exec(code, names := {})
    assert names["verdict"].passed and names["build"].report["accuracy"]["mean"] > 0.9


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.stem)
def test_links_lead_somewhere(page):
    for file, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", text(page)):
        target = page.parent / file if file else page
        assert target.exists()
        if anchor:
            titles = re.findall(r"^#+ (.*)", text(target).lower(), re.MULTILINE)
            assert anchor in [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]


@pytest.mark.parametrize("model", [Task, Kit])
def test_every_key_is_in_the_manual(model):
    schema, manual = model.model_json_schema(), " ".join(map(text, PAGES))
    sections = [schema, *(s for name, s in schema["$defs"].items() if name != "Mark")]
    keys = {key for section in sections for key in section.get("properties", ())} - {"marks"}
    assert not {key for key in keys if not re.search(rf"[`.]{key}[`.:]", manual)}
