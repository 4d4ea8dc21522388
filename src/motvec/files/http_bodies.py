"""Undo HTTP's content encodings, which servers and archives often misname."""

import io
from collections.abc import Callable
from functools import partial

import brotli

from motvec.files.deflate import GZIP_MAGIC, RAW, ZLIB, ZlibError, inflate_bytes
from motvec.files.zstandard import zstd

_Decoder = Callable[[bytes, int], bytes]


def _brotli(body: bytes, limit: int) -> bytes:
    """It has no signature and no checksum: only a proper end tells it from plain text."""
    decoder = brotli.Decompressor()
    plain = bytes(decoder.process(body, output_buffer_limit=limit))
    return plain if decoder.is_finished() or len(plain) >= limit else b""


_BY_MAGIC: dict[bytes, _Decoder] = {
    GZIP_MAGIC: inflate_bytes,
    b"\x28\xb5\x2f\xfd": lambda body, limit: zstd.ZstdFile(io.BytesIO(body)).read(limit),
}
_BY_HEADER: dict[str, list[_Decoder]] = {
    "deflate": [partial(inflate_bytes, wbits=ZLIB), partial(inflate_bytes, wbits=RAW)],
    "br": [_brotli],
}


def decompress(body: bytes, content_encoding: str, limit: int) -> bytes | None:
    """Stops once it has over `limit` bytes. None if the body is damaged."""
    known = [decoder for magic, decoder in _BY_MAGIC.items() if body.startswith(magic)]
    decoders = known or _BY_HEADER.get(content_encoding.lower(), [])
    for decoder in decoders:
        try:
            if (plain := decoder(body, limit + 1)) or known:
                return plain
        except (ZlibError, brotli.error, zstd.ZstdError, EOFError):
            continue
    # Nothing decoded it, so it is plain under a wrong header, or else damaged.
    return None if known or (decoders and any(byte < 9 for byte in body[:1024])) else body
