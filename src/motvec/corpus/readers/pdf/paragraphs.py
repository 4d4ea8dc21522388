"""Printed lines to paragraphs: across pages and columns, around headers, footers and notes."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import chain, pairwise

from motvec.corpus import lexicon
from motvec.corpus.readers.pdf.hyphens import Hyphens
from motvec.corpus.readers.pdf.lines import Line, is_initial

_PAGE_NUMBER = re.compile(
    r"(?i)[\W_]*(?:page|p\.)?\s*(?:\d+|[ivxl]+)(?:\s*(?:/|sur|de)\s*\d+)?[\W_]*"
)
_SENTENCE_END = re.compile(r"[.!?…:;][\s»”\")]*$")
_ITEM = re.compile(r"[-–—•▪◦]\s|\w{1,2}[°)] ")
_EDGE_ROWS = 2  # at the top and at the bottom of a page
_FULL_CHARACTERS = 25  # no column is narrower


def paragraphs(pages: list[list[Line]]) -> Iterator[str]:
    """Small print at the end of a page, such as its notes, comes after the whole text."""
    hyphens, sizes = (
        Hyphens("\n".join(line.text for page in pages for line in page)),
        Counter[int](),
    )
    for line in chain.from_iterable(pages):
        sizes[round(line.size)] += len(line.text)
    small = 0.93 * sizes.most_common(1)[0][0]
    body, notes = list[tuple[Line, bool]](), list[tuple[Line, bool]]()
    for inside, margin in _without_margins(pages):
        page = _with_initials(inside)
        lines = list(zip(page, _are_full(page), strict=True))
        end = 1 + max((at for at, line in enumerate(page) if line.size >= small), default=len(page))
        body += lines[:end]
        notes += lines[end:] + [(line, False) for line in margin]
    for lines in filter(None, (body, notes)):
        parts = [lines[0][0].text]
        for (last, is_full), (line, _) in pairwise(lines):
            if _goes_on(last, is_full, line):
                parts[-1] = hyphens.before(parts[-1], line.text)
            else:
                parts[-1] += "\n"
            parts.append(line.text)
        yield "".join(parts)


def _without_margins(pages: list[list[Line]]) -> Iterator[tuple[list[Line], list[Line]]]:
    """Each page's body, and what its header and footer say that no other page's does.

    These stand apart, at a height where most pages have the same words as another.
    """
    edges = [set(_edge_lines(page)) for page in pages]
    seen = Counter(key for lines in edges for key in set(map(_place_and_words, lines)))
    repeats = defaultdict[int, list[bool]](list)  # a running title changes with the chapter
    for line in chain.from_iterable(edges):
        repeats[round(line.y)].append(seen[_place_and_words(line)] > 1)
    heights = {y for y, found in repeats.items() if 2 * sum(found) > len(found)}
    for page, edge in zip(pages, edges, strict=True):
        numbers = {line for line in edge if _PAGE_NUMBER.fullmatch(line.text)}
        margin = {line for line in edge if round(line.y) in heights} | numbers
        own = {line for line in margin - numbers if seen[_place_and_words(line)] == 1}
        yield [line for line in page if line not in margin], [line for line in page if line in own]


def _edge_lines(page: list[Line]) -> Iterator[Line]:
    """Those of the first or last rows that a blank parts from the rest."""
    for direction in (1, -1):
        rows = sorted({direction * round(line.y) for line in page})
        for row, following in pairwise(rows[: _EDGE_ROWS + 1]):
            lines = [line for line in page if direction * round(line.y) <= row]
            if following - row > 1.7 * max(line.size for line in lines):
                yield from lines
                break


def _place_and_words(line: Line) -> tuple[int, str]:
    return round(line.y), re.sub(r"[\d\s]+", "", line.text)


def _with_initials(page: list[Line]) -> list[Line]:
    """A drop cap joins the highest line beside it, wherever the file draws it."""
    lines: list[Line | None] = list(page)
    for at, letter in enumerate(page):
        beside = (
            [n for n, line in enumerate(page) if is_initial(letter, line)]
            if len(letter.text) < 5
            else []
        )
        if beside:
            line = page[first := max(beside, key=lambda n: page[n].y)]
            word = letter.text[-1] + re.split(r"[^\w-]", line.text)[0]
            is_alone = (
                letter.text[-1] in "AÀYÔ"
                and not lexicon.is_word(word)
                and lexicon.is_word(word[1:])
            )
            lines[at], lines[first] = (
                None,
                line._replace(text=letter.text + " " * is_alone + line.text),
            )
            for number in beside:
                lines[number] = (lines[number] or page[number])._replace(left=letter.left)
    return list(filter(None, lines))


def _are_full(page: list[Line]) -> Iterator[bool]:
    """Whether each line ends about where the long ones around it do."""
    for at, line in enumerate(page):
        around = [
            other.right
            for other in page[max(0, at - 5) : at + 6]
            if abs(other.left - line.left) < 4 * line.size
        ]
        yield len(line.text) >= _FULL_CHARACTERS and max(around) - line.right < 6 * line.size


def _goes_on(last: Line, is_full: bool, line: Line) -> bool:
    step = last.y - line.y  # negative on a new page or column
    if abs(last.size - line.size) > 0.15 * line.size or _ITEM.match(line.text):
        return False
    is_open = not _SENTENCE_END.search(last.text)
    if line.text[0].islower() or line.text[0] in "»:;!?":
        return is_open or (is_full and step < 2 * line.size)
    if not is_full or step > 2 * line.size:
        return False
    return is_open or (0 < step < 1.35 * line.size and line.left < last.left + line.size / 2)
