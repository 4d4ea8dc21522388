"""The French tokeniser in bulk, on whitespace-separated chunks.

Each chunk is tokenised alone, so a rule of `text.french` that looks across white space must also be
applied here, as `rejoin` is.
"""

from collections import Counter

import numpy as np

from motvec.text import french
from motvec.text.spelling import APOSTROPHES
from motvec.training.ids.interning import TOO_LONG_MARK

_ENDS_APOSTROPHE = np.isin(np.arange(256), [mark.encode()[-1] for mark in APOSTROPHES])
_LOWER_CASE = 0x20  # the bit that tells ASCII's small letters from its capitals
_CONTEXT_BYTES = 12  # bytes on each side of a space that `french.rejoin` may look at

_BATCH_CHUNKS = 128
_SEPARATOR = "ǂ"  # a letter, so the rules keep it as a word, and one that French text all but lacks


def rejoin(block: bytes) -> bytes:
    """`french.rejoin` for UTF-8, which decodes only the surroundings of a few spaces."""
    removed = [space for space in _candidate_spaces(block) if _is_removed(block, space)]
    bounds = zip([-1, *removed], [*removed, len(block)], strict=True)
    return b"".join(block[space + 1 : stop] for space, stop in bounds)


def _candidate_spaces(block: bytes) -> list[int]:
    """The spaces that may follow an apostrophe, and that come before "hu" or "un"."""
    data = np.frombuffer(block, np.uint8)
    lower = data | _LOWER_CASE
    first, second = lower[2:-1], lower[3:]
    fits = (first == ord("h")) & (second == ord("u")) | (first == ord("u")) & (second == ord("n"))
    before = np.flatnonzero(fits & (data[1:-2] == ord(" ")))
    spaces: list[int] = (before[_ENDS_APOSTROPHE[data[before]]] + 1).tolist()
    return spaces


def _is_removed(block: bytes, space: int) -> bool:
    before = block[max(0, space - _CONTEXT_BYTES) : space].rpartition(b" ")[2]
    after = block[space + 1 : space + 1 + _CONTEXT_BYTES].partition(b" ")[0]
    return " " not in french.rejoin((before + b" " + after).decode(errors="ignore"))


def tokenize_chunks(chunks: list[str], lowercase: bool) -> bytes:
    """A line of words for each chunk, after a TOO_LONG_MARK for each word that was dropped."""
    firsts = range(0, len(chunks), _BATCH_CHUNKS)
    return b"".join(_tokenize_batch(chunks[at : at + _BATCH_CHUNKS], lowercase) for at in firsts)


def _tokenize_batch(chunks: list[str], lowercase: bool) -> bytes:
    """One call of the tokeniser for many chunks, unless its output cannot be split back."""
    dropped: Counter[str] = Counter()
    words = french.words(
        f" {_SEPARATOR} ".join([*chunks, ""]), lowercase=lowercase, dropped=dropped
    )
    text = " ".join(words)
    if dropped or text.count(_SEPARATOR) != len(chunks):
        return b"".join(_tokenize_one(chunk, lowercase) for chunk in chunks)
    return text.replace(_SEPARATOR, "\n").encode()


def _tokenize_one(chunk: str, lowercase: bool) -> bytes:
    dropped: Counter[str] = Counter()
    words = french.words(chunk, lowercase=lowercase, dropped=dropped)
    return (TOO_LONG_MARK + b" ") * dropped.total() + f"{' '.join(words)}\n".encode()
