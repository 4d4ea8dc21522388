"""Write vector files for other tools."""

import logging
import re
from collections import Counter
from pathlib import Path
from typing import get_args

from motvec import progress
from motvec.errors import MotvecError
from motvec.streams import create
from motvec.vectors.contents import Contents, slices
from motvec.vectors.defaults import Format
from motvec.vectors.layout import MAX_DIM
from motvec.vectors.reading import MAX_WORD_BYTES

_SPACE = re.compile(r"[ \t\r\f\v]")

log = logging.getLogger(__name__)


def write(contents: Contents, path: Path, format: Format) -> None:
    if format not in get_args(Format):
        raise MotvecError(f"Unknown format {format!r}. Choose from {', '.join(get_args(Format))}.")
    keys = _keys(contents.words)
    size, dim = contents.matrix.shape
    if dim > MAX_DIM or max(map(len, keys)) >= MAX_WORD_BYTES:
        raise MotvecError(
            f"A vector file holds up to {MAX_DIM:,} dimensions, "
            f"and words of under {MAX_WORD_BYTES:,} bytes."
        )
    text_row = b" ".join([b"%.9g"] * dim)  # nine digits give back the same float32
    with create(path) as file, progress.task(f"Writing {path.name}", size, "words") as advance:
        file.write(b"%d %d\n" % (size, dim))
        for part in slices(size):
            block = contents.matrix[part].astype("<f4")
            if format == "word2vec-bin":
                rows = [row.tobytes() for row in block]
            else:
                rows = [text_row % tuple(row) for row in block.tolist()]
            file.write(b"".join(b"%b %b\n" % row for row in zip(keys[part], rows, strict=True)))
            advance(len(rows))


def _keys(words: list[str]) -> list[bytes]:
    """The words with underscores for their spaces, which other tools take for separators."""
    keys = _SPACE.sub("_", "\n".join(words)).split("\n")
    if changed := sum(key != word for key, word in zip(keys, words, strict=True)):
        [(key, count)] = Counter(keys).most_common(1)
        if count > 1:
            raise MotvecError(
                f"This format cannot hold spaces, and with underscores two words become {key!r}."
            )
        log.warning("Words whose spaces were written as underscores: %d.", changed)
    return [key.encode() for key in keys]
