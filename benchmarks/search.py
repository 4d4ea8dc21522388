"""Search against bm25s: the quality on retrieval sets, or the speed and memory on many passages.

python benchmarks/search.py quality MODEL SET...
python benchmarks/search.py speed MODEL TEXT... [--passages 100000] [--rounds 3]
"""

import argparse
import json
import random
import re
import sys
import time
from itertools import chain, islice
from pathlib import Path
from statistics import mean, median
from tempfile import TemporaryDirectory

import numpy as np

import motvec

PASSAGE_WORDS = 50
QUERIES = 300
PEER = """
import json, sys, bm25s, Stemmer
texts = [json.loads(line)["text"] for line in open(sys.argv[1])]
tokens = bm25s.tokenize(texts, stopwords="fr", stemmer=Stemmer.Stemmer("french"))
(index := bm25s.BM25()).index(tokens)
index.save(sys.argv[2])
"""


def with_a_slip(query, draw):
    """One letter of its longest word is lost."""
    word = max(re.findall(r"[^\W\d]+", query), key=len, default="")
    at = draw.randrange(len(word)) if len(word) > 5 else len(word)
    return query.replace(word, word[:at] + word[at + 1 :], 1)


def quality(model, folders):
    from meaning import by_bm25, without_accents
    from motvec.evaluation.data.beir import read_retrieval_set
    from motvec.evaluation.retrieval import ndcg

    def by_search(queries, texts):
        index = motvec.build_index(model, dict(enumerate(texts)))
        scores = np.full((len(queries), len(texts)), -1.0)
        for row, query in zip(scores, queries, strict=True):
            for hit in index.search(query):
                row[int(hit.id)] = hit.score
        return scores

    sets, draw = list(map(read_retrieval_set, folders)), random.Random(0)
    forms = {
        "as typed": str,
        "no accents": without_accents,
        "a slip": lambda q: with_a_slip(q, draw),
    }
    print(" " * 20, *(f"{data.name:>7}" for data in sets), "   mean")
    for form, typed in forms.items():
        asked = [list(map(typed, data.queries)) for data in sets]
        for name, score in {"search": by_search, "bm25s": by_bm25}.items():
            found = [
                mean(map(ndcg, score(queries, data.documents), data.relevant))
                for queries, data in zip(asked, sets, strict=True)
            ]
            print(f"{name + ', ' + form:<20}", *(f"{100 * x:7.1f}" for x in [*found, mean(found)]))


def write_passages(texts, count, path):
    """From each text in turn. Returns queries: a few words of some passages."""
    from xopen import xopen

    def passages(text):
        with xopen(text, encoding="utf-8") as file:
            words = chain.from_iterable(map(str.split, file))
            while passage := " ".join(islice(words, PASSAGE_WORDS)):
                yield passage

    def in_turn(streams):
        while found := list(filter(None, (next(stream, None) for stream in streams))):
            yield from found

    queries, every = [], chain.from_iterable(in_turn(list(map(passages, texts))) for _ in range(99))
    with path.open("w") as file:
        for number, text in enumerate(islice(every, count)):
            print(json.dumps({"id": number, "text": text}), file=file)
            queries += [" ".join(text.split()[10:18])] * (number % (count // QUERIES) == 0)
    return queries


def time_queries(folder, path):
    index, seconds = motvec.load_index(folder), []
    for query in json.loads(path.read_text()):
        start = time.perf_counter()
        index.search(query)
        seconds.append(time.perf_counter() - start)
    print(median(seconds))


def exact_product(count, dim):
    matrix, seconds = np.full((count, dim), 0.5, np.float32), []
    for _ in range(50):
        start = time.perf_counter()
        matrix @ matrix[0]
        seconds.append(time.perf_counter() - start)
    return median(seconds)


def speed(model, texts, count, rounds):
    from measuring import MOTVEC, machine, run

    print(machine())
    with TemporaryDirectory() as name:
        source, asked, index = (Path(name, each) for each in ("texts.jsonl", "queries", "index"))
        asked.write_text(json.dumps(write_passages(texts, count, source)))
        ours = [*MOTVEC, "index", model, source, "-o", index]
        peer = [sys.executable, "-c", PEER, source, Path(name, "bm25s")]
        runs = [(run(ours), run(peer)) for _ in range(rounds)]
        seconds = [median(done.seconds for done in own) for own in zip(*runs, strict=True)]
        for tool, own, took in zip(("motvec", "bm25s"), runs[0], seconds, strict=True):
            print(f"{tool}: {took:.1f} s ({took / seconds[1]:.2f}), {own.megabytes:.0f} MB")
        size = sum(file.stat().st_size for file in index.rglob("*")) / 1e6
        done = run([sys.executable, __file__, "queries", index, asked])
        product = exact_product(count, motvec.load(model).dim)
        print(
            f"query: {1e3 * float(done.output):.1f} ms ({float(done.output) / product:.2f} of an "
            f"exact product), {done.megabytes:.0f} MB; the index takes {size:.0f} MB"
        )


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("what", choices=["quality", "speed", "queries"])
    parser.add_argument("model")
    parser.add_argument("paths", nargs="+", type=Path)
    parser.add_argument("--passages", type=int, default=100_000)
    parser.add_argument("--rounds", type=int, default=3)
    arguments = parser.parse_args()
    if arguments.what == "quality":
        quality(motvec.load(arguments.model), arguments.paths)
    elif arguments.what == "speed":
        speed(arguments.model, arguments.paths, arguments.passages, arguments.rounds)
    else:
        time_queries(arguments.model, *arguments.paths)
