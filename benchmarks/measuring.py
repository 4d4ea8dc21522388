"""Time a whole process and watch its memory."""

import os
import platform
import subprocess
import sys
import time
from contextlib import suppress
from importlib.metadata import version
from pathlib import Path
from typing import NamedTuple

import psutil
from llvmlite.binding import get_host_cpu_name

MOTVEC = [sys.executable, "-m", "motvec"]
PEER = [sys.executable, Path(__file__).with_name("gensim_peer.py")]

_SLOW_THE_PEER = ("OPENBLAS_CORETYPE", "OPENBLAS_L2_SIZE")
_SAMPLE_SECONDS = 0.1


class Run(NamedTuple):
    seconds: float
    megabytes: float  # the peak of the resident memory of the process and its children together
    output: str


def run(command: list[object], **variables: str) -> Run:
    environment = {k: v for k, v in os.environ.items() if k not in _SLOW_THE_PEER} | variables
    start, peak = time.perf_counter(), 0
    with psutil.Popen(
        list(map(str, command)), env=environment, stdout=subprocess.PIPE, text=True
    ) as process:
        while True:
            with suppress(psutil.NoSuchProcess):
                family = [process, *process.children(recursive=True)]
                peak = max(peak, sum(member.memory_info().rss for member in family))
            with suppress(subprocess.TimeoutExpired):
                output, _ = process.communicate(timeout=_SAMPLE_SECONDS)
                break
    if process.returncode:
        sys.exit(f"{command} failed.")
    return Run(time.perf_counter() - start, peak / 1e6, output)


def machine() -> str:
    packages = ", ".join(f"{name} {version(name)}" for name in ("gensim", "numba", "numpy"))
    cores = f"{os.cpu_count()} cores ({get_host_cpu_name()}), load {psutil.getloadavg()[0]:.1f}"
    return f"{cores}; Python {platform.python_version()}, {packages}"
