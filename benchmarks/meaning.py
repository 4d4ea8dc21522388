"""Sentence similarity, retrieval and classification, beside BM25, TF-IDF and model2vec.

python benchmarks/meaning.py DATA MODEL... [--simlex FILE] [--peers] [--derived]

DATA holds stsb-dev.csv, piaf/ and labour/ in BEIR's layout, and sib/{train,test}.csv. The peers
need `pip install 'model2vec[distill]'`.
"""

import argparse
import csv
import re
import unicodedata
from pathlib import Path
from statistics import mean
from tempfile import TemporaryDirectory

import bm25s
import numpy as np
from scipy.stats import spearmanr
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegressionCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.svm import LinearSVC
from Stemmer import Stemmer

import motvec
from motvec.evaluation.data.beir import read_retrieval_set
from motvec.evaluation.data.sentence_pairs import read_sentence_pairs
from motvec.evaluation.retrieval import ndcg
from motvec.text.spelling import fold_accents

SYNONYMS = Path(__file__).with_name("synonyms.txt")
PARAPHRASE = "sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2"


class Sets:
    def __init__(self, folder):
        pairs = read_sentence_pairs(folder / "stsb-dev.csv").rated
        self.firsts, self.seconds, self.ratings = map(list, zip(*pairs, strict=True))
        self.searches = [read_retrieval_set(folder / name) for name in ("piaf", "labour")]
        self.train, self.test = (labelled(folder / "sib" / f"{n}.csv") for n in ("train", "test"))

    def sts(self, embed):
        return spearmanr((embed(self.firsts) * embed(self.seconds)).sum(axis=1), self.ratings)[0]

    def retrieval(self, score, typed=str):
        """`score` gives a row for each query, and a column for each document."""
        return [
            mean(map(ndcg, score(list(map(typed, data.queries)), data.documents), data.relevant))
            for data in self.searches
        ]

    def scores(self, embed, typed=str):
        """The classifier's regularisation is chosen by cross-validation on the training texts."""
        found = self.retrieval(lambda queries, texts: embed(queries) @ embed(texts).T, typed)
        regression = LogisticRegressionCV(Cs=np.logspace(-3, 0, 4), max_iter=500)
        model = make_pipeline(StandardScaler(), regression).fit(embed(self.train[0]), self.train[1])
        return [self.sts(embed), *found, model.score(embed(self.test[0]), self.test[1])]


def labelled(path):
    with path.open(encoding="utf-8", newline="") as file:
        return list(map(list, zip(*list(csv.reader(file))[1:], strict=True)))


def without_accents(text):
    return re.sub("[\u0300-\u036f]", "", unicodedata.normalize("NFD", text))


def show(name, scores, note=""):
    cells = ("" if score is None else f"{100 * score:.1f}" for score in scores)
    print(f"{name:<42}", *(f"{cell:>7}" for cell in cells), note, flush=True)


def on_words(vectors, simlex):
    """Of ten neighbours: how many are listed synonyms, and how many share four first letters."""
    rows = [line.split() for line in SYNONYMS.read_text("utf-8").splitlines() if line[0] != "#"]
    near = [(row, dict(vectors.similar(row[0]))) for row in rows]
    synonyms = mean(len(found.keys() & set(row)) for row, found in near)
    alike = mean(
        sum(fold_accents(word)[:4] == fold_accents(row[0])[:4] for word in found)
        for row, found in near
    )
    rated = motvec.evaluate(vectors, pairs=simlex)["models"][0]["pairs"]
    rho = "".join(f", fr-simlex {result['spearman']:.3f}" for result in rated)
    return f"{synonyms:.2f} synonyms, {alike:.2f} look-alikes{rho}"


def derived(vectors, sets, folder):
    from model2vec import StaticModel
    from sentence_transformers import SentenceTransformer

    show("  queries without accents", sets.scores(vectors.embed, without_accents))
    adapted = motvec.adapt(vectors, sets.searches[1].documents, threads=1)
    show("  adapted to labour's documents", sets.scores(adapted.embed))
    motvec.shrink(adapted, folder / "half", words=len(adapted) // 2, dtype="int8")
    show("  then half its words, in int8", sets.scores(motvec.load(folder / "half").embed))
    vectors.save(export := folder / "export", format="model2vec")
    show("  exported, in model2vec", sets.scores(StaticModel.from_pretrained(export).encode))
    show(
        "  exported, in sentence-transformers", [sets.sts(SentenceTransformer(str(export)).encode)]
    )


def by_bm25(queries, texts):
    settings = {"stopwords": "fr", "stemmer": Stemmer("french"), "show_progress": False}
    (index := bm25s.BM25()).index(bm25s.tokenize(texts, **settings), show_progress=False)
    asked = bm25s.tokenize(queries, return_ids=False, **settings)
    return [index.get_scores(words or ["?"]) for words in asked]


def peers(sets):
    from model2vec.distill import distill
    from sentence_transformers import SentenceTransformer

    def tfidf():
        return TfidfVectorizer(analyzer="char_wb", ngram_range=(3, 5), sublinear_tf=True)

    def by_characters(queries, texts):
        fitted = tfidf().fit(texts)
        return (fitted.transform(queries) @ fitted.transform(texts).T).toarray()

    rows = tfidf().fit(sets.firsts + sets.seconds).transform
    cosines = np.ravel(rows(sets.firsts).multiply(rows(sets.seconds)).sum(axis=1))
    accuracy = make_pipeline(tfidf(), LinearSVC()).fit(*sets.train).score(*sets.test)
    rho = spearmanr(cosines, sets.ratings)[0]
    show("TF-IDF on characters", [rho, *sets.retrieval(by_characters), accuracy])
    show("BM25", [None, *sets.retrieval(by_bm25)])
    teacher = SentenceTransformer(PARAPHRASE)
    show("MiniLM", sets.scores(lambda texts: teacher.encode(texts, normalize_embeddings=True)))
    show("model2vec's distill of it", sets.scores(distill(PARAPHRASE, pca_dims=256).encode))


def main():
    parser = argparse.ArgumentParser(description=__doc__.partition("\n")[0])
    parser.add_argument("data", type=Path)
    parser.add_argument("models", nargs="*")
    parser.add_argument("--simlex", type=Path)
    parser.add_argument("--peers", action="store_true")
    parser.add_argument(
        "--derived", action="store_true", help="adapt, shrink and export each model"
    )
    arguments = parser.parse_args()
    sets = Sets(arguments.data)
    print(" " * 42, *(f"{name:>7}" for name in ("stsb", "piaf", "labour", "sib")))
    for name in arguments.models:
        vectors = motvec.load(name)
        show(name, sets.scores(vectors.embed), on_words(vectors, arguments.simlex))
        if arguments.derived:
            with TemporaryDirectory() as folder:
                derived(vectors, sets, Path(folder))
    if arguments.peers:
        peers(sets)


if __name__ == "__main__":
    main()
