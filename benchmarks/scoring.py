"""The scores that the benchmarks of training report, in points, and word pairs by Spearman."""

import argparse
from pathlib import Path

import motvec


def scores(model: Path, args: argparse.Namespace) -> dict[str, float]:
    """As is the custom, the sections whose names start with `gram` are the syntactic ones."""
    [result] = motvec.evaluate(model, analogy=args.questions, pairs=args.pairs)["models"]

    def share(*is_syntactic: bool) -> float:
        sections = result["analogy"]["sections"]
        chosen = [s for s in sections if s["name"].startswith("gram") in is_syntactic]
        return 100 * sum(s["correct"] for s in chosen) / max(1, sum(s["answered"] for s in chosen))

    analogies = {
        "analogies": share(False, True),
        "semantic": share(False),
        "syntactic": share(True),
    }
    return analogies | {pairs["name"]: pairs["spearman"] for pairs in result["pairs"]}
