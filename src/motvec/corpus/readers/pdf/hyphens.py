"""Whether a hyphen at the end of a printed line is the word's own, or the layout's."""

import re
from collections import Counter

from motvec.corpus import lexicon
from motvec.text.french import CLITICS

_WORD = re.compile(r"\w+(?:-\w+)*")
_BROKEN = re.compile(r"(?<![\w-])(\w[\w-]*)[-‐\xad]$")
_AFTER_A_HYPHEN = re.compile(rf"t|mêmes?|{CLITICS}")


class Hyphens:
    def __init__(self, document: str) -> None:
        self._counts = Counter(_WORD.findall(re.sub(r"\w+[-‐\xad]\n\w+", " ", document.lower())))

    def before(self, line: str, following: str) -> str:
        """The line as it runs into the next: with a space, with its hyphen, or with neither."""
        broken = _BROKEN.search(line, max(0, len(line) - 80))
        if not broken or not (rest := _WORD.match(following)):
            return line[:-1] if broken and following.startswith("-") else f"{line} "
        is_own = line[-1] != "\xad" and self._is_compound(broken[1], rest[0])
        return line[:-1] + "-" * is_own

    def _is_compound(self, start: str, end: str) -> bool:
        """The document's own spelling decides, then the lexicon's, then the two parts."""
        left, right = start.rpartition("-")[2], end.partition("-")[0]
        spellings = [f"{start}-{end}".lower(), f"{start}{end}".lower()]
        with_hyphen, without = map(self._counts.__getitem__, spellings)
        if with_hyphen != without:
            return with_hyphen > without
        for is_known in (lexicon.is_common, lexicon.is_word):
            if is_known(spellings[0]) or is_known(left + right):
                return is_known(spellings[0])
        if not (left + right).isalpha() or (right.istitle() and not left.isupper()):
            return True
        is_word = lexicon.is_word(left)
        if _AFTER_A_HYPHEN.fullmatch(right):
            return is_word or left.endswith(("ez", "ons", "t"))
        is_long = (
            (len(left) > 2 or "-" in start or left == "mi") and len(right) > 3 and right != "ment"
        )
        return is_long and is_word and lexicon.is_common(right)
