"""Where the time of a word goes in CBOW, on one thread, and how far that is from memory's limit.

The kernel is set beside itself on rows that all stay in the cache, and beside a loop that does
nothing but read and write the rows that each word brings: its input, its output and one negative.
"""

import argparse
import time
from collections import defaultdict
from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from numba import njit

from measuring import machine
from motvec.training.ids.encoding import encode
from motvec.training.settings import TrainingSettings
from motvec.training.sources import open_training_text
from motvec.training.vocabulary import choose_vocabulary
from motvec.training.word2vec.examples import AHEAD, draw_examples
from motvec.training.word2vec.model import Word2Vec
from motvec.training.word2vec.subwords import axpby

JOBS, SPANS, RATES = 60, 256, (0.02, 0.02)


@njit
def touch(inputs: Any, outputs: Any, words: Any, negatives: Any, lengths: int) -> None:
    for at in range(lengths):
        for matrix, rows in ((inputs, words), (outputs, words), (outputs, negatives)):
            axpby(matrix, rows[at], 0.5, rows[at], 0.5, rows[at + AHEAD])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("tokens", type=Path, help="what tokens.py wrote")
    parser.add_argument("--window", type=int, default=5)
    args = parser.parse_args()
    print(machine())
    settings = TrainingSettings(window=args.window, tokenized=True)
    random = np.random.default_rng(0)
    times = defaultdict(list)

    def timed(name: str, function: Any, *arguments: Any) -> Any:
        start = time.perf_counter()
        result = function(*arguments)
        times[name].append(time.perf_counter() - start)
        return result

    with (
        TemporaryDirectory() as folder,
        encode(open_training_text(args.tokens), settings.tokenizer, Path(folder)) as encoded,
    ):
        vocabulary = choose_vocabulary(encoded, settings)
        model, lengths = Word2Vec(encoded, vocabulary, settings, 1), []
        model.init_weights()
        matrices = [model.matrices[name].for_thread(0, 1).matrix for name in ("inputs", "outputs")]
        for job in range(JOBS):  # each measure gets text of its own, which no cache has seen
            ids = timed("reading ids", encoded.read, random.choice(encoded.spans, SPANS))
            examples = timed("drawing", draw_examples, ids, vocabulary.tables, settings, random)
            words, negatives = examples.words, examples.negatives
            lengths.append(examples.length)
            if job % 3 == 0:
                timed("the kernel", model.train_examples, examples, RATES, 0)
            elif job % 3 == 1:
                timed("memory alone", touch, *matrices, words, negatives, examples.length)
            else:
                cached = examples._replace(words=words % 128, negatives=negatives % 128)
                timed("the kernel, all in the cache", model.train_examples, cached, RATES, 0)
    for name, seconds in times.items():
        print(f"{name}: {1e9 * median(seconds) / median(lengths):.0f} ns a word")


if __name__ == "__main__":
    main()
