"""How a phrase is spelt as one word: `carte_grise`."""

from collections.abc import Iterable, Sequence

from motvec.text.function_words import FUNCTION_WORDS

_GRAMMAR = {piece for word in FUNCTION_WORDS for piece in word.split("'")}


def spell_phrase(words: Sequence[str]) -> str:
    """An elision needs no underscore, unless it would be the only one: every phrase has one."""
    spaced = "_".join(words)
    closed = "".join(word if word.endswith("'") else f"{word}_" for word in words[:-1]) + words[-1]
    return closed if "_" in closed else spaced


def phrases_in(words: Iterable[str]) -> list[str]:
    """The words of a vocabulary that stand for several words of running text, in its order.

    A stray `de_la`, from a file name in the training text, must not swallow every "de la".
    """
    return [
        word
        for word in words
        if ("_" in word or " " in word)
        and all(pieces := word.replace(" ", "_").split("_"))
        and not _GRAMMAR.issuperset(" ".join(pieces).lower().replace("'", " ").split())
    ]


def is_phrase(typed: str) -> bool:
    """Whether a query holds several words."""
    return len(typed.split()) > 1
