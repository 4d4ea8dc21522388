"""The rules that cut French into words.

Models record VERSION. A change that gives any text other tokens needs a new version, with the
old rules kept for the models that name it.
"""

import re
from collections import Counter
from collections.abc import Iterator

from motvec.text.spelling import APOSTROPHES, normalize

VERSION = 1
MAX_LETTERS = 50  # the longest name of a French commune has 45
EMAIL_PATTERN = r"[\w.+-]{1,64}@[\w-]{1,63}(?:\.[\w-]{1,63})+"

URL = re.compile(r"(?<![^\W_])(?:(?:https?|ftp)://|www\.)\S+", re.IGNORECASE)
_EMAIL = re.compile(EMAIL_PATTERN)
_THOUSANDS = re.compile(r"[\xa0\u202f\u2009](?<=\d.)(?<!\d{4}.)(?=\d{3}(?!\d))")
_LETTERS = r"[^\W_][\w\u0300-\u036f]*"
_END = r"(?![^\W_ʼ]|[\u0300-\u036f])"  # of a word not yet normalised; Unicode calls ʼ a letter
_RUN = re.compile(
    rf"{_LETTERS}(?:(?:['·-]|(?<=\d)[.,](?=\d)){_LETTERS})*'?|<(?:url|email|phone)>|[%€$£]"
)
ELISION = re.compile(
    r"(?:[cçdjlmnsty]|(?:jus|lors|puis|quoi)?qu)'|presqu'(?![îi]le)|quelqu'(?!une?(?![^\W_]))",
    re.IGNORECASE,
)
CLITICS = "je|tu|ils?|elles?|on|[nv]ous|ce|[mt]oi|lui|leur|les?|l[aà]|y|en|ci"
# The t of a-t-il is only there for the ear, and is left out.
_CLITIC = re.compile(
    r"(.+?)-(?:t[-'](ils?|elles?|on)"
    rf"|((?<=est-ce-)qu.*|[mt][-']en|[mt]'y|{CLITICS}))",
    re.IGNORECASE,
)
_HYPHEN_FOR_APOSTROPHE = re.compile(r"(?<=^[mtMT])-")  # va-t-en
_RANGE = re.compile(r"\d+(?:-\d+)+")
# Words that only look like an elision, or like a word with its clitic.
WHOLE = re.compile(
    r"c'est-à-dire|n'djam[eé]na|m'as-tu-vu|qu'en-dira-t-on|rendez-vous|garde-à-vous|shangri-la"
    r"|chez-(?:[mt]oi|[nv]ous)|(?:sur|non)-moi|(?:celui|ceux|celles?|jusque|par|de)-(?:ci|là)",
    re.IGNORECASE,
)
# Most runs are a word amid punctuation, and need none of the rules above.
_PLAIN = re.compile(
    r"[«(\"\xa0]*(?:([cdjlmnst]|qu)['’])?([a-zàâçèéêëîïôùûüœ]{1,40})[.,;:!?…»)\"\xa0]*"
)
_UNUSUAL = re.compile("oe|www|djam")
_PLAIN_OR_NOT = re.compile(rf"(?:(?![^ ]*?(?:{_UNUSUAL.pattern})){_PLAIN.pattern}|[^ ]*) ")
_SPACED = re.compile(
    rf"([{APOSTROPHES}]) (?i:(?<=aujourd..)(?=hui{_END})|(?<=quelqu..)(?=une?{_END}))"
)


def rejoin(text: str) -> str:
    """Close the space that some corpora leave in aujourd' hui and quelqu' un.

    This is the only rule that looks across white space. After it, each run of characters gives
    the same tokens wherever it stands, so training needs to cut each distinct run only once.
    """
    is_spaced = any(mark in text and f"{mark} " in text for mark in APOSTROPHES)  # far quicker
    return _SPACED.sub(r"\1", text) if is_spaced else text


def simplify(text: str, *, lowercase: bool) -> str:
    """A text that gives the same words from fewer distinct runs."""
    text = text.replace("’", "'").replace(", ", " ").replace(". ", " ")
    return text.lower() if lowercase else text


def words(text: str, *, lowercase: bool, dropped: Counter[str] | None = None) -> list[str]:
    """The words of a text that `rejoin` has seen. Punctuation is left out."""
    plain = _PLAIN.fullmatch(text.lower() if lowercase else text)
    if plain and not _UNUSUAL.search(plain[2]):
        return [f"{plain[1]}'", plain[2]] if plain[1] else [plain[2]]
    text = normalize(text, lowercase=lowercase)
    if not text.isalpha():
        text = _THOUSANDS.sub("", URL.sub(" <url> ", text))
        if "@" in text:
            text = _EMAIL.sub(" <email> ", text)
    found = []
    for run in _RUN.findall(text):
        if len(run) > MAX_LETTERS:
            if dropped is not None:
                dropped["too long"] += 1
        elif run.isalpha():
            found.append(run)
        else:
            found += _cut(run)
    return found


def words_of_runs(runs: list[str], *, lowercase: bool) -> Iterator[list[str]]:
    """`words` of many runs, which hold no space. The plain ones are cut in one search."""
    plain = _PLAIN_OR_NOT.findall(" ".join([*runs, ""]))
    for run, (elision, word) in zip(runs, plain, strict=True):
        yield (
            [f"{elision}'", word]
            if elision
            else [word]
            if word
            else words(run, lowercase=lowercase)
        )


def without_elision(word: str) -> str:
    """Such as école for l’école."""
    word = normalize(word, lowercase=False)
    while elision := ELISION.match(word):
        word = word[elision.end() :]
    return word


def _cut(run: str) -> list[str]:
    """Peel elisions off the front of a run and clitics off its end."""
    if whole := WHOLE.fullmatch(run.rstrip("'_")):
        return [whole[0]]
    if elision := ELISION.match(run):
        rest = run[elision.end() :]
        return [elision[0], *_cut(rest)] if rest else [run]
    if run.endswith(("'", "_")):  # a closing quote, or _italics_
        return _cut(run[:-1])
    if clitic := _CLITIC.fullmatch(run):
        return _cut(clitic[1]) + _cut(clitic[2] or _HYPHEN_FOR_APOSTROPHE.sub("'", clitic[3]))
    if _RANGE.fullmatch(run):
        return run.split("-")
    return [run]
