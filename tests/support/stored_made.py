"""Store a small folder of each format: `python tests/stored_made.py tests/stored/vN`.

Run it once for each new format version. What it made before is never made again.
"""

import json
import shutil
import socket
import sys
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from unittest.mock import patch

import motvec
import topics
from motvec.training.word2vec.model import Word2Vec
from sites import Site, page

URL = "http://village.test/"
PAGES = 12
CRAWLED = 8  # of them, so that the frontier has work left
TRAINING = {"dim": 16, "sample": 0, "epochs": 12, "min_count": 5, "threads": 1}
WORDS = ["chat", "Bœuf", "boeuf", "fromage"]
UNSEEN = "boulangers"
SENTENCE = "Aujourd'hui, le Chat dort près du facteur."


@contextmanager
def village():
    """A site that answers at URL, whatever its port on loopback."""
    lines, paths = topics.sentences(40 * PAGES), ["/", *(f"/{n}" for n in range(1, PAGES))]
    site = Site({p: page("</p><p>".join(lines[n::PAGES]), paths) for n, p in enumerate(paths)})
    found = socket.getaddrinfo(*site.server_address, type=socket.SOCK_STREAM)
    with site, patch("socket.getaddrinfo", return_value=found):
        try:
            yield site
        finally:
            site.shutdown()


def answers(vectors):
    return {
        "words": list(vectors.words),
        "counts": vectors.counts.tolist(),
        "matrix": vectors.matrix.tolist(),
        "found": [vectors.resolve(word) for word in WORDS],
        "unseen": vectors[UNSEEN].tolist(),
        "sentence": vectors.embed(SENTENCE).tolist(),
    }


def _interrupted(corpus, folder):
    jobs, real = count(), Word2Vec.train_job

    def train_job(self, job):
        if next(jobs) == 20:
            raise KeyboardInterrupt
        return real(self, job)

    with patch.object(Word2Vec, "train_job", train_job), suppress(KeyboardInterrupt):
        motvec.train(corpus, folder, algorithm="cbow", checkpoint_every=0, **TRAINING)


def make(folder):
    folder.mkdir(parents=True)
    with village():
        options = {"delay": 0, "contact": "a@example.org", "max_pages": CRAWLED, "workers": 1}
        built = motvec.build(URL, folder / "build", algorithm="cbow", **options, **TRAINING)
    motvec.train(built.corpus, folder / "ngrams", **TRAINING)
    motvec.shrink(folder / "ngrams", folder / "int8", dtype="int8")
    motvec.shrink(folder / "ngrams", folder / "float16", dtype="float16")
    motvec.pack(folder / "int8", folder / "village.motvec", licence="MIT")
    _interrupted(built.corpus, folder / "stopped")
    for cache in list(folder.rglob("cache")):
        shutil.rmtree(cache)
    for lock in list(folder.rglob(".lock")):
        lock.unlink()
    expected = {
        "documents": [[d.id, d.url, d.text] for d in built.corpus],
        "plain": built.vectors.matrix.tolist(),
        **{name: answers(motvec.load(folder / name)) for name in ("ngrams", "int8", "float16")},
    }
    (folder / "expected.json").write_text(json.dumps(expected, ensure_ascii=False), "utf-8")


if __name__ == "__main__":
    make(Path(sys.argv[1]))
