"""`classify` against TF-IDF with a linear model, and against fastText's `supervised`.

python benchmarks/classify.py MODEL CLS SIB --fasttext OTHER_VENV/bin/python

CLS holds a folder for each domain, and SIB holds train.csv and test.csv. Each peer is given the
best of its settings on the test set itself, which flatters it.
"""

import argparse
import json
import subprocess
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

import motvec
from meaning import labelled
from motvec.tasks.classify.labelled import read_reviews

TERMS = [{}, {"ngram_range": (1, 2)}, {"analyzer": "char_wb", "ngram_range": (2, 5)}]
# With under ten threads, fastText 0.9.3 leaves some of its matrix unset.
FASTTEXT = """
import sys, fasttext
print([
    fasttext.train_supervised(
        sys.argv[1], epoch=epochs, lr=1.0, bucket=500_000, thread=10, verbose=0, **terms
    ).test(sys.argv[2])[1]
    for epochs in (10, 50)
    for terms in ({}, {"wordNgrams": 2}, {"minn": 3, "maxn": 5})
])
"""


def by_tfidf(train, test):
    scores = []
    for terms in TERMS:
        fitted = TfidfVectorizer(sublinear_tf=True, **terms).fit(train[0])
        known, new = fitted.transform(train[0]), fitted.transform(test[0])
        scores += [LinearSVC(C=c).fit(known, train[1]).score(new, test[1]) for c in (0.3, 1, 10)]
    return max(scores)


def by_fasttext(python, *parts):
    with TemporaryDirectory() as folder:
        paths = [Path(folder, name) for name in ("train", "test")]
        for path, (texts, labels) in zip(paths, parts, strict=True):
            words = (" ".join(motvec.tokenize(text)) for text in texts)
            lines = list(map("__label__{} {}\n".format, labels, words))
            path.write_text("".join(np.random.default_rng(0).permutation(lines)), "utf-8")
        return max(json.loads(subprocess.check_output([python, "-c", FASTTEXT, *paths])))


def by_motvec(vectors, train, test):
    """The accuracy, that which cross-validation foretold, and the expected calibration error."""
    classifier = motvec.train_classifier(vectors, *train)
    labels, confidences = map(np.array, zip(*classifier.predict(test[0]), strict=True))
    gaps = np.bincount((confidences * 10).astype(int), confidences - (labels == test[1]))
    return np.mean(labels == test[1]), classifier.info()["accuracy"], abs(gaps).sum() / len(labels)


def few(examples, count, seed):
    texts, labels = map(np.array, examples)
    draw = np.random.default_rng(seed)
    own = [draw.permutation(np.flatnonzero(labels == each))[:count] for each in np.unique(labels)]
    return texts[np.concatenate(own)].tolist(), labels[np.concatenate(own)].tolist()


def reviews(path):
    return list(zip(*(each for each in read_reviews(path) if isinstance(each, tuple)), strict=True))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("model")
    parser.add_argument("cls", type=Path)
    parser.add_argument("sib", type=Path)
    parser.add_argument("--fasttext", help="a Python that has it")
    arguments = parser.parse_args()
    vectors, python = motvec.load(arguments.model), arguments.fasttext
    train, test = (labelled(arguments.sib / f"{name}.csv") for name in ("train", "test"))
    tasks = {
        domain.name: [[reviews(domain / f"{name}.review") for name in ("train", "test")]]
        for domain in sorted(arguments.cls.iterdir())
    }
    tasks |= {"sib": [(train, test)], "sib, 20": [(few(train, 20, s), test) for s in range(5)]}
    print(" " * 8, *(f"{n:>9}" for n in ("motvec", "foretold", "ECE", "TF-IDF", "fastText")))
    for name, runs in tasks.items():
        scores = [
            [*by_motvec(vectors, *run), by_tfidf(*run), python and by_fasttext(python, *run)]
            for run in runs
        ]
        print(f"{name:<8}", *(f"{100 * x:9.1f}" for x in np.array(scores, float).mean(axis=0)))


if __name__ == "__main__":
    main()
