"""Read another tool's vector file."""

from collections.abc import Iterable
from io import BufferedReader
from pathlib import Path

import numpy as np

from motvec import progress
from motvec.errors import FileError
from motvec.files.compression import open_bytes, read_head
from motvec.vectors.contents import Contents
from motvec.vectors.formats import fasttext
from motvec.vectors.formats.detection import CUT_SHORT, Layout, layout_of
from motvec.vectors.formats.vocabulary import Gathering
from motvec.vectors.formats.word2vec_binary import binary_rows
from motvec.vectors.formats.word2vec_text import text_rows


def read(path: Path, wanted: Iterable[str] | None = None) -> Contents:
    """With `wanted`, rows that no lookup of these words could find are left out."""
    head, gathering = read_head(path), Gathering(path, wanted)
    layout = None if fasttext.is_model(head) else layout_of(head, path)
    with (
        progress.task(f"Reading {path.name}", path.stat().st_size, "B") as advance,
        open_bytes(path, advance, is_bounded=True) as stream,
    ):
        if layout:
            return _read_rows(stream, layout, path, gathering)
        model = fasttext.read(stream, path, gathering)
    return fasttext.compose(model, path, gathering)


def _read_rows(
    stream: BufferedReader, layout: Layout, path: Path, gathering: Gathering
) -> Contents:
    numbers = bytearray()  # grows with the rows found: a header may claim anything
    found = 0
    stream.read(layout.start)
    for keys, rows in (binary_rows if layout.binary else text_rows)(stream, layout, path):
        found += len(keys)
        numbers += rows[gathering.admit(keys)].data
    if layout.rows not in (None, found):
        advice = CUT_SHORT if found < (layout.rows or 0) else "Correct the header."
        raise FileError(
            path, f"the header says {layout.rows} words, but the file has {found}. {advice}"
        )
    return gathering.contents(np.frombuffer(numbers, "<f4").reshape(-1, layout.dim))
