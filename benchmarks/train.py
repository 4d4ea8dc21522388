"""`motvec train` against gensim: whole processes, in alternation, on the same tokens.

gensim does not shuffle, so the lines of the token file are shuffled for it. motvec also runs on
the raw files, which adds decompression and tokenising. Nothing is kept between runs but the
compiled kernel, whose cost is measured first.
"""

import argparse
import json
import random
import shutil
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

from xopen import xopen

import motvec
from measuring import MOTVEC, PEER, Run, machine, run


def write_tokens(corpus: Path, path: Path) -> None:
    lines = []
    for source in sorted(corpus.iterdir()):
        with xopen(source, encoding="utf-8") as file:
            lines += (" ".join(words) + "\n" for line in file if (words := motvec.tokenize(line)))
    random.Random(0).shuffle(lines)
    path.write_text("".join(lines), "utf-8")


def compiling_seconds(folder: Path, dim: int) -> float:
    """The first run on a machine, less the same run again."""
    text = folder / "tiny.txt"
    text.write_text("le chat dort sur le mur\n" * 1000, "utf-8")
    command = [*MOTVEC, "train", text, "-o", folder / "tiny", "--dim", dim, "--overwrite"]
    first, second = (run(command, NUMBA_CACHE_DIR=str(folder / "numba")) for _ in range(2))
    return first.seconds - second.seconds


def one_round(args: argparse.Namespace, folder: Path, seed: int) -> dict[str, tuple[Run, float]]:
    tokens, model, vectors = folder / "tokens.txt", folder / "model", folder / "gensim.bin"
    shared = {"window": args.window, "min_count": 5, "epochs": args.epochs, "seed": seed}
    settings = {**shared, "vector_size": args.dim, "workers": args.threads}
    flags = [f"--{k.replace('_', '-')}={v}" for k, v in shared.items()]
    ours = [*MOTVEC, "train", "-o", model, *flags, "--dim", args.dim, "--threads", args.threads]
    contenders = {
        "motvec, tokens": ([*ours, "--tokenized", tokens], model),
        "gensim, tokens": ([*PEER, "train", tokens, vectors, json.dumps(settings)], vectors),
        "motvec, raw files": ([*ours, args.corpus], model),
    }
    results = {}
    for name, (command, output) in contenders.items():
        shutil.rmtree(model, ignore_errors=True)
        done = run(command, NUMBA_CACHE_DIR=str(folder / "numba"))
        [scores] = motvec.evaluate(output, analogy=args.questions)["models"]
        results[name] = done, scores["analogy"]["accuracy"]
        print(
            f"seed {seed}, {name}: {done.seconds:.1f} s, {done.megabytes:.0f} MB, "
            f"{scores['words']:,} words, {results[name][1]:.2%} of analogies",
            flush=True,
        )
    return results


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("corpus", type=Path, help="a folder of text files")
    parser.add_argument("questions", type=Path, help="a file of analogy questions")
    for name, default in {"window": 5, "dim": 300, "epochs": 3, "threads": 2, "rounds": 3}.items():
        parser.add_argument(f"--{name}", type=int, default=default)
    args = parser.parse_args()
    print(machine())
    with TemporaryDirectory() as temporary:
        folder = Path(temporary)
        write_tokens(args.corpus, folder / "tokens.txt")
        print(f"Compiling, once a machine: {compiling_seconds(folder, args.dim):.1f} s")
        rounds = [one_round(args, folder, seed) for seed in range(1, args.rounds + 1)]
    for name in rounds[0]:
        ratios = [r["gensim, tokens"][0].seconds / r[name][0].seconds for r in rounds]
        scores = [r[name][1] for r in rounds]
        print(
            f"{name}: {mean(ratios):.1f} times gensim's speed "
            f"({min(ratios):.1f} to {max(ratios):.1f}), "
            f"analogies {mean(scores):.2%} ({min(scores):.2%} to {max(scores):.2%})"
        )


if __name__ == "__main__":
    main()
