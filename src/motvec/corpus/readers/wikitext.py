"""The prose of an article in MediaWiki's markup, as the French wikis write it."""

# ruff: noqa: SIM905 (lists of words read best as text)

import re
from collections.abc import Callable
from html import unescape

_MAX_NESTING = 12

_UNREAD = (
    "ref|references|math|chem|gallery|timeline|score|syntaxhighlight|source|pre|imagemap"
    "|mapframe|graph|table|includeonly"
)
_ELEMENT = re.compile(
    rf"<(?:!--.*?(?:-->|\Z)|(?i:({_UNREAD}))\b[^<>]*+(?:(?<=/)>|>(?:[^<]++|<(?!/?\1\b))*+</\1\s*>))",
    re.DOTALL,
)
_TEMPLATE = re.compile(r"\{\{((?:[^{}]++|\{(?!\{)|\}(?!\}))*+)\}\}")  # an innermost one
_TABLE = re.compile(r"\{\|(?:[^{\n]++|\{(?!\|)|\n(?![ \t]*\|\}))*+(?:\n[ \t]*\|\}|\Z)")
_PLAIN_LINK = re.compile(r"\[\[(?:[^\[\]|:]*+\|)?([^\[\]|:]*+)\]\]")
_LINK = re.compile(r"\[\[((?:[^\[\]]++|\[(?!\[)[^\[\]]*+\])*+)\]\]")
_NOT_PROSE = re.compile(
    r"\s*(?:(?i:fichier|image|file|m[eé]dia|cat[eé]gorie|category)\s*|[a-z]{2,3}(?:-[a-z]+)*|simple):"
)
_EXTERNAL = re.compile(r"\[(?:https?:|ftp:)?//[^\s\[\]]*+ ?([^\[\]\n]*+)\]")
_TAG = re.compile(r"</?([a-zA-Z][a-zA-Z0-9]*+)(?:\s[^<>]*+)?/?>")
_QUOTES = re.compile(r"''+")
_SWITCH = re.compile(r"__[A-Z_]+__")
_LAST_SECTIONS = re.compile(
    r"\n==\s*(?:Notes(?: et r[ée]f[ée]rences)?|R[ée]f[ée]rences|Voir aussi"
    r"|Liens externes|Bibliographie)\s*==(?!=)"
    r"(?:[^\n]++|\n(?!==[^=]))*+"
)
_NAMED = re.compile(r"\s*[^\W\d][\w -]*=")
_CENTURY = re.compile(r"(-?)s(2?)-?|(?:ap|mini )?(-?)s[ap]")
_OWN_NAME = re.compile(
    r"(?:\d+|[IVX]+)(?:er|re|e)(?: (?:siècle|millénaire))?|e|er|re|mme|mlle|mgr|dr|'", re.IGNORECASE
)
_ALL_WORDS = frozenset(
    "date date- unité unité/2 nombre nb nobr euro dunité heure formatnum".split()
)
_FIRST_WORD = frozenset(
    """
    lien abréviation abrd pc rom souverain- souverain2 souverain3 refnec refsou incise japonais
    exp ind
    """.split()
)
_QUOTATIONS = frozenset({"citation", "citation bloc"})


def plain_text(markup: str) -> str:
    """Tables, notes, pictures and the templates that are not part of a sentence are left out."""
    text = _ELEMENT.sub("", _LAST_SECTIONS.sub("", markup))
    text = _PLAIN_LINK.sub(lambda link: link[1], text)  # first, as a link's bar is not a template's
    text = _innermost(_LINK, "[[", _link, text)
    text = _innermost(_TEMPLATE, "{{", _template, text)
    text = _innermost(_TABLE, "{|", lambda _: "", text)
    text = _EXTERNAL.sub(lambda link: link[1], text)
    text = _TAG.sub(lambda tag: "\n" if tag[1].lower() in ("br", "p", "li", "div") else "", text)
    text = _SWITCH.sub("", _QUOTES.sub(_apostrophe, text))
    lines = (line.lstrip("*#:; ").strip("=- ") for line in unescape(text).split("\n"))
    return "\n".join(line for line in lines if line and not _is_leftover(line))


def _innermost(
    pattern: re.Pattern[str], opening: str, replace: Callable[[re.Match[str]], str], text: str
) -> str:
    for _ in range(_MAX_NESTING):
        if opening not in text:
            break
        text, count = pattern.subn(replace, text)
        if not count:
            break
    return text


def _link(link: re.Match[str]) -> str:
    target, _, label = link[1].partition("|")
    return (
        ""
        if _NOT_PROSE.match(target) and (not label or not target.islower())
        else label or target.lstrip(":")
    )


def _template(template: re.Match[str]) -> str:
    written, *arguments = template[1].replace("formatnum:", "formatnum|").split("|", 8)
    name = (written := written.strip()).lower()
    if not arguments:
        return written if _OWN_NAME.fullmatch(written) else ""
    if name in _ALL_WORDS or name.startswith("date de "):
        return " ".join(filter(None, _unnamed(arguments)))
    if name in _FIRST_WORD or name in ("référence nécessaire", "référence souhaitée"):
        return "".join(_unnamed(arguments)[:1])
    if name in ("lang", "langue", "citation étrangère"):
        return "".join(_unnamed(arguments)[-1:])
    if name in _QUOTATIONS:
        return f"« {arguments[0].removeprefix('1=').strip()} »"
    if name in ("n°", "numéro"):
        return f"n° {arguments[0]}"
    if _CENTURY.fullmatch(name):
        words = [
            f"{w}{'er' if w == 'I' else 'e'}" if w.isupper() else w
            for w in _unnamed(arguments)
            if w not in ("e", "er", "s")
        ]
        era = " av. J.-C." if name.startswith("-") else ""
        return f"{' '.join(words)} siècle{'s' * (len(words) > 1)}{era}"
    return ""


def _unnamed(arguments: list[str]) -> list[str]:
    return [argument.strip() for argument in arguments if not _NAMED.match(argument)]


def _apostrophe(quotes: re.Match[str]) -> str:
    """Two mark italics and three bold. In l''''eau''' and l'''eau'', one is an apostrophe."""
    count, start, text = len(quotes[0]), quotes.start(), quotes.string
    if count == 3 and text[start - 1 : start].isalpha() and text[start + 3 : start + 4].isalpha():
        return (
            "'" if re.search(r"(?i)(?:\b[cdjlmnst]|qu)$", text[max(0, start - 3) : start]) else ""
        )
    return "'" if count in (4, 6) else ""


def _is_leftover(line: str) -> bool:
    """A row of a table that a template opened, or what an unclosed template holds."""
    return line[0] in "|!" or "{{" in line or "}}" in line or "[[" in line or "]]" in line
