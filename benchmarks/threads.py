"""Whole runs of CBOW on one thread, on two, and on two with AVX2 alone, in alternation."""

import argparse
import re
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from measuring import MOTVEC, compiling_seconds, machine, run, spread

# Numba keeps the host's features, AVX-512 included, unless they are set too.
AVX2 = {"NUMBA_CPU_NAME": "haswell", "NUMBA_CPU_FEATURES": ""}
CONTENDERS = {"1 thread": (1, {}), "2 threads": (2, {}), "2 threads, haswell": (2, AVX2)}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokens", type=Path, help="what tokens.py wrote")
    parser.add_argument("--rounds", type=int, default=2)
    args = parser.parse_args()
    print(machine())
    flags, times = ["--algorithm", "cbow", "--epochs", "3"], defaultdict(list)
    with TemporaryDirectory() as folder:
        for variables in ({}, AVX2):
            compiling_seconds(flags, folder, **variables)
        command = [*MOTVEC, "train", args.tokens, "--tokenized", "-o", Path(folder) / "model"]
        for _ in range(args.rounds):
            for name, (threads, variables) in CONTENDERS.items():
                own = [*flags, "--threads", threads, "--overwrite"]
                done = run([*command, *own], NUMBA_CACHE_DIR=folder, **variables)
                epochs = sum(map(float, re.findall(r"Epoch .* ([\d.]+) s", done.notes)))
                times[name].append((done.seconds, epochs))
                print(f"{name}: {done.seconds:.1f} s, {epochs:.1f} of them in epochs", flush=True)
    for name, own_times in times.items():
        for part, title in enumerate(("whole", "epochs")):
            ratios = [a[part] / b[part] for a, b in zip(times["1 thread"], own_times, strict=True)]
            print(f"{name}, {title}: {spread(ratios)} times the speed of 1 thread")


if __name__ == "__main__":
    main()
