"""Memory and time with the paper's vocabulary, on a generated text and on ten times as much.

It needs about 12 GB of memory, and as much of disk.
"""

import argparse
import json
import re
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np

from measuring import MOTVEC, compiling_seconds, machine, run

DIM, LINE = 300, 20


def write_text(path: Path, words: int, times: int) -> None:
    """Each time, every word once and as many drawn by Zipf's law, shuffled. A word is 5 letters."""
    random = np.random.default_rng(0)
    with path.open("wb") as file:
        for _ in range(times):
            drawn = (words ** random.random(words)).astype(np.int64) - 1
            ranks = random.permutation(np.r_[np.arange(words), drawn])
            text = np.full((len(ranks), 6), ord(" "), np.uint8)
            for place in range(5):
                text[:, place] = ord("a") + ranks // 26**place % 26
            text[LINE - 1 :: LINE, 5] = ord("\n")
            file.write(text.data)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--words", type=int, default=4_400_000)
    parser.add_argument("--flags", default="--algorithm cbow", help="of `motvec train`")
    args = parser.parse_args()
    print(machine())
    matrices = 2 * 4 * DIM * args.words / 1e6
    flags = [*args.flags.split(), "--epochs", "1", "--min-count", "1"]
    with TemporaryDirectory() as folder:
        text, model = Path(folder) / "text.txt", Path(folder) / "model"
        compiling_seconds(flags, folder)
        for times in (1, 10):
            write_text(text, args.words, times)
            command = [*MOTVEC, "train", text, "--tokenized", "-o", model, "--json", *flags]
            done = run(command, NUMBA_CACHE_DIR=folder)
            info, [epoch] = json.loads(done.output), re.findall(r"Epoch .* ([\d.]+ s)", done.notes)
            print(
                f"{info['training']['text_words']:,} words, {info['words']:,} distinct: "
                f"{done.seconds:.0f} s, {epoch} of them in the epoch; {done.megabytes:,.0f} MB, "
                f"{done.megabytes / matrices:.2f} times the two matrices",
                flush=True,
            )
            shutil.rmtree(model)


if __name__ == "__main__":
    main()
