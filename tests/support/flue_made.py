"""Small French data sets in FLUE's official layouts, with vectors from which they can be learnt."""

import random
from dataclasses import replace
from xml.sax.saxutils import escape, quoteattr

import numpy as np

import motvec
from motvec.evaluation.flue import settings

GOOD = ["superbe", "excellent", "magnifique", "génial", "émouvant", "réussi"]
BAD = ["nul", "ennuyeux", "décevant", "médiocre", "raté", "pénible"]
THINGS = ["livre", "film", "disque", "roman", "récit", "concert", "spectacle", "album"]
OTHERS = ["un", "ce", "est", "et", "le", "l'", "pas", "peut-être", "avocat", "plaide", "mûrit"]
LAWYER, FRUIT, BOOK = "lawyer%1:18:00::", "avocado%1:13:00::", "book%1:10:00::"
INDEX = (
    f"attorney%1:18:00:: 10249950 1 9\n{FRUIT} 07764847 1 1\n{BOOK} 06410904 1 46\n"
    f"{LAWYER} 10249950 1 21\nplead%2:41:00:: 10249950 2 3\n"
)


def vectors(informed=True, dim=16):
    """In informed vectors, the words of praise are alike, and so are those of blame."""
    words = GOOD + BAD + THINGS + OTHERS
    matrix = np.random.default_rng(0).normal(size=(len(words), dim))
    if informed:
        matrix[: len(GOOD), :4] += 4
        matrix[len(GOOD) : len(GOOD + BAD), :4] -= 4
        return motvec.Vectors(words, matrix)
    return motvec.Vectors(THINGS + OTHERS, matrix[len(GOOD + BAD) :])


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, "utf-8")
    return path


def reviews(count, seed):
    draw = random.Random(seed)
    for number in range(count):
        adjective = draw.choice(GOOD if number % 2 else BAD)
        text = f"Ce {draw.choice(THINGS)} est {adjective}, n° {seed}{number}."
        yield text + " Un livre." * draw.randrange(3), 5 if number % 2 else 1


def write_reviews(path, rated):
    items = (f"<item><rating>{r}.0</rating><text>{escape(t)}</text></item>" for t, r in rated)
    return write(path, f'<?xml version="1.0" encoding="utf-8"?>\n<items>{"".join(items)}</items>')


def write_cls(root, domains=("books", "dvd", "music")):
    """Of each domain's 60 test reviews, 4 stand in train."""
    for seed, domain in enumerate(domains, 1):
        folder, train = root / "cls-acl10-unprocessed/fr" / domain, list(reviews(80, seed))
        write_reviews(folder / "train.review", train)
        write_reviews(folder / "test.review", [*reviews(56, seed + 10), *train[:4]])


def pairs(count, seed, labels):
    draw = random.Random(seed)
    for number in range(count):
        thing, kind = draw.choice(THINGS), number % len(labels)
        verdict = [draw.choice(GOOD), draw.choice(BAD), "peut-être un roman"][kind]
        yield (
            f"Ce {thing} {seed}{number} est {draw.choice(GOOD)}.",
            f"Il est {verdict}.",
            labels[kind],
        )


def tsv(rows):
    return "".join("\t".join(map(str, row)) + "\n" for row in rows)


def write_pawsx(root, train=True):
    parts = {"dev_2k": 50, "test_2k": 40} | ({"translated_train": 80} if train else {})
    for name, count in parts.items():
        rows = [(n, *pair) for n, pair in enumerate(pairs(count, count, "10"))]
        write(
            root / f"x-final/fr/{name}.tsv", tsv([("id", "sentence1", "sentence2", "label"), *rows])
        )


def write_xnli(root):
    train = pairs(90, 1, ["entailment", "contradictory", "neutral"])
    write(
        root / "XNLI-MT-1.0/multinli/multinli.train.fr.tsv",
        tsv([("premise", "hypo", "label"), *train]),
    )
    for part, count in (("dev", 30), ("test", 45)):
        rows = [("language", "gold_label", "sentence1_parse", "sentence1", "sentence2", "genre")]
        for a, b, label in pairs(count, count, ["entailment", "contradiction", "neutral"]):
            rows += [("en", label, "", "It is.", "It is not.", "x"), ("fr", label, "", a, b, "x")]
        write(root / f"XNLI-1.0/xnli.{part}.tsv", tsv(rows))


def senses(count, seed):
    """Only the verb tells an avocat's sense. Two in three plead."""
    for number in range(count):
        verb, key = ("plaide", LAWYER) if number % 3 else ("mûrit", FRUIT)
        words = [("L'", ""), ("avocat", key), (verb, ""), (f"{seed}{number}", "")]
        yield words + [("et", ""), ("le", ""), ("livre", BOOK)] * (number % 2)


def write_ufsac(path, sentences):
    def word(form, keys):
        return (
            f"<word surface_form={quoteattr(form)}{f' wn30_key={quoteattr(keys)}' * bool(keys)} />"
        )

    body = "".join(f"<sentence>{''.join(word(*w) for w in s)}</sentence>\n" for s in sentences)
    return write(path, f"<corpus><document><paragraph>\n{body}</paragraph></document></corpus>")


def write_nsd(root):
    for seed, name in enumerate(["semcor", "wngt", "semeval2013task12"], 1):
        write_ufsac(root / f"nsd/{name}.fr.xml", senses(30 if seed == 3 else 45, seed))
    write(root / "WordNet-3.0/dict/index.sense", INDEX)


def write_all(root):
    for make in (write_cls, write_pawsx, write_xnli, write_nsd):
        make(root)
    questions = [
        (a, b, c, d)
        for a, b in zip(GOOD, BAD, strict=True)
        for c, d in zip(GOOD, BAD, strict=True)
        if a != c
    ]
    questions += [("livre", "film", thing, "concert") for thing in THINGS[2:5]]
    write(root / "questions-words-fr.txt", ": contraires\n" + tsv(questions))
    return root


def shrink_presets(monkeypatch, **changes):
    """The `cpu` preset, for data sets this small."""
    small = {"width": 16, "hidden": 16, "batch": 16, "epochs": 3, "learning_rates": (0.02,)}
    presets = {
        task: replace(usual, **small | {"input_dropout": 0.1, "word_dropout": 0.02} | changes)
        for task, usual in settings.PRESETS["cpu"].items()
    }
    monkeypatch.setitem(settings.PRESETS, "cpu", presets)
