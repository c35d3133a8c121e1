"""circuitc works from outside the checkout, with its templates and kits inside the package."""

import os
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).parent.parent
PIP = [sys.executable, "-m", "pip", "--quiet"]


def installed(source, target):
    subprocess.run(
        [*PIP, "install", "--no-deps", "--no-compile", "--target", target, source], check=True
    )
    return {path.relative_to(target): path.read_bytes() for path in target.glob("circuitc/**/*.*")}


def test_a_wheel_and_a_git_url_give_the_same_package_and_it_compiles_the_example(tmp_path):
    subprocess.run(["git", "clone", "--quiet", ROOT, tmp_path / "clone"], check=True)
    subprocess.run(
        [*PIP, "wheel", "--no-deps", "--wheel-dir", tmp_path, tmp_path / "clone"], check=True
    )
    site = tmp_path / "site"
    from_wheel = installed(next(tmp_path.glob("*.whl")), site)
    assert from_wheel == installed(f"git+{ROOT.as_uri()}", tmp_path / "from_git")
    assert {path.name for path in site.iterdir() if "dist-info" not in path.name} == {
        "bin",
        "circuitc",
    }

    # Without site's .pth files the editable install is out of reach, and cannot fill any gap.
    libraries = [path for path in sys.path if path.endswith("site-packages")]
    settings = os.environ | {"PYTHONPATH": os.pathsep.join([str(site), *libraries])}
    command = [sys.executable, "-S", "-m", "circuitc", "compile", ROOT / "examples/iris.yaml"]
    subprocess.run(command, cwd=tmp_path, env=settings, check=True)
    assert (tmp_path / "build/iris/lab.zip").is_file()
