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
# What GitHub, Pandoc and Obsidian add: notes, task boxes, a heading's id, and wiki links.
_EXTENSIONS = re.compile(
    r"\[\^[\w-]+\]:?|(?<=[-*] )\[[ xX]\] |\{#[\w-]+\}|\[\[(?:[^\[\]|]*\|)?([^\[\]]*)\]\]"
)


def read_markdown(reading: Reading) -> Records:
    with reading.text() as text:
        for block in split_blocks(text, _BLOCK_CHARACTERS):
            yield Record(body=block, convert=plain_text)


def plain_text(markdown: str) -> str | None:
    markdown = _EXTENSIONS.sub(lambda found: found[1] or "", _FRONT_MATTER.sub("", markdown))
    markdown = markdown.replace("#\xa0", "# ")  # as French keyboards and editors type a heading
    return fragment_text(_parser().render(markdown))


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt().enable(["table", "strikethrough"])
    parser.add_render_rule("fence", lambda *_: "")
    # People indent paragraphs too, so an indented block is left to the language filter.
    return parser.disable("code")
