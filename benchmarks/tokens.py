"""Write a folder of texts as one file of tokens, shuffled by line, for every trainer to read."""

import argparse
import random
from pathlib import Path

from xopen import xopen

import motvec


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("texts", type=Path)
    parser.add_argument("output", type=Path)
    args = parser.parse_args()
    lines = []
    for source in sorted(args.texts.iterdir()):
        with xopen(source, encoding="utf-8") as file:
            lines += (" ".join(words) + "\n" for line in file if (words := motvec.tokenize(line)))
    random.Random(0).shuffle(lines)
    args.output.write_text("".join(lines), "utf-8")


if __name__ == "__main__":
    main()
