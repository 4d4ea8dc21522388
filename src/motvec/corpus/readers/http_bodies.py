"""Undo HTTP's transfer and content encodings, which archives' headers often misname."""

import io
from collections.abc import Callable

import brotlicffi

from motvec.corpus.records import MAX_BODY_BYTES, Drop
from motvec.files.compressors import ZlibError, zlib, zstd

_LIMIT = MAX_BODY_BYTES + 1


def _zlib(body: bytes) -> bytes:
    return zlib.decompressobj(32 + zlib.MAX_WBITS).decompress(body, _LIMIT)  # gzip's header too


# These two have no signature and no checksum: only a proper end tells them from plain text.
def _raw_deflate(body: bytes) -> bytes:
    decoder = zlib.decompressobj(-zlib.MAX_WBITS)
    plain = decoder.decompress(body, _LIMIT)
    return plain if decoder.eof or len(plain) == _LIMIT else b""


def _brotli(body: bytes) -> bytes:
    decoder = brotlicffi.Decompressor()
    plain = bytes(decoder.process(body, output_buffer_limit=_LIMIT))
    return plain if decoder.is_finished() or len(plain) >= _LIMIT else b""


def _zstd(body: bytes) -> bytes:
    return zstd.ZstdFile(io.BytesIO(body)).read(_LIMIT)


_BY_MAGIC = {b"\x1f\x8b": _zlib, b"\x28\xb5\x2f\xfd": _zstd}
_BY_HEADER: dict[str, list[Callable[[bytes], bytes]]] = {
    "deflate": [_zlib, _raw_deflate],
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
        except (ZlibError, brotlicffi.Error, zstd.ZstdError, EOFError):
            continue
        if plain:
            return Drop.TOO_LARGE if len(plain) > MAX_BODY_BYTES else plain
    # Nothing decoded it, so it is plain under a wrong header, or else damaged.
    is_damaged = known or (decoders and any(byte < 9 for byte in body[:1024]))
    return Drop.UNDECODABLE if is_damaged else body
