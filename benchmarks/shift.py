"""How many planted changes `shift` finds.

python benchmarks/shift.py TEXT... [--words 10000000] [--seed 0] [--keep FOLDER]

The lines are dealt into two halves. In the second, ten pairs of words change places. They are
drawn among those that each half holds 100 times or more, function words aside.
"""

import argparse
import random
from collections import Counter
from pathlib import Path
from statistics import median

from xopen import xopen

import motvec
from motvec.text.function_words import FUNCTION_WORDS


def halves(texts, words, draw):
    lines = []
    for text in texts:
        with xopen(text, encoding="utf-8") as file:
            lines += file
    draw.shuffle(lines)
    dealt, total = ([], []), 0
    while lines and total < words:
        dealt[len(lines) % 2].append(tokens := motvec.tokenize(lines.pop()))
        total += len(tokens)
    return dealt


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("texts", nargs="+", type=Path)
    parser.add_argument("--words", type=int, default=10_000_000, help="of both halves together")
    parser.add_argument("--seed", type=int, default=0)
    parser.add_argument("--keep", type=Path, help="where to save the two models")
    arguments = parser.parse_args()
    first, second = halves(arguments.texts, arguments.words, draw := random.Random(arguments.seed))
    counts = [Counter(word for line in half for word in line) for half in (first, second)]
    frequent = (word for word, count in (counts[0] & counts[1]).items() if count >= 100)
    planted = draw.sample(sorted(set(filter(str.isalpha, frequent)) - FUNCTION_WORDS), 20)
    swaps = dict(zip(planted, reversed(planted), strict=True))
    second = [[swaps.get(word, word) for word in line] for line in second]
    models = [motvec.train(half, seed=seed) for seed, half in enumerate((first, second), 1)]
    for name, model in zip("ab", models, strict=True) if arguments.keep else ():
        model.save(arguments.keep / name, overwrite=True)
    found = motvec.shift(*models, top=40)
    others = [counts[0][each.word] for each in found if each.word not in swaps]
    print(f"planted: {' '.join(planted)}")
    print(f"{40 - len(others)} of 20 in the first 40, with", end=" ")
    print(f"{sum(each.word in swaps for each in found[:20])} in the first 20")
    print(f"The others occur from {min(others)} to {max(others)} times, median {median(others)}.")


if __name__ == "__main__":
    main()
