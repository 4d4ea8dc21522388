"""Markdown, without its markup, its front matter and its fenced code."""

import re
from functools import cache

from markdown_it import MarkdownIt

from motvec.corpus.readers.reading import Reading, Records
from motvec.corpus.records import Record
from motvec.files.decoding import split_blocks
from motvec.pages.fragments import fragment_text

_BLOCK_CHARACTERS = 1 << 19
_FRONT_MATTER = re.compile(r"\A(---|\+\+\+)\n[\w-]+ ?[:=].*?\n\1\n", re.DOTALL)
_TITLE = re.compile(r"""^title ?[:=] *["']?(.*?)["']?$""", re.MULTILINE)
# What GitHub, Pandoc and Obsidian add: notes, task boxes, a heading's id, and wiki links.
_EXTENSIONS = re.compile(
    r"\[\^[\w-]+\]:?|(?<=[-*] )\[[ xX]\] |\{#[\w-]+\}|\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]"
)


def read_markdown(reading: Reading) -> Records:
    with reading.text() as text:
        for block in split_blocks(text, _BLOCK_CHARACTERS):
            yield Record(body=block, convert=_with_code if reading.for_search else plain_text)


def _with_code(markdown: str) -> str | None:
    matter = _FRONT_MATTER.match(markdown)
    title = _TITLE.search(matter[0]) if matter else None
    text = plain_text(markdown, has_code=True)
    return f"{title[1]}\n{text}" if title and text is not None else text


def plain_text(markdown: str, *, has_code: bool = False) -> str | None:
    markdown = _EXTENSIONS.sub(lambda found: found[1] or "", _FRONT_MATTER.sub("", markdown))
    markdown = markdown.replace("#\xa0", "# ")  # as French keyboards and editors type a heading
    return fragment_text(_parser(has_code).render(markdown))


@cache
def _parser(has_code: bool) -> MarkdownIt:
    parser = MarkdownIt().enable(["table", "strikethrough"])
    if not has_code:
        parser.add_render_rule("fence", lambda *_: "")
    # People indent paragraphs too, so an indented block is left to the language filter.
    return parser.disable("code")
