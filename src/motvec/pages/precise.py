"""The `precise` extractor: trafilatura's choice of lines, joined to the default extractor's.

Its own text is not used, because it glues some words and drops titles, standfirsts, and parts of
lists, tables and notes.
"""

import re
import unicodedata
from collections import defaultdict

import trafilatura
from selectolax.lexbor import LexborNode

from motvec.pages.fast import Choice
from motvec.pages.layout import Block, Layout, lay_out
from motvec.pages.main_content import ARTICLE, UNDIVIDED, is_label, own_size, teaser_lines

MAX_TAGS = 10_000  # trafilatura's time grows faster than the page
MAX_CHARACTERS = 2_000_000

_NOT_LETTERS = re.compile(r"[\W_]+")
_SAMPLE = 40  # letters, by which a line is known in another text
_AGREEMENT = 0.5  # of one side's text; below it, that side and the other read different things


def revise(choice: Choice, body: LexborNode, html: str) -> list[str]:
    """The lines of the main text."""
    if html.count("<") > MAX_TAGS or len(html) > MAX_CHARACTERS:
        return choice.texts()
    extracted = trafilatura.extract(html, include_comments=False) or ""
    opinion = [_letters(line) for line in extracted.split("\n")]
    theirs = _found(lay_out(body, lambda _, kind: kind != "frame"), opinion)
    text, lines = "".join(opinion), choice.layout.lines
    agreed = [number for number in choice.numbers if _is_in(text, _letters(lines[number].text))]
    if not agreed and theirs.size() > max(ARTICLE, 2 * choice.size()):  # ours was boilerplate
        return theirs.texts()
    return _merged(_up_to_the_end(choice, agreed).texts(), theirs.texts())


def _letters(text: str) -> str:
    return _NOT_LETTERS.sub("", unicodedata.normalize("NFC", text))  # as trafilatura composes it


def _is_in(text: str, line: str) -> bool:
    """Both are letters alone. A short line could be there by chance, and does not count."""
    return len(line) >= _SAMPLE and (line[:_SAMPLE] in text or line[-_SAMPLE:] in text)


def _found(layout: Layout, opinion: list[str]) -> Choice:
    """Trafilatura's lines, but for labels and for those that lead to other pages."""
    text, short, teasers = "".join(opinion), set(opinion) - {""}, teaser_lines(layout)
    numbers = []
    for number, line in enumerate(layout.lines):
        if own_size(line) and number not in teasers:
            letters = _letters(line.text)
            if _is_in(text, letters) or (letters in short and not is_label(line)):
                numbers.append(number)
    return Choice(layout, numbers)


def _up_to_the_end(choice: Choice, agreed: list[int]) -> Choice:
    """Our lines, but for the blocks that follow the end of trafilatura's text."""
    if Choice(choice.layout, agreed).size() < max(ARTICLE, _AGREEMENT * choice.size()):
        return choice
    end = _holder(choice.layout.body, agreed[len(agreed) // 2], agreed[-1]).end
    return Choice(choice.layout, [number for number in choice.numbers if number < end])


def _merged(ours: list[str], theirs: list[str]) -> list[str]:
    """Each line that only they have stands before the next that both have, or else at the end."""
    places = {line: place for place, line in reversed(list(enumerate(ours)))}
    text = _letters("".join(ours))
    before: defaultdict[int, list[str]] = defaultdict(list)
    waiting: list[str] = []
    for line in dict.fromkeys(theirs):
        if line in places:
            before[places[line]] += waiting
            waiting = []
        elif not _is_in(text, _letters(line)):
            waiting.append(line)
    return [line for place, own in enumerate(ours) for line in (*before[place], own)] + waiting


def _holder(block: Block, first: int, last: int) -> Block:
    """The smallest division of the page that holds these two lines and others."""
    while True:
        child = next((c for c in block.children if c.start <= first and last < c.end), None)
        if child is None or child.tag in UNDIVIDED or child.end - child.start == 1:
            return block
        block = child
