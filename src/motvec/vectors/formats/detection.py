"""Detect a word2vec or GloVe file's format from its first bytes."""

import codecs
import re
from dataclasses import dataclass
from pathlib import Path
from statistics import mode

from motvec.errors import FileError
from motvec.vectors.arrays import Floats

MAX_DIM = 16_384
MAX_WORD_BYTES = 10_000
TRUNCATED = "The file looks cut short; download it again."

Batch = tuple[list[bytes], Floats]  # the words' raw bytes, and their rows

_SAMPLE_ROWS = 5
_HEADER = re.compile(rb"[ \t]*(\d{1,18})[ \t]+(\d{1,18})[ \t\r]*(?:\n|\Z)")
# With a decimal comma a row is still text, and the reader must refuse it as such.
_NUMBER = re.compile(rb"[-+]?(?:(?:\d+[.,]?\d*|\.\d+)(?:e[-+]?\d+)?|nan|inf)", re.IGNORECASE)
_ENDS_WITH_CR = re.compile(rb"[^\n]*\d ?\r[^\r\n]")
_CONTROL = re.compile(rb"[\x00-\x08\x0e-\x1f]")
_OTHER_FORMATS = {
    rb"\x80[\x02-\x05]": "a Python pickle, which motvec never opens. If gensim saved it "
    "(.kv, .model) and you trust it, export it there:\n"
    "    saved = gensim.utils.SaveLoad.load(PATH)\n"
    '    getattr(saved, "wv", saved).save_word2vec_format("vectors.bin", binary=True)',
    rb"\x93NUMPY": "a NumPy array, which has no words. Use motvec.Vectors(words, array).",
    rb"(?i)\s*<(?:!doctype|html|\?xml)": "a web page, not vectors. The download probably failed.",
    rb"version https://git-lfs": "a Git LFS pointer, not vectors. Run `git lfs pull`.",
    rb"PK\x03\x04": "a zip archive. Unpack it, and give the vector file inside.",
    rb".{257}ustar(?:\x00|  \x00)": "a tar archive. Unpack it, and give the vector file inside.",
    rb"\xff\xfe|\xfe\xff": "UTF-16 text. Save it as UTF-8.",
}


@dataclass(frozen=True)
class Header:
    binary: bool
    dim: int
    rows: int | None  # as the header claims; GloVe's files have no header
    start: int  # the byte at which the rows begin


def detect(head: bytes, path: Path) -> Header:
    """Raises FileError for any other kind of file, and names it where possible."""
    start = len(codecs.BOM_UTF8) if head.startswith(codecs.BOM_UTF8) else 0
    if not head[start:].strip():
        raise FileError(path, "the file is empty.")
    for signature, what in _OTHER_FORMATS.items():
        if re.match(signature, head[start:], re.DOTALL):
            raise FileError(path, f"this is {what}")
    header = _HEADER.match(head, start)
    start = header.end() if header else start
    lines = head[start:].strip(b"\r\n").split(b"\n", 9)[:9]
    numbers = [_trailing_numbers(line) for line in lines]
    sample = head[start : start + 4096] if header else lines[0]  # binary files have a header
    looks_like_text = numbers[0] > 0 and not _CONTROL.search(sample)
    if not header and not looks_like_text:
        raise FileError(path, "not a vector file of word2vec, GloVe or fastText.")
    if not header and _ENDS_WITH_CR.match(head, start):
        raise FileError(path, "its lines end with CR alone. Save it with LF or CRLF line ends.")
    dim = int(header[2]) if header else mode(count for count in numbers if count)
    if not 1 <= dim <= MAX_DIM:
        raise FileError(path, f"{dim:,} dimensions; the limits are 1 and {MAX_DIM:,}.")
    if looks_like_text and min(count for count in numbers if count) > dim:
        raise FileError(path, f"the header says {dim} dimensions, but the rows hold more numbers.")
    # A binary row may end in one number by chance, but not in `dim` of them, nor may every row.
    binary = not (looks_like_text or (dim in numbers if dim > 1 else all(numbers)))
    rows = int(header[1]) if header else None
    if binary and rows and (bits := _number_bits(head[start:], rows, dim)) != 32:
        raise FileError(
            path,
            f"this word2vec file holds {bits}-bit numbers, and the format's are 32-bit. "
            "Convert the vectors to float32, and save them again.",
        )
    return Header(binary, dim, rows, start)


def _number_bits(body: bytes, rows: int, dim: int) -> int:
    """gensim writes any dtype, and the header omits it. Find the size that the first rows fit."""
    word = rb"\n?[^\x00-\x20]+ "
    after = word if rows > _SAMPLE_ROWS else rb"\n?\Z"
    for bits in (32, 16, 64):
        sample = rb"(?:%b.{%d}){%d}" % (word, dim * bits // 8, min(rows, _SAMPLE_ROWS))
        if re.match(sample + after, body, re.DOTALL):
            return bits
    return 32


def _trailing_numbers(line: bytes) -> int:
    fields = line.split()[1:]
    count = 0
    while fields and len(fields[-1]) < 64 and _NUMBER.fullmatch(fields.pop()):
        count += 1
    return count
