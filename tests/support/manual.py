"""The manual's pages, as their examples, links, headings and mentions of code."""

import ast
import inspect
import re
import shlex
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import get_args, get_type_hints

from markdown_it import MarkdownIt

import motvec

ROOT = Path(__file__).parents[2]
PAGES = [
    path.relative_to(ROOT).as_posix()
    for path in sorted([*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")])
]

_SHELL = re.compile(r"(?:\$|motvec|python|make|pip|dask|curl) ")  # how an indented example starts
_PLACEHOLDER = re.compile(r" \[|[ =](?!DIGEST)[A-Z]{3,}\b(?=[^\"]*$)")


@dataclass
class Command:
    source: str
    shown: list[str] = field(default_factory=list)  # what the page says that it prints

    @property
    def words(self):
        return shlex.split(self.source, comments=True)

    @property
    def is_synopsis(self):
        return bool(_PLACEHOLDER.search(self.source.partition(" # ")[0]))

    @property
    def outputs(self):
        return re.findall(r" -o (\S+)", self.source)


@dataclass
class Script:
    source: str

    @property
    def is_session(self):
        return self.source.startswith(">>>")

    @property
    def calls(self):
        """Each call of a public function, with its arguments by the name of their parameter."""
        for node in [] if self.is_session else ast.walk(ast.parse(self.source)):
            if isinstance(node, ast.Call) and re.fullmatch(r"motvec\.\w+", ast.unparse(node.func)):
                function = getattr(motvec, node.func.attr)
                keywords = {keyword.arg: keyword.value for keyword in node.keywords}
                bound = inspect.signature(function).bind(*node.args, **keywords)
                yield function, bound.arguments | bound.arguments.pop("options", {})

    @property
    def outputs(self):
        return [ast.literal_eval(given["output"]) for _, given in self.calls if "output" in given]


def keywords_of(function):
    """Its parameters, with those that `**options` stands for."""
    names = set(inspect.signature(function).parameters)
    if "options" in names:
        [group] = get_args(get_type_hints(function)["options"])
        names |= group.__annotations__.keys()
    return names - {"options"}


def text_of(page):
    return (ROOT / page).read_text("utf-8")


def examples(page):
    """In the page's order."""
    found = []
    for token in _tokens(page):
        if token.info in ("python", "pycon"):
            found.append(Script(token.content))
        elif token.info in ("sh", "bash", "console") or (
            token.type == "code_block" and _SHELL.match(token.content)
        ):
            found += _commands(token.content)
    return found


def links(page):
    targets = (span.attrs.get("href") or span.attrs.get("src") for span in _spans(page))
    return [target for target in targets if target]


def mentions(page):
    """What stands between backticks."""
    return [span.content for span in _spans(page) if span.type == "code_inline"]


def anchors(page):
    """As GitHub makes them of headings."""
    tokens = _tokens(page)
    titles = (tokens[n + 1].content for n, t in enumerate(tokens) if t.type == "heading_open")
    return {re.sub(r"[^\w -]", "", title.lower()).replace(" ", "-") for title in titles}


@cache
def _tokens(page):
    return MarkdownIt().enable("table").parse(text_of(page))


def _spans(page):
    return [span for token in _tokens(page) for span in token.children or ()]


def _commands(block):
    """Where commands have a prompt, the other lines are their output."""
    commands = []
    for line in re.sub(r"\\\n|\n +(?=\[)", " ", block).splitlines():
        if block.startswith("$ ") and not line.startswith("$ "):
            commands[-1].shown.append(line)
        elif line.strip() and not line.startswith("#"):
            commands.append(Command(line.removeprefix("$ ")))
    return commands
