"""A small French text whose words fall into topics, so that a test knows what must be learnt."""

import json
import random

TOPICS = {
    "animals": ["chat", "chien", "cheval", "lapin", "mouton", "renard", "bœuf", "canard"],
    "food": ["pain", "fromage", "gâteau", "poisson", "potage", "rôti", "jambon", "beurre"],
    "trades": ["boulanger", "médecin", "facteur", "maçon", "notaire", "plombier", "juge", "marin"],
}
_FRAMES = {
    "animals": "Dans le pré, le {} court après le {} et dort près du {} depuis {} jours.",
    "food": "À table, nous mangeons du {} avec du {} puis encore du {} pour {} euros.",
    "trades": "Au village, le {} travaille chez le {} et paie le {} toutes les {} semaines.",
}


def sentences(count=3000, seed=0):
    """Distinct sentences; the number in each is too rare to get a vector."""
    draw = random.Random(seed)
    topics = draw.choices(list(TOPICS), k=count)
    return [_FRAMES[t].format(*draw.sample(TOPICS[t], 3), n + 2) for n, t in enumerate(topics)]


def write(path, count=3000, seed=0):
    path.write_text("".join(f"{line}\n" for line in sentences(count, seed)), "utf-8")
    return path


def write_retrieval_set(folder):
    """A document for each topic, and a query for each word, which no document holds."""
    (folder / "qrels").mkdir(parents=True)
    documents = {topic: " ".join(words[:4]) for topic, words in TOPICS.items()}
    queries = {word: topic for topic, words in TOPICS.items() for word in words[4:]}
    for name, texts in (("corpus", documents), ("queries", {word: word for word in queries})):
        rows = (json.dumps({"_id": key, "text": text}) + "\n" for key, text in texts.items())
        (folder / f"{name}.jsonl").write_text("".join(rows), "utf-8")
    judged = "".join(f"{word}\t{topic}\t1\n" for word, topic in queries.items())
    (folder / "qrels" / "test.tsv").write_text(f"query-id\tcorpus-id\tscore\n{judged}", "utf-8")
    return folder


def has_learnt(vectors):
    """Whether each word's three nearest, among the topics' words, are of its own topic."""
    known = [word for words in TOPICS.values() for word in words]
    return all(
        set(sorted(known, key=lambda other: -vectors.similarity(word, other))[:4]) <= set(words)
        for words in TOPICS.values()
        for word in words
    )
