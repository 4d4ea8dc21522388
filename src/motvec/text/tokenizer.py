"""The text settings that travel with a model, and the tokens that they give."""

import re
from collections import Counter
from dataclasses import dataclass
from typing import Literal

from motvec.errors import MotvecError
from motvec.text import french

# ASCII only: other tools' words may hold U+00A0 or U+2028.
_NOT_SPACE = re.compile(r"[^ \t\n\r\f\v]+")


@dataclass(frozen=True, kw_only=True)
class Tokenizer:
    """`french` applies motvec's rules; `whitespace` splits and changes nothing."""

    rules: Literal["french", "whitespace"] = "french"
    version: int = french.VERSION
    lowercase: bool = True

    def __post_init__(self) -> None:
        if self.rules not in ("french", "whitespace") or self.version != french.VERSION:
            raise MotvecError(
                f"This motvec has no tokeniser {self.rules!r} of version {self.version}. "
                "Upgrade motvec."
            )

    def __call__(self, text: str, dropped: Counter[str] | None = None) -> list[str]:
        if self.rules == "whitespace":
            return _NOT_SPACE.findall(text)
        return french.words(french.rejoin(text), lowercase=self.lowercase, dropped=dropped)


WHITESPACE = Tokenizer(rules="whitespace", lowercase=False)


def tokenize(text: str, *, keep_case: bool = False) -> list[str]:
    """Cut French text into the words that motvec trains on."""
    return Tokenizer(lowercase=not keep_case)(text)
