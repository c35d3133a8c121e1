from pathlib import Path

import pytest
from hypothesis import settings

from circuitc.process.kit import load_kit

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
