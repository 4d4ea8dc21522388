"""Cut a document into passages of whole sentences. No character is lost or changed."""

import math
import re

PASSAGE_CHARACTERS = 1200  # about 200 words

_SENTENCE_CHARACTERS = 600
# A line, or up to a full stop. One in the first characters is likely that of "M." or "art.".
_SENTENCE = re.compile(r"(?=.)\s*+[^\n]{0,20}+(?:[^.!?\n]++|[.!?]++(?!\s))*+[.!?]*+\s*+", re.DOTALL)
_PIECE = re.compile(r".{1,400}(?:\s|\Z)|.{400}", re.DOTALL)


def passages_of(text: str) -> list[list[str]]:
    """The sentences of each passage. The passages have about the same length."""
    sentences = _SENTENCE.findall(text)
    if len(text) > _SENTENCE_CHARACTERS:
        sentences = [
            piece
            for whole in sentences
            for piece in (_PIECE.findall(whole) if len(whole) > _SENTENCE_CHARACTERS else [whole])
        ]
    if len(text) <= PASSAGE_CHARACTERS:
        return [sentences]
    length = len(text) / math.ceil(len(text) / PASSAGE_CHARACTERS)
    passages: dict[int, list[str]] = {}
    start = 0
    for sentence in sentences:
        passages.setdefault(int((start + len(sentence) / 2) / length), []).append(sentence)
        start += len(sentence)
    return list(passages.values())
