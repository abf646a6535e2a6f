import pytest
from hypothesis import settings

from benchmarks.harness import serve

settings.register_profile("quick", derandomize=True, deadline=None, database=None)
settings.load_profile("quick")


@pytest.fixture(scope="session")
def server():
    # Under a prefix, as Community Cloud serves it.
    with serve("app.py", prefix="some/prefix") as running:
        yield running.address
