"""PDF and Word files, which need the `documents` extra."""

from pathlib import Path

from motvec import extras
from motvec.corpus.readers.detection import Kind
from motvec.corpus.readers.docx import read_word
from motvec.corpus.readers.pdf import read_pdf
from motvec.corpus.records import Drop, Dropped, Record
from motvec.files.compression import open_bytes

MAX_FILE_BYTES = 256 << 20


def read_document(path: Path, kind: Kind) -> Record | Dropped:
    if not extras.is_installed("documents"):
        return Dropped(Drop.MISSING_EXTRA)
    with open_bytes(path, is_bounded=True) as stream:
        content = stream.read(MAX_FILE_BYTES + 1)
    if len(content) > MAX_FILE_BYTES:
        return Dropped(Drop.TOO_LARGE)
    return read_pdf(content, path) if kind is Kind.PDF else read_word(content, path)
