"""Read another tool's vector file."""

from io import BufferedReader
from pathlib import Path

import numpy as np

from motvec import progress
from motvec.errors import FileError
from motvec.files.compression import open_bytes, read_head
from motvec.vectors.contents import Contents
from motvec.vectors.formats import fasttext, word2vec_binary, word2vec_text
from motvec.vectors.formats.detection import TRUNCATED, Header, detect
from motvec.vectors.formats.vocabulary import VocabularyBuilder


def read(path: Path) -> Contents:
    head, vocabulary = read_head(path), VocabularyBuilder(path)
    header = None if fasttext.is_model(head) else detect(head, path)
    with (
        progress.task(f"Reading {path.name}", path.stat().st_size, "B") as advance,
        open_bytes(path, advance, is_bounded=True) as stream,
    ):
        if header:
            return _read_rows(stream, header, path, vocabulary)
        model = fasttext.read(stream, head, path, vocabulary)
    return fasttext.compose(model, path, vocabulary)


def _read_rows(
    stream: BufferedReader, header: Header, path: Path, vocabulary: VocabularyBuilder
) -> Contents:
    numbers = bytearray()  # grows with the rows found: a header may claim anything
    found = 0
    stream.read(header.start)
    for keys, rows in (word2vec_binary if header.binary else word2vec_text).read_rows(
        stream, header, path
    ):
        found += len(keys)
        numbers += rows[vocabulary.add(keys)].data
    if header.rows not in (None, found):
        advice = TRUNCATED if found < (header.rows or 0) else "Correct the header."
        raise FileError(
            path, f"the header says {header.rows} words, but the file has {found}. {advice}"
        )
    return vocabulary.contents(np.frombuffer(numbers, "<f4").reshape(-1, header.dim))
