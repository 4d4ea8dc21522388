"""`motvec flue` on each task, for a model and for the baseline: scores, time and memory."""

import argparse
from importlib.metadata import version
from tempfile import TemporaryDirectory

from measuring import MOTVEC, machine, run
from motvec.evaluation.flue.settings import TASKS


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, epilog="Other flags go to `motvec flue`.")
    parser.add_argument("models", nargs="+", help="models, and `random`")
    parser.add_argument("--tasks", nargs="+", choices=TASKS, default=TASKS)
    args, flags = parser.parse_known_args()
    print(f"{machine()}, torch {version('torch')}")
    for task in args.tasks:
        for model in args.models:
            with TemporaryDirectory() as cache:  # so that no stopped run is resumed
                done = run([*MOTVEC, "flue", task, model, *flags], MOTVEC_CACHE=cache)
            print(f"\n{done.output}{done.seconds:.0f} s and {done.megabytes:.0f} MB in all")


if __name__ == "__main__":
    main()
