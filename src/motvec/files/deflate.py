"""The decoder of gzip, zlib and raw deflate data, for files, WARC records and HTTP bodies.

Unlike `gzip.open`, it gives all that comes before a cut, and tells where each member ends.
"""

import io
import os
from collections.abc import Iterator
from typing import BinaryIO, cast

try:
    from zlib_ng import zlib_ng as zlib  # twice as fast as Python's
except ImportError:  # installed with NumPy alone
    import zlib  # type: ignore[no-redef]

GZIP_MAGIC = b"\x1f\x8b"
GZIP, ZLIB, RAW = 31, 15, -15  # the formats, as zlib's `wbits`

ZlibError = cast(type[Exception], zlib.error)  # its stubs call it an instance

_STEP_BYTES = 1 << 14  # of input; damage loses the output of one step
_MAX_BLOCK_BYTES = 1 << 20


def inflate(file: BinaryIO, wbits: int = GZIP, size: int = _MAX_BLOCK_BYTES) -> Iterator[bytes]:
    """One member, in blocks of `size` bytes at most. The file is left at the member's end.

    Raises EOFError if the member is cut short, and ZlibError if it is damaged.
    """
    decoder = zlib.decompressobj(wbits)
    while not decoder.eof:
        stored = decoder.unconsumed_tail or file.read(_STEP_BYTES)
        if block := decoder.decompress(stored, size):
            yield block
        elif not (stored or decoder.eof):
            raise EOFError
    file.seek(-len(decoder.unused_data), os.SEEK_CUR)


def inflate_members(file: io.BufferedReader) -> Iterator[bytes]:
    """A whole gzip file: its members end to end, and any zeros that pad them."""
    while ahead := file.peek(1):
        if padding := len(ahead) - len(ahead.lstrip(b"\0")):
            file.read(padding)
        else:
            yield from inflate(file)


def inflate_bytes(data: bytes, limit: int, wbits: int = GZIP) -> bytes:
    """The first `limit` bytes of a member. One that is cut short gives what it holds.

    Raw deflate has no signature, so only a proper end tells it from text: a cut raises EOFError.
    """
    plain = bytearray()
    try:
        for block in inflate(io.BytesIO(data), wbits, min(limit, _MAX_BLOCK_BYTES)):
            plain += block
            if len(plain) >= limit:
                break
    except EOFError:
        if wbits == RAW:
            raise
    return bytes(plain[:limit])
