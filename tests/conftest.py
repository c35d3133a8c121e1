import shutil
from pathlib import Path

import pytest
from hypothesis import settings

import circuitc
from circuitc.kit import load_kit

ROOT = Path(__file__).parent.parent

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=25, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session")
def kit():
    return load_kit("egt")


@pytest.fixture(scope="session")
def shared_data():
    """The published data sets, which are not part of the repository."""
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("the published data sets are not beside the checkout")
    return folder


@pytest.fixture(scope="session")
def iris_build(tmp_path_factory):
    """A briefly trained design. Tests that change its files use `build_copy`."""
    network = {"type": "pnn", "hidden": [3], "steps": 150, "restarts": 2}
    task = {"name": "iris", "data": {"source": "sklearn:iris"}, "network": network}
    return circuitc.compile(task, tmp_path_factory.mktemp("iris") / "build")


@pytest.fixture
def build_copy(iris_build, tmp_path):
    return Path(shutil.copytree(iris_build.folder, tmp_path / "build"))
