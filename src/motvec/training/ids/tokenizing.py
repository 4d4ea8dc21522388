"""Apply the French rules to much text, while showing them as little of it as can be."""

from collections import Counter

import numpy as np

from motvec.text import french
from motvec.text.spelling import APOSTROPHES
from motvec.training.ids.interning import TOO_LONG_MARK

_ENDS_APOSTROPHE = np.isin(np.arange(256), [mark.encode()[-1] for mark in APOSTROPHES])
_LOWER_CASE = 0x20  # the bit that tells ASCII's small letters from its capitals
_REACH = 12  # bytes on each side of a space that `french.rejoin` may look at

_BATCH_RUNS = 128
_DIVIDER = "ǂ"  # a letter, so the rules keep it as a word, and one that French text all but lacks


def rejoin(block: bytes) -> bytes:
    """`french.rejoin` for UTF-8, which decodes only the surroundings of a few spaces."""
    closed = [space for space in _suspect_spaces(block) if _is_closed(block, space)]
    bounds = zip([-1, *closed], [*closed, len(block)], strict=True)
    return b"".join(block[space + 1 : stop] for space, stop in bounds)


def _suspect_spaces(block: bytes) -> list[int]:
    """Those that may follow an apostrophe, and that come before the start of hui or un."""
    data = np.frombuffer(block, np.uint8)
    small = data | _LOWER_CASE
    first, second = small[2:-1], small[3:]
    fits = (first == ord("h")) & (second == ord("u")) | (first == ord("u")) & (second == ord("n"))
    before = np.flatnonzero(fits & (data[1:-2] == ord(" ")))
    spaces: list[int] = (before[_ENDS_APOSTROPHE[data[before]]] + 1).tolist()
    return spaces


def _is_closed(block: bytes, space: int) -> bool:
    before = block[max(0, space - _REACH) : space].rpartition(b" ")[2]
    after = block[space + 1 : space + 1 + _REACH].partition(b" ")[0]
    return " " not in french.rejoin((before + b" " + after).decode(errors="ignore"))


def cut(runs: list[str], lowercase: bool) -> bytes:
    """For each run a line of its words, after a mark for each that was dropped."""
    firsts = range(0, len(runs), _BATCH_RUNS)
    return b"".join(_cut_together(runs[at : at + _BATCH_RUNS], lowercase) for at in firsts)


def _cut_together(runs: list[str], lowercase: bool) -> bytes:
    """One call of the rules for many runs, unless it leaves in doubt which run gave what."""
    dropped: Counter[str] = Counter()
    words = french.words(f" {_DIVIDER} ".join([*runs, ""]), lowercase=lowercase, dropped=dropped)
    text = " ".join(words)
    if dropped or text.count(_DIVIDER) != len(runs):
        return b"".join(_cut_alone(run, lowercase) for run in runs)
    return text.replace(_DIVIDER, "\n").encode()


def _cut_alone(run: str, lowercase: bool) -> bytes:
    dropped: Counter[str] = Counter()
    words = french.words(run, lowercase=lowercase, dropped=dropped)
    return (TOO_LONG_MARK + b" ") * dropped.total() + f"{' '.join(words)}\n".encode()
