"""URL canonicalisation, and what a URL tells before it is fetched."""

import re
from collections import Counter
from functools import lru_cache
from urllib.parse import quote

from yarl import URL

from motvec.crawler.records import SkipReason

MAX_LENGTH = 2048
MAX_SEGMENTS = 20
MAX_REPEATS = 3  # of one name in a path: wrong relative links give /a/b/a/b/a/b/...

_HOST = re.compile(r"\w[\w-]{0,62}(?:\.[\w-]{1,63})*|[\da-f]*:[\da-f:.]+", re.ASCII)
_NOT_ASCII = re.compile("[^\0-\x7f]+")
_RAW_BYTE = re.compile("[\udc80-\udcff]")  # of a header that is not UTF-8
# By RFC 3986, %2F is not /. yarl would decode such escapes, so they go through it escaped twice.
_RESERVED = re.compile(r"%(2[13-9A-CF]|3[ABDF]|40|5[BD])", re.IGNORECASE)
_ESCAPED_TWICE = re.compile(r"%25([0-9A-F]{2})", re.IGNORECASE)
_PATH_SESSION = re.compile(r";\w*sess\w*=[^/?]*|/\((?:[A-Z]\([\w-]+\))+\)", re.IGNORECASE)
# Short names such as sid also number articles, so their value must look like a token.
_TRACKING = re.compile(
    r"(?:\w*sess(?:ion)?[_-]?id\w*|cfid|cftoken|oscsid|zenid|utm_\w+|[a-z]{1,3}clid|xtor|mc_[ce]id)="
    r"|(?:s|sid|sess|session)=(?=[a-z]*\d)[\da-z]{16,}$",
    re.IGNORECASE,
)
_NOT_TEXT = re.compile(
    r"\.(?:7z|apk|avi|avif|bin|bmp|bz2|css|deb|dmg|docx?|eot|epub|exe|flac|flv|gif|gz|ico|ics|iso|jar"
    r"|jpe?g|m4[av]|mkv|mov|mp[34g]|msi|od[gpst]|og[gv]|otf|pdf|png|pptx?|psd|rar|rpm|svg|swf|tar"
    r"|tgz|tiff?|ttf|wav|web[mp]|wm[av]|woff2?|xcf|xlsx?|xz|zip)$",
    re.IGNORECASE,
)
_NUMBERED = re.compile(r"[\w-]{16,}|\d+")
FRENCH = r"(?:fr|fra|french|francais)(?:[-_][a-z]{2})?"  # as URLs name the language
_FRENCH = re.compile(FRENCH, re.IGNORECASE)  # /fr/ belongs with its pages, and not with /de/
_CALENDAR = re.compile(
    r"(?<!\d)(?:19|2\d)\d\d[-/_]?[01]?\d(?:[-/_]?[0-3]\d)?(?!\d)|agenda|[ck]alend"
    r"|[/?&](?:date|day|jour|week|semaine|month|mois|year|annee)[=/]",
    re.IGNORECASE,
)


def resolve(base: str, reference: str, *, keep_ids: bool = False) -> str | None:
    """A link's canonical URL: no fragment, credentials, session ids or tracking ids.

    None if it is not a valid http or https URL.
    """
    reference = reference.partition("#")[0].strip()
    if reference and not reference.startswith("?"):  # so that a folder's pages share the cache
        base = base.partition("?")[0].rpartition("/")[0] + "/"
    return (_resolve if len(reference) < 200 else _resolve.__wrapped__)(base, reference, keep_ids)


@lru_cache(1 << 15)
def _resolve(base: str, reference: str, keep_ids: bool) -> str | None:
    try:
        reference = _RAW_BYTE.sub(lambda byte: f"%{ord(byte[0]) & 0xFF:02X}", reference)
        base, reference = (_RESERVED.sub(r"%25\1", part) for part in (base, reference))
        url = URL(base, encoded=True).join(URL(reference))
        name = (url.raw_host or "").removesuffix(".")
        if url.scheme not in ("http", "https") or len(name) > 253 or not _HOST.fullmatch(name):
            return None
        port = "" if url.is_default_port() else f":{url.port}"
    except (ValueError, IndexError):
        return None
    host = f"[{name}]" if ":" in name else name
    path, query = url.raw_path, url.raw_query_string
    if not keep_ids:
        path = _PATH_SESSION.sub("", path) or "/"
        query = "&".join(pair for pair in query.split("&") if pair and not _TRACKING.match(pair))
    target = _ESCAPED_TWICE.sub(lambda m: f"%{m[1].upper()}", f"{path}?{query}" if query else path)
    return f"{url.scheme}://{host}{port}{target}"


def with_query_in(encoding: str, reference: str) -> str:
    """A browser sends a path in UTF-8, and a query in the encoding of the page that links to it."""
    path, mark, query = reference.partition("?")
    escaped = _NOT_ASCII.sub(
        lambda text: quote(text[0].encode(encoding, "xmlcharrefreplace")), query
    )
    return path + mark + escaped


def variants(url: str) -> list[str]:
    """Where a bare domain may respond: under https and then http, without and then with www."""
    rest, host = url.partition("://")[2], host_of(url)
    takes_www = not host.startswith("www.") and re.search(r"\.[a-z][\w-]*$", host)  # not an IP
    prefixes = ("", "www.") if takes_www else ("",)
    return [f"{scheme}://{prefix}{rest}" for prefix in prefixes for scheme in ("https", "http")]


def host_of(url: str) -> str:
    """With its port, unless that is the default one: http and https are one host."""
    return url.split("/", 3)[2]


def origin_of(url: str) -> str:
    return "/".join(url.split("/", 3)[:3])


def path_of(url: str) -> str:
    """With the query."""
    return "/" + url.split("/", 3)[3]


def section_of(url: str) -> str:
    """What pages of one kind share: their folder with numbers masked, and their query keys."""
    path, _, query = path_of(url).partition("?")
    parent, _, name = path.rstrip("/").rpartition("/")
    folder = _NUMBERED.sub(_mask_numbers, f"{parent}/{name}" if _FRENCH.fullmatch(name) else parent)
    if not query:
        return f"{folder}/"
    pairs = (pair.partition("=") for pair in query.split("&"))
    # A language is part of the kind, wherever the site writes it.
    keys = {f"{key}={value}" if key in ("lang", "hl") else key for key, _, value in pairs}
    return f"{folder}/?{_NUMBERED.sub(_mask_numbers, '&'.join(sorted(keys)))}"


def _mask_numbers(match: re.Match[str]) -> str:
    return "0" if any(map(str.isdigit, match[0])) else match[0]


def skip_reason(url: str) -> SkipReason | None:
    """Why a link is not worth a request, if it is not."""
    path = path_of(url).partition("?")[0]
    if _NOT_TEXT.search(path):
        return SkipReason.NOT_TEXT
    if len(url) > MAX_LENGTH or (depth := path.count("/")) > MAX_SEGMENTS:
        return SkipReason.TRAP
    if depth > MAX_REPEATS:
        names = Counter(name for name in path.split("/") if name and not name.isdigit())
        if max(names.values(), default=0) > MAX_REPEATS:
            return SkipReason.TRAP
    return None


def is_dated(url: str) -> bool:
    """Whether it may be a page of a calendar."""
    return bool(_CALENDAR.search(path_of(url)))
