"""Train without one text, adapt to it, and see what the domain gains and the rest loses."""

import argparse
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import motvec
from measuring import MOTVEC, machine, run
from scoring import scores

TERMS = Path(__file__).with_name("administrative_terms.txt")


def accepted_neighbours(vectors: motvec.Vectors) -> dict[str, int]:
    """For each term, how many of its ten nearest words are on its list."""
    rows = (line.split(":") for line in TERMS.read_text("utf-8").splitlines() if line[0] != "#")
    return {
        term: len({word for word, _ in vectors.similar(term)} & set(accepted.split()))
        for term, accepted in rows
    }


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("domain", type=Path, help="administrative text, in a folder of other texts")
    parser.add_argument("questions", type=Path, help="a file of analogy questions")
    parser.add_argument("pairs", type=Path, nargs="*", help="files of word pairs")
    parser.add_argument("--flags", default="--epochs 3", help="of `motvec train`")
    args = parser.parse_args()
    print(machine())
    others = sorted(set(args.domain.parent.iterdir()) - {args.domain})
    with TemporaryDirectory() as folder:
        base, adapted, file = (Path(folder) / name for name in ("base", "adapted", "base.bin"))
        run([*MOTVEC, "train", *others, "-o", base, *args.flags.split()])
        motvec.load(base).save(file, format="word2vec-bin")
        before = accepted_neighbours(motvec.load(base))
        print(f"before: {mean(before.values()):.2f} accepted neighbours,", scores(base, args))
        for name, model in {"from the model": base, "from its word2vec file": file}.items():
            done = run([*MOTVEC, "adapt", model, args.domain, "-o", adapted, "--overwrite"])
            after = accepted_neighbours(motvec.load(adapted))
            gains = [after[term] - before[term] for term in before]
            print(
                f"{name}, {done.seconds:.0f} s: {mean(after.values()):.2f} accepted neighbours",
                f"({sum(g > 0 for g in gains)} terms gain, {sum(g < 0 for g in gains)} lose),",
                scores(adapted, args),
            )


if __name__ == "__main__":
    main()
