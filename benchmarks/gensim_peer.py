"""gensim's side of the benchmarks, as a process of its own."""

import json
import sys
import time

from gensim.models import KeyedVectors, Word2Vec


def train(tokens: str, output: str, settings: str) -> None:
    """In `corpus_file` mode, gensim's fastest."""
    model = Word2Vec(corpus_file=tokens, **json.loads(settings))
    model.wv.save_word2vec_format(output, binary=True)


def analogies(path: str, questions: str) -> None:
    vectors = KeyedVectors.load_word2vec_format(path, binary=True)
    start = time.perf_counter()
    _, sections = vectors.evaluate_word_analogies(questions)
    seconds = time.perf_counter() - start
    correct, wrong = len(sections[-1]["correct"]), len(sections[-1]["incorrect"])
    print(json.dumps({"seconds": seconds, "answered": correct + wrong, "correct": correct}))


if __name__ == "__main__":
    {"train": train, "analogies": analogies}[sys.argv[1]](*sys.argv[2:])
