import os
import signal
from pathlib import Path

import pytest
from hypothesis import settings

from sites import Site

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")

# The cores are taken by pytest's workers, beside which idle BLAS and OpenMP threads would spin.
os.environ.setdefault("OMP_NUM_THREADS", "1")

# A shell's background job ignores Ctrl-C, and so would the commands that the tests interrupt.
signal.signal(signal.SIGINT, signal.default_int_handler)


@pytest.fixture(scope="session")
def data():
    """The folder of real public data, which is not part of the project."""
    if not (folder := os.environ.get("MOTVEC_TEST_DATA")):
        pytest.skip("MOTVEC_TEST_DATA does not name the folder of real data")
    return Path(folder).resolve()


@pytest.fixture
def website():
    """Starts a `sites.Site`, and stops it after the test."""
    started = []

    def start(routes, **where):
        started.append(Site(routes, **where))
        return started[-1]

    yield start
    for site in started:
        site.shutdown()
        site.server_close()
