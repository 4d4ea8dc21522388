"""`motvec evaluate` against gensim's `evaluate_word_analogies`, in alternation, on one file.

motvec is timed as a whole process, start-up and reading of the vectors included. gensim is timed
on that one call.
"""

import argparse
import json
from pathlib import Path
from tempfile import TemporaryDirectory

import motvec
from measuring import MOTVEC, PEER, machine, run


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("questions", type=Path)
    parser.add_argument("--rounds", type=int, default=2)
    args = parser.parse_args()
    print(machine())
    with TemporaryDirectory() as folder:
        vectors = Path(folder) / "vectors.bin"
        motvec.load(args.model).save(vectors, format="word2vec-bin")
        for _ in range(args.rounds):
            done = run([*MOTVEC, "evaluate", vectors, "--analogy", args.questions, "--json"])
            ours = {**json.loads(done.output)["models"][0]["analogy"], "seconds": done.seconds}
            theirs = json.loads(run([*PEER, "analogies", vectors, args.questions]).output)
            for name, result in {"motvec": ours, "gensim": theirs}.items():
                counts = f"{result['correct']:,} right of {result['answered']:,} answered"
                print(f"{name}: {result['seconds']:.1f} s, {counts}")
            print(f"motvec is {theirs['seconds'] / ours['seconds']:.0f} times as fast", flush=True)


if __name__ == "__main__":
    main()
