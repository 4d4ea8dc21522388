"""Write vector files for other tools."""

import logging
import re
from collections import Counter
from contextlib import suppress
from pathlib import Path
from typing import get_args

from motvec.errors import FileError, MotvecError, require_one_of
from motvec.files.compression import create
from motvec.files.folders import kind_of
from motvec.vectors.arrays import slices_with_progress
from motvec.vectors.contents import Contents
from motvec.vectors.defaults import Format
from motvec.vectors.formats import word2vec_binary, word2vec_text
from motvec.vectors.formats.detection import MAX_DIM, MAX_WORD_BYTES, Header, detect
from motvec.vectors.formats.fasttext_writing import write_fasttext
from motvec.vectors.formats.model2vec_writing import write_model2vec
from motvec.vectors.formats.projector import write_projector
from motvec.vectors.storage.packs import is_pack
from motvec.vectors.storage.parts import TOP_LEVEL_FILES

_SEPARATOR = re.compile(r"[ \t\r\f\v\0]")

log = logging.getLogger(__name__)


def write(contents: Contents, path: Path, format: Format, *, overwrite: bool) -> None:
    require_one_of("format", format, get_args(Format))
    if not overwrite and _belongs_to_a_model(path):
        raise FileError(path, "a motvec model would be lost. Pass --overwrite to replace it.")
    if format == "model2vec":
        write_model2vec(contents, path, overwrite)
        return
    keys = _keys(contents.words)
    if contents.matrix.shape[1] > MAX_DIM or max(map(len, keys)) >= MAX_WORD_BYTES:
        raise MotvecError(
            f"A vector file holds up to {MAX_DIM:,} dimensions, "
            f"and words of under {MAX_WORD_BYTES:,} bytes."
        )
    if format == "projector":
        write_projector(contents, keys, path, overwrite)
    elif format == "fasttext-bin":
        write_fasttext(contents, keys, path)
    else:
        _write_rows(contents, keys, path, format)
    if contents.ngrams and format != "fasttext-bin":
        log.info("This format has no n-grams: unseen words get no vector from it.")


def _belongs_to_a_model(path: Path) -> bool:
    return is_pack(path) or (path.name in TOP_LEVEL_FILES and kind_of(path.parent) == "model")


def _keys(words: list[str]) -> list[bytes]:
    """The encoded words, with underscores for the spaces that other tools would split on."""
    keys = _SEPARATOR.sub("_", "\n".join(words)).split("\n")
    if changed := sum(key != word for key, word in zip(keys, words, strict=True)):
        [(key, count)] = Counter(keys).most_common(1)
        if count > 1:
            raise MotvecError(
                f"This format cannot hold spaces, and with underscores two words become {key!r}."
            )
        log.warning("Words whose spaces were written as underscores: %d.", changed)
    return [key.encode() for key in keys]


def _write_rows(contents: Contents, keys: list[bytes], path: Path, format: Format) -> None:
    size, dim = contents.matrix.shape
    encode = (word2vec_binary if format == "word2vec-bin" else word2vec_text).format_rows
    if format == "glove":
        _check_glove_start(keys[0] + b" " + encode(contents.matrix[:1])[0], dim, path)
    with create(path) as file:
        file.write(b"" if format == "glove" else b"%d %d\n" % (size, dim))
        for part in slices_with_progress(f"Writing {path.name}", size):
            rows = zip(keys[part], encode(contents.matrix[part]), strict=True)
            file.write(b"".join(b"%b %b\n" % row for row in rows))


def _check_glove_start(line: bytes, dim: int, path: Path) -> None:
    """GloVe's first line must not look like a header, nor like another kind of file."""
    with suppress(FileError):
        if detect(line, path) == Header(False, dim, None, 0) and not line.startswith(b"BZh"):
            return
    word = line.split()[0].decode()
    raise MotvecError(
        f"A GloVe file that starts with {word!r} could not be read back. Use word2vec-text."
    )
