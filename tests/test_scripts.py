"""scripts/setup on a copy, and the steps of the manual's GitHub Actions job."""

import os
import re
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
import yaml

ROOT = Path(__file__).parent.parent
PYTHON = Path(sys.executable).resolve()


@pytest.fixture
def machine(tmp_path):
    """A copy of the script, and a PATH with only the programs that a test puts there."""
    shutil.copytree(ROOT / "scripts", tmp_path / "scripts")
    (tmp_path / "bin").mkdir()
    for name in ("bash", "dirname", "env", "id"):
        (tmp_path / "bin" / name).symlink_to(shutil.which(name))
    program(tmp_path / "bin/ngspice", "")
    program(tmp_path / "bin/sudo", 'exec "$@"')
    return tmp_path


def program(path, body):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{body}\n")
    path.chmod(0o755)


def python(path, code):
    """The real interpreter, after this code has made it look like another."""
    site = path.with_name(f"{path.name}.site")
    site.mkdir(parents=True)
    (site / "sitecustomize.py").write_text(f"import os, sys\n{code}\n")
    program(path, f'PYTHONPATH={site} exec {PYTHON} "$@"')


def setup(machine):
    settings = {"PATH": str(machine / "bin")}
    return subprocess.run([machine / "scripts/setup"], env=settings, capture_output=True, text=True)


def test_too_old_a_python_is_named_and_leaves_nothing(machine):
    python(machine / "bin/python3", "sys.version_info = (3, 10, 12)")
    result = setup(machine)
    assert result.returncode == 3 and "Python 3.11 or later" in result.stderr
    assert not (machine / ".venv").exists()


def test_a_missing_venv_module_is_named_and_leaves_nothing(machine):
    python(machine / "bin/python3", "sys.modules['ensurepip'] = None")
    result = setup(machine)
    assert result.returncode == 3 and re.search(r"python3\.\d+-venv", result.stderr)
    assert not (machine / ".venv").exists()


@pytest.mark.parametrize("is_old", [False, True])
def test_half_a_venv_is_mended_with_a_recent_python(machine, is_old):
    subprocess.run([PYTHON, "-m", "venv", "--without-pip", machine / ".venv"], check=True)
    if is_old:
        (machine / ".venv/bin/python").unlink()
        python(machine / ".venv/bin/python", "sys.version_info = (3, 10, 12)")
    python(machine / "bin/python3", "sys.version_info = (3, 10, 12)")
    python(machine / "bin/python3.12", "")
    # The copy has nothing to install, so getting as far as pip's complaint is success.
    assert "constraints.txt" in setup(machine).stderr
    assert (machine / ".venv/bin/pip").exists()


@pytest.fixture
def step(tmp_path):
    [job] = re.findall(r"```yaml\n(.*?)```", (ROOT / "docs/ci.md").read_text(), re.DOTALL)
    steps = yaml.safe_load(job)["jobs"]["check"]["steps"]
    path = os.pathsep.join(
        [f"{tmp_path}/bin", str(Path(sys.executable).parent), os.environ["PATH"]]
    )
    settings = os.environ | {"PATH": path, "RUNNER_TEMP": str(tmp_path), "CIRCUITC": "."}

    def run(name):
        [script] = (step["run"] for step in steps if step.get("name", "").startswith(name))
        subprocess.run(["bash", "-ec", script], cwd=tmp_path, env=settings, check=True)

    return run


def test_the_job_installs_no_torch(step, tmp_path):
    program(tmp_path / "bin/pip", "")
    step("Install")
    wanted = (tmp_path / "requirements.txt").read_text()
    assert "klayout" in wanted and "torch" not in wanted and "pytest" not in wanted


@pytest.mark.parametrize("is_first", [True, False])
def test_the_job_signs_off_without_torch_with_or_without_a_baseline(
    step, tmp_path, iris_build, is_first
):
    code = "import sys; sys.modules['torch'] = None; from circuitc.cli import run; run()"
    program(tmp_path / "bin/circuitc", f'exec python -c "{code}" "$@"')
    for folder in ["hardware"] if is_first else ["hardware", "base/hardware"]:
        shutil.copytree(iris_build.folder, tmp_path / folder)
    step("Sign off")
    assert ('name="baseline"' in (tmp_path / "junit.xml").read_text()) != is_first
