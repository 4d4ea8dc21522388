"""Know a vector file by its content, whatever its name."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import mode

from motvec.errors import FileError
from motvec.streams import read_head

MAX_DIM = 16_384

_HEADER = re.compile(rb"[ \t]*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*(?:\n|\Z)")
# With a decimal comma a row is still text, and the reader must refuse it as such.
_NUMBER = re.compile(rb"[-+]?(?:(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_ENDS_WITH_CR = re.compile(rb"[^\n]*\d ?\r[^\r\n]")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_SOMETHING_ELSE = {
    rb"\x80[\x02-\x05]": "a Python pickle, which motvec never opens. If gensim saved it, "
    "load it there and call save_word2vec_format().",
    rb"\xba\x16\x4f\x2f|.\x00\x00\x00.\x00\x00\x00|.[\x01-\x03]\x00\x00.\x00\x00\x00": "a "
    "fastText model. Give the .vec file that comes with it.",
    rb"(?i)\s*<(?:!doctype|html|\?xml)": "a web page, not vectors. The download probably failed.",
    rb"version https://git-lfs": "a Git LFS pointer, not vectors. Run `git lfs pull`.",
    rb"PK\x03\x04": "a zip archive. Unpack it, and give the vector file inside.",
    rb"\xff\xfe|\xfe\xff": "UTF-16 text. Save it as UTF-8.",
}


@dataclass(frozen=True)
class Layout:
    binary: bool
    dim: int
    rows: int | None  # as the header claims; GloVe's files have no header
    start: int  # the byte at which the rows begin


def layout_of(path: Path) -> Layout:
    head = read_head(path)
    start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
    if not head[start:].strip():
        raise FileError(path, "the file is empty.")
    for signature, what in _SOMETHING_ELSE.items():
        if re.match(signature, head[start:], re.DOTALL):
            raise FileError(path, f"this is {what}")
    header = _HEADER.match(head, start)
    start = header.end() if header else start
    lines = head[start:].strip(b"\r\n").split(b"\n", 9)[:9]
    numbers = [_trailing_numbers(line) for line in lines]
    looks_like_text = numbers[0] > 0 and not _CONTROL.search(head, start, start + 4096)
    if not header and not looks_like_text:
        raise FileError(path, "not a vector file: motvec reads word2vec's and GloVe's formats.")
    if not header and _ENDS_WITH_CR.match(head, start):
        raise FileError(path, "its lines end with CR alone. Save it with LF or CRLF line ends.")
    dim = int(header[2]) if header else mode(count for count in numbers if count)
    if not 1 <= dim <= MAX_DIM:
        raise FileError(path, f"{dim:,} dimensions; the limits are 1 and {MAX_DIM:,}.")
    if looks_like_text and min(count for count in numbers if count) > dim:
        raise FileError(path, f"the header says {dim} dimensions, but the rows hold more numbers.")
    # Binary rows end in what reads as one number by chance, but not in several, nor all of them.
    binary = not (looks_like_text or (dim in numbers if dim > 1 else all(numbers)))
    return Layout(binary, dim, int(header[1]) if header else None, start)


def _trailing_numbers(line: bytes) -> int:
    fields = line.split()[1:]
    count = 0
    while fields and len(fields[-1]) < 64 and _NUMBER.fullmatch(fields.pop()):
        count += 1
    return count
