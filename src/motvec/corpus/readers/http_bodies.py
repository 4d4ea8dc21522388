"""Undo HTTP's transfer and content encodings, which archives' headers often misname."""

import io
from collections.abc import Callable
from functools import partial

import brotli

from motvec.corpus.records import MAX_BODY_BYTES, Drop
from motvec.files.deflate import GZIP_MAGIC, RAW, ZLIB, ZlibError, inflate_bytes
from motvec.files.zstandard import zstd

_LIMIT = MAX_BODY_BYTES + 1
_inflate = partial(inflate_bytes, limit=_LIMIT)


def _brotli(body: bytes) -> bytes:
    """It has no signature and no checksum: only a proper end tells it from plain text."""
    decoder = brotli.Decompressor()
    plain = bytes(decoder.process(body, output_buffer_limit=_LIMIT))
    return plain if decoder.is_finished() or len(plain) >= _LIMIT else b""


def _zstd(body: bytes) -> bytes:
    return zstd.ZstdFile(io.BytesIO(body)).read(_LIMIT)


_BY_MAGIC: dict[bytes, Callable[[bytes], bytes]] = {
    GZIP_MAGIC: _inflate,
    b"\x28\xb5\x2f\xfd": _zstd,
}
_BY_HEADER: dict[str, list[Callable[[bytes], bytes]]] = {
    "deflate": [partial(_inflate, wbits=ZLIB), partial(_inflate, wbits=RAW)],
    "br": [_brotli],
}


def unpack(body: bytes, *, chunked: bool, content_encoding: str) -> bytes | Drop:
    if chunked:
        from warcio.bufferedreaders import ChunkedDataReader  # slow to import, and seldom needed

        body = ChunkedDataReader(io.BytesIO(body)).read()  # leaves a plain body as it is
    known = [decoder for magic, decoder in _BY_MAGIC.items() if body.startswith(magic)]
    decoders = known or _BY_HEADER.get(content_encoding, [])
    for decoder in decoders:
        try:
            plain = decoder(body)
        except (ZlibError, brotli.error, zstd.ZstdError, EOFError):
            continue
        if plain:
            return Drop.TOO_LARGE if len(plain) > MAX_BODY_BYTES else plain
    # Nothing decoded it, so it is plain under a wrong header, or else damaged.
    is_damaged = known or (decoders and any(byte < 9 for byte in body[:1024]))
    return Drop.UNDECODABLE if is_damaged else body
