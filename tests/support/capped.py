"""Code run with little memory, and files that would take far more."""

import gzip
import os
import subprocess
import sys

import pytest

_CAP = "import resource, sys\nresource.setrlimit(resource.RLIMIT_AS, (600 << 20, 600 << 20))\n"


def run(script, *arguments):
    if sys.platform != "linux":
        pytest.skip("other systems do not enforce the cap")
    return subprocess.run(
        [sys.executable, "-c", _CAP + script, *arguments],
        env=os.environ | {"OPENBLAS_NUM_THREADS": "1"},  # each thread reserves memory
        capture_output=True,
        text=True,
        timeout=60,
    )


def bomb(start, filling, compress=gzip.compress):
    """Four gigabytes, as members laid end to end."""
    return compress(start) + compress(filling * ((1 << 22) // len(filling))) * 1024
