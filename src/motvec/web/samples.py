"""Sample queries that a model can answer, for the page's empty states."""

from collections.abc import Sequence

_MAX_RANK = 100_000  # a word rarer than this makes a poor first impression
_WORDS = ("paris", "fromage", "liberté", "médecin", "rouge", "marcher", "rivière", "avocat")
_PAIRS = ("chat chien", "voiture automobile", "chaud froid", "fromage liberté")
_ANALOGIES = (
    "homme roi femme",
    "france paris italie",
    "cheval chevaux journal",
    "manger mangé dormir",
)


def samples(words: Sequence[str]) -> dict[str, list[list[str]]]:
    """Everyday words where the model has them, and otherwise some of its own."""
    known = {word.lower() for word in words[:_MAX_RANK]}
    single, pairs, analogies = (
        [query for query in map(str.split, queries) if known.issuperset(query)]
        for queries in (_WORDS, _PAIRS, _ANALOGIES)
    )
    own = [word for word in words[:1000] if word.isalpha() and len(word) > 5] or words[:1000]
    single += [[word] for word in own[:: max(1, len(own) // len(_WORDS))] if [word] not in single]
    return {"words": single[: len(_WORDS)], "pairs": pairs, "analogies": analogies}
