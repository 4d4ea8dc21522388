"""Recall and precision of `motvec corpus` on near-duplicates planted in real text.

python benchmarks/near_duplicates.py TEXT... [--originals 20000] [--seed 0]
"""

import argparse
import json
import random
from collections import Counter
from itertools import islice
from pathlib import Path
from tempfile import TemporaryDirectory

from xopen import xopen

import motvec
from measuring import MOTVEC, run

PLANTED = 500  # of each kind


def edited(share):
    """Words replaced, inserted or deleted, anywhere."""

    def change(words, other, draw):
        words = list(words)
        for place in sorted(draw.sample(range(len(words)), round(share * len(words))))[::-1]:
            word = draw.choice(other)
            words[place : place + 1] = draw.choice([[word], [word, words[place]], []])
        return words

    return change


def sharing(share):
    """The start of the original, and another text for the rest."""
    return lambda words, other, _: words[: (n := round(share * len(words)))] + other[n : len(words)]


def framed(words, other, _):
    size = len(words) // 10
    return other[:size] + words + other[-size:]


def reordered(words, _, draw):
    paragraphs = [words[start : start + 40] for start in range(0, len(words), 40)]
    return [word for paragraph in paragraphs[::-1] for word in paragraph]


COPIES = {
    "1% of words edited": edited(0.01),
    "3% of words edited": edited(0.03),
    "5% of words edited": edited(0.05),
    "header and footer of 10% each": framed,
    "last 15% cut": lambda words, *_: words[: round(0.85 * len(words))],
    "paragraphs reordered": reordered,
    "capitals, other apostrophes": lambda words, *_: [w.upper().replace("'", "’") for w in words],
}
OTHERS = {"30% shared": sharing(0.3), "50% shared": sharing(0.5), "70% shared": sharing(0.7)}
# Neither copies nor new texts: shown, and left out of both figures.
BETWEEN = {"10% of words edited": edited(0.1), "80% shared": sharing(0.8)}


def passages(paths, count, draw):
    """Runs of 100 to 1,000 words, as many from each file."""

    def of_file(path):
        with xopen(path, encoding="utf-8", threads=0) as file:
            words = (word for line in file for word in line.split())
            while len(passage := list(islice(words, 1000))) == 1000:
                yield passage

    found = [p for path in paths for p in islice(of_file(path), -(-count // len(paths)))]
    draw.shuffle(found)
    return found


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument("--originals", type=int, default=20_000)
    parser.add_argument("--seed", type=int, default=0)
    arguments = parser.parse_args()
    draw, kinds = random.Random(arguments.seed), COPIES | OTHERS | BETWEEN
    spare = passages(arguments.texts, arguments.originals + PLANTED * len(kinds), draw)
    fillers = [spare.pop() for _ in range(PLANTED * len(kinds))]
    originals = [words[: draw.randint(100, 1000)] for words in spare]
    models = draw.sample(originals, len(fillers))
    planted = [
        (kind, change(models.pop(), fillers.pop(), draw))
        for kind, change in kinds.items()
        for _ in range(PLANTED)
    ]
    draw.shuffle(planted)
    documents = [("original", words) for words in originals] + planted
    with TemporaryDirectory() as scratch:
        source, output = Path(scratch) / "planted.jsonl", Path(scratch) / "corpus"
        with source.open("w") as file:
            # One line each, so that dropping repeated lines cannot do MinHash's work.
            for kind, words in documents:
                row = {"url": kind, "text": " ".join(words), "dump": "planted"}  # as from the web
                print(json.dumps(row), file=file)
        run([*MOTVEC, "corpus", source, "-o", output, "--assume-french", "--keep-low-quality"])
        kept = Counter(document.url for document in motvec.Corpus(output))
    given = Counter(kind for kind, _ in documents)
    dropped = given - kept
    for kind in ["original", *kinds]:
        print(f"{kind:32}{dropped[kind]:6,} of {given[kind]:6,} dropped")
    right, wrong = (
        sum(dropped[kind] for kind in group) for group in (COPIES, ["original", *OTHERS])
    )
    print(f"recall {right / (PLANTED * len(COPIES)):.4f}, precision {right / (right + wrong):.4f}")


if __name__ == "__main__":
    main()
